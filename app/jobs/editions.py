"""An edition of match ratings: opened with its metrics, then filled in batches of matches."""

import sqlalchemy as sa

from touchline.models.markov import ModelSettings
from touchline.models.metrics import metrics_of
from touchline.sql.database import bulk_transaction
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits
from touchline.sql.tables.ratings import edition_ids, fit_metrics, impacts
from touchline.sql.vocabulary import Result


def open_edition(engine: sa.Engine, fit_id: int, model: str, settings: ModelSettings | None) -> int:
    """A fit that was published before keeps its impacts, so no release moves a pinned number."""
    with engine.begin() as connection:
        edition_id: int = connection.execute(sa.select(edition_ids.next_value())).scalar_one()
        if earlier := connection.scalar(sa.select(fits.c.edition_id).filter_by(fit_id=fit_id)):
            for table in (fit_metrics, impacts):
                copied = sa.select(sa.literal(edition_id), *list(table.c)[1:])
                copied = copied.where(table.c.edition_id == earlier)
                connection.execute(table.insert().from_select(table.c.keys(), copied))
            return edition_id
        for name, metric in metrics_of(model).items():
            new = {"edition_id": edition_id, "metric": name}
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
    return edition_id


def rate_matches(engine: sa.Engine, fit_id: int, edition_id: int, match_ids: list[int]) -> None:
    with bulk_transaction(engine) as connection:
        connection.execute(
            query("rate_matches"),
            {"fit_id": fit_id, "edition_id": edition_id, "match_ids": match_ids},
        )
