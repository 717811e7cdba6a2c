"""Match ratings as they would be, had a model learned from some of the matches only."""

from collections.abc import Collection

import msgspec
import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.models.markov import REWARDS, Absorbing, ModelSettings
from touchline.models.metrics import METRICS
from touchline.models.value_iteration import Transitions, value_iteration
from touchline.sql.copy import read_columns
from touchline.sql.errors import TouchlineError

_STEPS = """
    select
        match_id, unnest(array_replace(player_record_ids, null, 0)), unnest(state_ids),
        unnest(type_ids), unnest(next_state_ids), unnest(next_signs), unnest(actor_signs)
    from store.state_paths
    where settings_digest = %(digest)s and match_id = any(%(match_ids)s)
"""
_STEP = {
    "match_id": "i4",
    "record_id": "i4",
    "from_state": "i4",
    "action": "i2",
    "to_state": "i4",
    "next_sign": "i2",
    "actor_sign": "i2",
}
_TRANSITION = ["from_state", "action", "to_state", "next_sign"]


class MarkovRefits:
    """The nightly fit's counting and rating, in memory, since validation wants many fits at once.

    A test holds it to the ratings that SQL gives.
    """

    def __init__(
        self, connection: sa.Connection, pool: str, model: str, match_ids: list[int]
    ) -> None:
        stored = connection.scalar(
            sa.text("select settings from fits where (pool, model) = (:pool, :model)"),
            {"pool": pool, "model": model},
        )
        digest = msgspec.convert(stored, ModelSettings).digest
        steps = pd.DataFrame(
            read_columns(connection, _STEPS, _STEP, digest=digest, match_ids=match_ids)
        )
        if steps.empty:
            raise TouchlineError("the ratings are behind the matches; run `touchline fit`")
        self.model, self.match_id, self.actor_sign = (
            model,
            steps.match_id,
            steps.actor_sign.to_numpy(),
        )
        self.transition, self.transitions = _distinct(steps, _TRANSITION)
        self.appearance, self.appearances = _distinct(steps, ["match_id", "record_id"])
        players = connection.execute(
            sa.text("select record_id, player_id from store.player_records")
        )
        self.appearances["player_id"] = self.appearances.pop("record_id").map(dict(players.all()))

    def rate(self, learned_from: Collection[int]) -> pd.DataFrame:
        """A column for each of the model's metrics, by match_id and player_id."""
        every = self.transitions
        is_counted = self.match_id.isin(learned_from).to_numpy()
        occurrences = np.bincount(self.transition[is_counted], minlength=len(every))
        seen = every.assign(occurrences=occurrences)[occurrences > 0]
        found = value_iteration(
            Transitions(*seen.to_numpy(np.int64).T),
            {state: REWARDS.get(state, 0) for state in Absorbing},
        )
        q_values = pd.Series(found.q_value, [found.pair_states, found.pair_actions])
        q_value = q_values.reindex(pd.MultiIndex.from_frame(every[_TRANSITION[:2]])).to_numpy()
        worth = pd.Series(found.reward + found.value, found.states)
        next_value = (every.to_state.map(worth) * every.next_sign).to_numpy()
        ratings = self.appearances.copy()
        for name, metric in METRICS.items():
            if metric.model == self.model:
                # As under a pinned fit, a step through a state never seen earns nothing.
                impact = metric.impact.q_weight * q_value + metric.impact.next_weight * next_value
                earned = np.nan_to_num(impact)[self.transition] * self.actor_sign
                ratings[name] = np.bincount(self.appearance, earned)
        return ratings.groupby(["match_id", "player_id"]).sum()


def _distinct(steps: pd.DataFrame, columns: list[str]) -> tuple[np.ndarray, pd.DataFrame]:
    """Each step's place among the distinct rows, and those rows."""
    groups = steps.groupby(columns)
    return groups.ngroup().to_numpy(), groups.size().index.to_frame(index=False)


def refits_of(
    connection: sa.Connection, pool: str, model: str, match_ids: list[int]
) -> MarkovRefits:
    return MarkovRefits(connection, pool, model, match_ids)
