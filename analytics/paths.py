"""Matches' paths through a Markov model, in memory, to be fitted many times over."""

from collections.abc import Collection

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.models.impacts import Impact
from touchline.models.markov import ACTION_TYPES, SHARED, ModelSettings
from touchline.models.solution import solve
from touchline.models.value_iteration import Integers, Transitions
from touchline.sql.copy import read_columns
from touchline.sql.errors import TouchlineError
from touchline.sql.vocabulary import Type

_STEPS = """
    select
        match_id, unnest(array_replace(player_record_ids, null, 0)), unnest(state_ids),
        unnest(type_ids), unnest(next_state_ids), unnest(next_signs), unnest(actor_signs),
        unnest(result_ids)
    from store.state_paths
    where settings_digest = %(digest)s and match_id = any(%(match_ids)s)
"""
_STEP = {
    **dict.fromkeys(["match_id", "record_id", "from_state"], "i4"),
    "action": "i2",
    "to_state": "i4",
    **dict.fromkeys(["next_sign", "actor_sign", "result_id"], "i2"),
}
_TRANSITION = ["from_state", "action", "to_state", "next_sign"]


class Paths:
    """`steps` has a row for each involvement, and `kinds` one for each that differs in value."""

    def __init__(
        self, connection: sa.Connection, settings: ModelSettings, digest: str, match_ids: list[int]
    ) -> None:
        columns = read_columns(connection, _STEPS, _STEP, digest=digest, match_ids=match_ids)
        self.steps, self.settings = pd.DataFrame(columns), settings
        if self.steps.empty:
            raise TouchlineError("the ratings are behind the matches; run `touchline fit`")
        self.kind, self.kinds = distinct(self.steps, [*_TRANSITION, "result_id"])
        is_shared, action = self.kinds.action >= SHARED, self.kinds.action % SHARED
        sharer = np.where(action == Type.FOUL_COMMITTED, Type.FOULED, Type.BALL_RECEIVED)
        type_id = np.where(is_shared, sharer, action % ACTION_TYPES)
        self.kinds = self.kinds.assign(action=action, type_id=type_id)
        self.is_counted = ~is_shared.to_numpy()

    def terms(self, learned_from: Collection[int]) -> pd.DataFrame:
        """For each kind, the values that an Impact weighs, in the model's view. NaN if unseen.

        This is store.valued_steps again, for fits that are never stored. A test holds them equal.
        """
        kinds = self.kinds
        is_known = self.steps.match_id.isin(learned_from).to_numpy()
        occurrences = np.bincount(self.kind[is_known], minlength=len(kinds)) * self.is_counted
        seen = kinds[_TRANSITION].assign(occurrences=occurrences)[occurrences > 0]
        found = solve(Transitions(*seen.to_numpy(np.int64).T), self.settings)
        exact = found.exact
        q_values = pd.Series(found.smoothed_q_value, [exact.pair_states, exact.pair_actions])
        pairs = pd.MultiIndex.from_frame(kinds[["from_state", "action"]])
        value, swing = (
            pd.Series(part, exact.states) for part in (found.smoothed_value, found.swing)
        )
        terms = [
            q_values.reindex(pairs).to_numpy(),
            kinds.to_state.map(value + exact.reward) * kinds.next_sign,
            kinds.from_state.map(value),
            kinds.from_state.map(swing),
        ]
        return pd.DataFrame(dict(zip(Impact._fields, terms, strict=True)))


def distinct(rows: pd.DataFrame, columns: list[str]) -> tuple[Integers, pd.DataFrame]:
    """Each row's place among the distinct ones, and those."""
    groups = rows.groupby(columns)
    return np.asarray(groups.ngroup(), np.int64), groups.size().index.to_frame(index=False)
