"""An edition of match ratings: opened with its metrics, then filled in batches of matches.

Summing a pool's involvements is most of a night's work, and NumPy does it in a third of SQL's time.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from touchline.analytics.paths import read_impacts, read_steps, read_worth
from touchline.models.markov import ModelSettings
from touchline.models.metrics import metrics_of
from touchline.models.worth import Column, earned, place_among
from touchline.sql.copy import Ragged, copy_columns, read_arrays
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits
from touchline.sql.tables.ratings import edition_ids, fit_metrics, impacts, match_ratings
from touchline.sql.vocabulary import Result, Type

_TYPES = max(Type) + 1
_LEARNED = {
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

    match_id: Column
    player_record_id: Column
    type_id: Column
    by_metric: dict[str, Column]


class Edition:
    def __init__(
        self, engine: sa.Engine, fit_id: int, model: str, settings: ModelSettings | None
    ) -> None:
        self.engine, self.fit_id, self.model = engine, fit_id, model
        with engine.begin() as connection:
            self.id: int = connection.execute(sa.select(edition_ids.next_value())).scalar_one()
            about = sa.select(fits.c.edition_id, fits.c.settings_digest).filter_by(fit_id=fit_id)
            earlier, self.digest = connection.execute(about).one()
            # A fit published before keeps its impacts, so no release moves a pinned number.
            if earlier:
                self._copy_metrics(connection, earlier)
            else:
                self._add_metrics(connection, settings)
            self.impacts, self.worth = (
                read_impacts(connection, self.id),
                read_worth(connection, fit_id),
            )

    def rate(self, match_ids: list[int]) -> None:
        """Every appearance in these matches, under each metric, in total and by type."""
        with self.engine.begin() as connection:
            found = connection.execute(query("appearances_to_rate"), {"match_ids": match_ids})
            rows = dict(zip(found.keys(), zip(*found.all(), strict=True), strict=False))
            if not rows:
                return
            keys = _key(np.array(rows["match_id"]), np.array(rows["player_record_id"]))
            for earnings in self._earnings(connection, match_ids):
                for metric, columns in _sums(keys, earnings):
                    names = {"edition_id": self.id, "metric": [metric] * len(keys)}
                    copy_columns(connection, match_ratings, rows | names | columns)

    def _earnings(self, connection: sa.Connection, match_ids: list[int]) -> Iterator[_Earnings]:
        if self.impacts:
            steps = read_steps(connection, self.digest, match_ids)
            is_valued = ~np.isnan(next(iter(self.impacts.values()))[:, 0, 0])
            steps = steps if is_valued[1:].all() else steps.where(is_valued[steps.type_id])
            terms = self.worth.terms(steps)
            values = {name: earned(terms, steps, weights) for name, weights in self.impacts.items()}
            yield _Earnings(steps.match_id, steps.player_record_id, steps.type_id, values)
            return
        for metric in connection.scalars(
            sa.select(fit_metrics.c.metric).filter_by(edition_id=self.id)
        ).all():
            match_id, player, type_id, before, after = read_arrays(
                connection,
                _LEARNED,
                _ACTION_VALUES,
                match_ids=match_ids,
                fit_id=self.fit_id,
                metric=metric,
            )
            yield _Earnings(match_id, player, type_id, {metric: after - before})

    def _add_metrics(self, connection: sa.Connection, settings: ModelSettings | None) -> None:
        for name, metric in metrics_of(self.model).items():
            new = {"edition_id": self.id, "metric": name}
            connection.execute(fit_metrics.insert(), new | {"version": metric.version(settings)})
            if settings and metric.impact:
                weights = [
                    new
                    | {"type_id": type, "result_id": result}
                    | metric.impact(type, result)._asdict()
                    for type in settings.valued_types
                    for result in Result
                ]
                connection.execute(impacts.insert().returning(impacts.c.type_id), weights)

    def _copy_metrics(self, connection: sa.Connection, edition_id: int) -> None:
        for table in (fit_metrics, impacts):
            copied = sa.select(sa.literal(self.id), *list(table.c)[1:])
            copied = copied.where(table.c.edition_id == edition_id)
            connection.execute(table.insert().from_select(table.c.keys(), copied))


def _key(match_id: Column, player_record_id: Column) -> Column:
    return match_id.astype(np.int64) << 32 | player_record_id


def _sums(keys: Column, earnings: _Earnings) -> Iterator[tuple[str, dict[str, object]]]:
    """For each appearance, in the order of its key. What nobody did goes to a spare row."""
    row = place_among(keys, _key(earnings.match_id, earnings.player_record_id))
    cell = row * _TYPES + earnings.type_id

    def by_type(weights: Column | None) -> Column:
        return np.bincount(cell, weights, (len(keys) + 1) * _TYPES).reshape(-1, _TYPES)[:-1]

    counts = by_type(None)
    for metric, values in earnings.by_metric.items():
        is_unvalued = np.isnan(values)
        parts = by_type(np.where(is_unvalued, 0, values))
        yield (
            metric,
            {
                "value": parts.sum(axis=1),
                "unvalued": np.bincount(row[is_unvalued], minlength=len(keys) + 1)[:-1],
                "type_ids": Ragged.of(np.broadcast_to(np.arange(_TYPES), counts.shape), counts > 0),
                "type_counts": Ragged.of(counts, counts > 0),
                "type_values": Ragged.of(parts, counts > 0),
            },
        )
