"""A pool's match ratings under one fit: each player's involvements, summed.

Every pass of rating is stored under an edition_id of its own, and readers see it only once its fit
points to that id. The summing is most of a night's work, and NumPy takes a third of SQL's time.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from touchline.core.arrays import Array, Floats, Integers, find_sorted, pair
from touchline.core.vocabulary import Result, Type
from touchline.models.markov.settings import ModelSettings
from touchline.models.markov.values import earned
from touchline.models.metrics import metrics_of
from touchline.sql.copy import Ragged, copy_columns, read_arrays
from touchline.sql.markov_arrays import read_impacts, read_steps, read_value_function
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits
from touchline.sql.tables.ratings import edition_ids, fit_metrics, impacts, match_ratings

_TYPE_IDS = max(Type) + 1
_ACTION_ARRAYS = {
    "array_fill(match_id, array[cardinality(seqs)])": "i4",
    "player_record_ids": "i4",
    "type_ids": "i2",
    "values_before": "f8",
    "values_after": "f8",
}
_ACTION_VALUES = """
    store.action_values
    where match_id = any(%(match_ids)s) and fit_id = %(fit_id)s and metric = %(metric)s
"""


class _Earnings(NamedTuple):
    """A row for each involvement. Under a pinned fit one may be NaN, and is counted as unvalued."""

    match_id: Integers
    player_record_id: Integers
    type_id: Integers
    by_metric: dict[str, Floats]


class MatchRater:
    """Rates matches under each metric of one fit, a batch at a time and from several threads."""

    def __init__(
        self, engine: sa.Engine, fit_id: int, model: str, settings: ModelSettings | None
    ) -> None:
        """Take a new edition_id, and store its metrics. `settings` is None for a trained model."""
        self.engine, self.fit_id, self.is_markov = engine, fit_id, settings is not None
        with engine.begin() as connection:
            new_id = sa.select(edition_ids.next_value())
            self.edition_id: int = connection.execute(new_id).scalar_one()
            about = sa.select(fits.c.edition_id, fits.c.settings_digest).filter_by(fit_id=fit_id)
            published_edition_id, self.settings_digest = connection.execute(about).one()
            # A fit published before keeps its impacts, so no release moves a pinned number.
            if published_edition_id:
                self._copy_metrics(connection, published_edition_id)
            else:
                self._add_metrics(connection, model, settings)
            self.impacts = read_impacts(connection, self.edition_id)
            self.value_function = read_value_function(connection, fit_id)

    def rate(self, match_ids: list[int]) -> None:
        """Store a rating for every appearance in these matches, in total and by type."""
        with self.engine.begin() as connection:
            found = connection.execute(query("appearances_to_rate"), {"match_ids": match_ids})
            names, rows = list(found.keys()), found.all()
            if not rows:
                return
            appearances = dict(zip(names, zip(*rows, strict=True), strict=True))
            keys = pair(
                np.array(appearances["match_id"]), np.array(appearances["player_record_id"])
            )
            read_earnings = self._markov_earnings if self.is_markov else self._trained_earnings
            for earnings in read_earnings(connection, match_ids):
                for metric, sums in _sums(keys, earnings):
                    labels = {"edition_id": self.edition_id, "metric": [metric] * len(keys)}
                    copy_columns(connection, match_ratings, appearances | labels | sums)

    def _markov_earnings(
        self, connection: sa.Connection, match_ids: list[int]
    ) -> Iterator[_Earnings]:
        steps = read_steps(connection, self.settings_digest, match_ids)
        # A model's metrics all value the same types. There is no type 0.
        weights = next(iter(self.impacts.values()))
        is_type_valued = ~np.isnan(weights[:, 0, 0])
        if not is_type_valued[1:].all():
            steps = steps.where(is_type_valued[steps.type_id])
        terms = self.value_function.terms(steps)
        values = {metric: earned(terms, steps, weights) for metric, weights in self.impacts.items()}
        yield _Earnings(steps.match_id, steps.player_record_id, steps.type_id, values)

    def _trained_earnings(
        self, connection: sa.Connection, match_ids: list[int]
    ) -> Iterator[_Earnings]:
        metrics = sa.select(fit_metrics.c.metric).filter_by(edition_id=self.edition_id)
        for metric in connection.scalars(metrics).all():
            wanted = {"match_ids": match_ids, "fit_id": self.fit_id, "metric": metric}
            arrays = read_arrays(connection, _ACTION_ARRAYS, _ACTION_VALUES, **wanted)
            match_id, player_record_id, type_id, before, after = arrays
            yield _Earnings(match_id, player_record_id, type_id, {metric: after - before})

    def _add_metrics(
        self, connection: sa.Connection, model: str, settings: ModelSettings | None
    ) -> None:
        for name, metric in metrics_of(model).items():
            labels = {"edition_id": self.edition_id, "metric": name}
            connection.execute(fit_metrics.insert(), labels | {"version": metric.version(settings)})
            if settings and metric.impact:
                weights = [
                    {**labels, "type_id": type, "result_id": result}
                    | metric.impact(type, result)._asdict()
                    for type in settings.valued_types
                    for result in Result
                ]
                # With RETURNING, SQLAlchemy sends many rows in one statement.
                connection.execute(impacts.insert().returning(impacts.c.type_id), weights)

    def _copy_metrics(self, connection: sa.Connection, from_edition_id: int) -> None:
        for table in (fit_metrics, impacts):
            _, *other_columns = table.c
            copied = sa.select(sa.literal(self.edition_id), *other_columns)
            copied = copied.where(table.c.edition_id == from_edition_id)
            connection.execute(table.insert().from_select(table.c.keys(), copied))


def _sums(keys: Integers, earnings: _Earnings) -> Iterator[tuple[str, dict[str, object]]]:
    """Each metric, with the columns of store.match_ratings that hold its sums for these `keys`."""
    # What nobody did goes to a spare row at the end.
    row = find_sorted(keys, pair(earnings.match_id, earnings.player_record_id))
    rows = len(keys) + 1
    cell = row * _TYPE_IDS + earnings.type_id

    def by_type(values: Floats | None) -> Array:
        return np.bincount(cell, values, rows * _TYPE_IDS).reshape(rows, _TYPE_IDS)[:-1]

    counts = by_type(None)
    is_done = counts > 0
    type_ids = np.broadcast_to(np.arange(_TYPE_IDS), counts.shape)
    for metric, values in earnings.by_metric.items():
        is_unvalued = np.isnan(values)
        parts = by_type(np.where(is_unvalued, 0, values))
        sums = {
            "value": parts.sum(axis=1),
            "unvalued": np.bincount(row[is_unvalued], minlength=rows)[:-1],
            "type_ids": Ragged.of(type_ids, is_done),
            "type_counts": Ragged.of(counts, is_done),
            "type_values": Ragged.of(parts, is_done),
        }
        yield metric, sums
