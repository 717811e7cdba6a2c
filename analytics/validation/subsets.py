"""A Markov model fitted in memory to any subset of matches, as validation and tuning need."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.core.arrays import Array, Integers
from touchline.core.errors import TouchlineError
from touchline.models.markov.encoding import decode_action
from touchline.models.markov.settings import ModelSettings
from touchline.models.markov.solution import solve
from touchline.models.markov.value_iteration import Transitions
from touchline.models.markov.values import ValueFunction
from touchline.sql.markov_arrays import read_steps


class SubsetFitter:
    """Reads some matches' paths through a model once, and then fits it to any subset of them.

    `steps` has every step. `counted` leaves out the copies that a pass's receiver and a foul's
    victim get, so that each transition is there once.
    """

    def __init__(
        self, connection: sa.Connection, settings: ModelSettings, digest: str, match_ids: list[int]
    ) -> None:
        """`digest` is the hash of the settings under which the paths are stored."""
        self.settings = settings
        self.steps = read_steps(connection, digest, match_ids)
        if not len(self.steps.match_id):
            raise TouchlineError("the ratings are behind the matches; run `touchline fit`")
        self.counted = self.steps.where(~decode_action(self.steps.action).is_shared)
        self._transition_of_step, self._transitions = distinct(
            self.counted.state, self.counted.action, self.counted.next_state, self.counted.next_sign
        )

    def fit(self, training_ids: Collection[int]) -> ValueFunction:
        """The model's smoothed values, from the transitions of these matches only."""
        is_training = np.isin(self.counted.match_id, list(training_ids))
        occurrences = np.bincount(
            self._transition_of_step[is_training], minlength=self._transitions.shape[1]
        )
        is_seen = occurrences > 0
        state, action, next_state, next_sign = self._transitions[:, is_seen]
        counts = Transitions(state, action, next_state, next_sign, occurrences[is_seen])
        return solve(counts, self.settings).smoothed


def distinct(*columns: Array) -> tuple[Integers, Integers]:
    """Number the distinct rows of these columns of integers, in rising order.

    It returns each row's number, and a matrix in which [c, n] is column c of the row numbered n.
    """
    table = pd.DataFrame(dict(enumerate(columns)))
    groups = table.groupby(list(table.columns))
    distinct_rows = groups.size().index.to_frame().to_numpy(np.int64)
    return groups.ngroup().to_numpy(), distinct_rows.T
