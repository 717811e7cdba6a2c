"""Match ratings as they would be, had a model learned from some of the matches only."""

from collections.abc import Sequence

import msgspec
import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics.scope import linked_players
from touchline.analytics.validation.subsets import SubsetFitter, distinct
from touchline.models.markov.settings import MODELS, ModelSettings
from touchline.models.markov.values import earned
from touchline.models.metrics import trainer_of
from touchline.sql.actions import read_actions
from touchline.sql.markov_arrays import read_impacts

_FIT = sa.text("""
    select settings, settings_digest, edition_id
    from store.fits
    where (pool, model) = (:pool, :model) and edition_id is not null
""")


class MarkovRefits:
    def __init__(
        self, connection: sa.Connection, pool: str, model: str, match_ids: list[int]
    ) -> None:
        fit = connection.execute(_FIT, {"pool": pool, "model": model}).one()
        settings = msgspec.convert(fit.settings, ModelSettings)
        self.subsets = SubsetFitter(connection, settings, fit.settings_digest, match_ids)
        self.impacts, self.players = (
            read_impacts(connection, fit.edition_id),
            linked_players(connection),
        )
        steps = self.subsets.steps
        self.appearance, self.appearances = distinct(steps.match_id, steps.player_record_id)

    def rate(self, learned_from: Sequence[int]) -> pd.DataFrame:
        """A column for each of the model's metrics, by match_id and player_id."""
        ratings = pd.DataFrame(self.appearances.T, columns=["match_id", "record_id"])
        steps = self.subsets.steps
        terms = self.subsets.fit(learned_from).terms(steps)
        for metric, weights in self.impacts.items():
            # As under a pinned fit, a step through a state never seen earns nothing.
            ratings[metric] = np.bincount(
                self.appearance, np.nan_to_num(earned(terms, steps, weights))
            )
        return _by_player(ratings, self.players)


class LearnedRefits:
    """Training is slow, so a model stands until there are twice as many matches to learn from."""

    def __init__(self, connection: sa.Connection, model: str, match_ids: list[int]) -> None:
        self.connection, self.trainer, self.match_ids = connection, trainer_of(model), match_ids
        self.lessons, self.ratings = 0, pd.DataFrame()

    def rate(self, learned_from: Sequence[int]) -> pd.DataFrame:
        if len(learned_from) >= 2 * self.lessons:
            learned = self.trainer.train(read_actions(self.connection, learned_from))
            parts = []
            for actions in read_actions(self.connection, self.match_ids):
                valued = self.trainer.rate(learned, actions)
                values = pd.DataFrame({name: v.after - v.before for name, v in valued.items()})
                values = values.assign(
                    match_id=actions.match_id, record_id=actions.player_record_id
                )
                parts.append(values.groupby(["match_id", "record_id"], as_index=False).sum())
            self.lessons = len(learned_from)
            self.ratings = _by_player(pd.concat(parts), linked_players(self.connection))
        return self.ratings


def refits_of(
    connection: sa.Connection, pool: str, model: str, match_ids: list[int]
) -> MarkovRefits | LearnedRefits:
    if model in MODELS:
        return MarkovRefits(connection, pool, model, match_ids)
    return LearnedRefits(connection, model, match_ids)


def _by_player(ratings: pd.DataFrame, players: dict[int, int]) -> pd.DataFrame:
    ratings = ratings.assign(player_id=ratings.record_id.map(players)).drop(columns="record_id")
    return ratings.groupby(["match_id", "player_id"]).sum()
