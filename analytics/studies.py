"""A study's answer, and keeping it where SQL can reach it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Concatenate, ParamSpec

import msgspec
import pandas as pd
import sqlalchemy as sa

from touchline.core.frames import records
from touchline.sql.database import upsert
from touchline.sql.schema import may_write, reading
from touchline.sql.tables.studies import studies

P = ParamSpec("P")
_to_json = msgspec.json.Encoder(enc_hook=str).encode


@dataclass
class Answer:
    """Tables by the name of their view. Every row has a pool and a metric.

    Only the answer to a plain question is stored, where it replaces the rows for the same pool,
    metric and values of the `subject` columns. Everyone's dashboard reads those, so an answer that
    one person's filters or options have shaped goes to that person alone.
    """

    tables: dict[str, pd.DataFrame]
    subject: list[str]
    options: Mapping[str, Any] = field(default_factory=dict)
    is_plain: bool = True

    @property
    def rows(self) -> pd.DataFrame:
        """The main table, which is the first."""
        return next(iter(self.tables.values()))


def study(
    engine: sa.Engine,
    question: Callable[Concatenate[sa.Connection, P], Answer],
    *args: P.args,
    **kwargs: P.kwargs,
) -> Answer:
    """The read-only login gets its answer too, but leaves nothing behind."""
    with reading(engine) as connection:
        answer = question(connection, *args, **kwargs)
        if not (answer.is_plain and may_write(connection)):
            return answer
        inputs = connection.scalar(sa.text("select inputs_digest from store.study_inputs"))
    common = {"options": _plain(answer.options), "inputs_digest": inputs}
    keys = ["pool", "metric", *answer.subject]
    parts = {view: _parts(table, keys) for view, table in answer.tables.items()}
    # A table without rows on a subject is stored too, so that its old rows go. All come in one
    # order, so that two studies at once cannot deadlock.
    subjects = sorted({subject for part in parts.values() for subject in part}, key=str)
    stored = [
        common
        | {"study": view, "pool": pool, "metric": metric, "subject": _to_json(subject).decode()}
        | {"answer": _plain(part.get((pool, metric, *subject), []))}
        for view, part in parts.items()
        for pool, metric, *subject in subjects
    ]
    if stored:
        with engine.begin() as connection:
            connection.execute(upsert(studies).returning(studies.c.study), stored)
    return answer


def _parts(rows: pd.DataFrame, keys: list[str]) -> dict[tuple[Any, ...], list[dict[str, Any]]]:
    parts: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for row in records(rows):
        parts.setdefault(tuple(row[key] for key in keys), []).append(row)
    return parts


def _plain(value: Any) -> Any:
    return msgspec.json.decode(_to_json(value))
