"""A Markov model fitted in memory to any subset of matches, as validation and tuning need."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import sqlalchemy as sa
from numpy.typing import NDArray

from touchline.core.arrays import Array
from touchline.core.errors import TouchlineError
from touchline.models.markov.encoding import decode_action
from touchline.models.markov.settings import ModelSettings
from touchline.models.markov.solution import solve
from touchline.models.markov.value_iteration import Transitions
from touchline.models.markov.values import ValueFunction
from touchline.sql.markov_arrays import read_steps


class SubsetFitter:
    def __init__(
        self, connection: sa.Connection, settings: ModelSettings, digest: str, match_ids: list[int]
    ) -> None:
        self.settings, self.steps = settings, read_steps(connection, digest, match_ids)
        if not len(self.steps.match_id):
            raise TouchlineError("the ratings are behind the matches; run `touchline fit`")
        self.counted = own = self.steps.where(~decode_action(self.steps.action).is_shared)
        self.transition, self.transitions = distinct(
            own.state, own.action, own.next_state, own.next_sign
        )

    def fit(self, learned_from: Collection[int]) -> ValueFunction:
        is_known = np.isin(self.counted.match_id, list(learned_from))
        occurrences = np.bincount(self.transition[is_known], minlength=self.transitions.shape[1])
        seen = np.vstack([self.transitions, occurrences])[:, occurrences > 0]
        return solve(Transitions(*seen), self.settings).smoothed


def distinct(*columns: Array) -> tuple[Array, NDArray[np.int64]]:
    """Each row's place among the distinct ones, and those rows' columns."""
    groups = pd.DataFrame(dict(enumerate(columns))).groupby(list(range(len(columns))))
    return groups.ngroup().to_numpy(), groups.size().index.to_frame().to_numpy(np.int64).T
