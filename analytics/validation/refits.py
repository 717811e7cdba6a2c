"""Match ratings as they would be, had a model been fitted to some of the matches only."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics.scope import linked_players
from touchline.analytics.validation.subsets import SubsetFitter, distinct
from touchline.models.actions import Actions
from touchline.models.markov.settings import MODELS, ModelSettings
from touchline.models.markov.values import earned
from touchline.models.metrics import trainer_of
from touchline.sql.actions import read_actions
from touchline.sql.markov_arrays import read_impacts

# Training is slow, so a trained model stands until the matches to train on have grown this much.
RETRAINING_GROWTH = 2

_FIT = sa.text("""
    select settings, settings_digest, edition_id
    from store.fits
    where (pool, model) = (:pool, :model) and edition_id is not null
""")


class MarkovRefits:
    """Refits one of a pool's Markov models in memory, with its stored settings and impacts."""

    def __init__(
        self, connection: sa.Connection, pool: str, model: str, match_ids: list[int]
    ) -> None:
        fit = connection.execute(_FIT, {"pool": pool, "model": model}).one()
        settings = msgspec.convert(fit.settings, ModelSettings)
        self.subsets = SubsetFitter(connection, settings, fit.settings_digest, match_ids)
        self.impacts = read_impacts(connection, fit.edition_id)
        self.players = linked_players(connection)
        steps = self.subsets.steps
        self.appearance_of_step, self.appearances = distinct(steps.match_id, steps.player_record_id)

    def rate(self, training_ids: Sequence[int]) -> pd.DataFrame:
        """Every match's ratings, in goals, by the model fitted to the matches `training_ids`.

        The result is indexed by match_id and player_id, and has a column for each metric.
        """
        ratings = pd.DataFrame(self.appearances.T, columns=["match_id", "record_id"])
        steps = self.subsets.steps
        terms = self.subsets.fit(training_ids).terms(steps)
        for metric, weights in self.impacts.items():
            # As under a pinned fit, a step through a state never seen earns nothing.
            values = np.nan_to_num(earned(terms, steps, weights))
            ratings[metric] = np.bincount(self.appearance_of_step, values)
        return _by_player(ratings, self.players)


class TrainedRefits:
    """Trains a model such as xG again as a walk forward gives it more matches."""

    def __init__(self, connection: sa.Connection, model: str, match_ids: list[int]) -> None:
        self.connection = connection
        self.model = model
        self.trainer = trainer_of(model)
        self.match_ids = match_ids
        self.training_size = 0
        self.ratings = pd.DataFrame()

    def rate(self, training_ids: Sequence[int]) -> pd.DataFrame:
        """Every match's ratings, in the form that MarkovRefits.rate gives.

        The last call's ratings are given again until there are twice as many `training_ids`, so
        each call's must include those of the call before.
        """
        if len(training_ids) >= RETRAINING_GROWTH * self.training_size:
            learned = self.trainer.train(read_actions(self.connection, training_ids, self.model))
            batches = read_actions(self.connection, self.match_ids, self.model)
            ratings = pd.concat([self._by_record(learned, actions) for actions in batches])
            self.training_size = len(training_ids)
            self.ratings = _by_player(ratings, linked_players(self.connection))
        return self.ratings

    def _by_record(self, learned: dict[str, Any], actions: Actions) -> pd.DataFrame:
        """What each metric's actions earned, summed by match_id and by the player's record_id."""
        rated = self.trainer.rate(learned, actions)
        values = pd.DataFrame({metric: after - before for metric, (before, after) in rated.items()})
        values = values.assign(match_id=actions.match_id, record_id=actions.player_record_id)
        return values.groupby(["match_id", "record_id"], as_index=False).sum()


def refits_of(
    connection: sa.Connection, pool: str, model: str, match_ids: list[int]
) -> MarkovRefits | TrainedRefits:
    """What refits this model of the pool and rates these matches by it. It stores nothing."""
    if model in MODELS:
        return MarkovRefits(connection, pool, model, match_ids)
    return TrainedRefits(connection, model, match_ids)


def _by_player(ratings: pd.DataFrame, players: dict[int, int]) -> pd.DataFrame:
    """Ratings by match_id and record_id, summed by match_id and the records' player_id."""
    ratings = ratings.assign(player_id=ratings.record_id.map(players)).drop(columns="record_id")
    return ratings.groupby(["match_id", "player_id"]).sum()
