"""A Markov model fitted in memory to any subset of matches, as validation and tuning need."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import sqlalchemy as sa
from numpy.typing import NDArray

from touchline.analytics.paths import read_steps
from touchline.models.markov import SHARED, ModelSettings
from touchline.models.solution import solve
from touchline.models.value_iteration import Transitions
from touchline.models.worth import Column, Worth
from touchline.sql.errors import TouchlineError


class Subsets:
    def __init__(
        self, connection: sa.Connection, settings: ModelSettings, digest: str, match_ids: list[int]
    ) -> None:
        self.settings, self.steps = settings, read_steps(connection, digest, match_ids)
        if not len(self.steps.match_id):
            raise TouchlineError("the ratings are behind the matches; run `touchline fit`")
        self.counted = own = self.steps.where(self.steps.action < SHARED)
        self.transition, self.transitions = distinct(
            own.state, own.action, own.next_state, own.next_sign
        )

    def fit(self, learned_from: Collection[int]) -> Worth:
        is_known = np.isin(self.counted.match_id, list(learned_from))
        occurrences = np.bincount(self.transition[is_known], minlength=self.transitions.shape[1])
        seen = np.vstack([self.transitions, occurrences])[:, occurrences > 0]
        return solve(Transitions(*seen), self.settings).worth


def distinct(*columns: Column) -> tuple[Column, NDArray[np.int64]]:
    """Each row's place among the distinct ones, and those rows' columns."""
    groups = pd.DataFrame(dict(enumerate(columns))).groupby(list(range(len(columns))))
    return groups.ngroup().to_numpy(), groups.size().index.to_frame().to_numpy(np.int64).T
