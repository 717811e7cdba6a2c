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
    """What a study found: tables, by the name of the view that shows each.

    Every row has a pool and a metric. `options` are stored beside the rows.

    A question is plain if no filter or option of one person's has shaped it. Only then is its
    answer stored, since everyone's dashboard reads what is. It replaces the stored rows that have
    the same pool, metric and values of the `subject` columns.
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
    """Call `question` with a connection and these arguments, and store its answer if it is plain.

    The read-only login gets its answer too, but stores nothing.
    """
    with reading(engine) as connection:
        answer = question(connection, *args, **kwargs)
        if not (answer.is_plain and may_write(connection)):
            return answer
        inputs_digest = connection.scalar(sa.text("select inputs_digest from store.study_inputs"))
    stored = _rows_to_store(answer, inputs_digest)
    if stored:
        with engine.begin() as connection:
            connection.execute(upsert(studies).returning(studies.c.study), stored)
    return answer


def _rows_to_store(answer: Answer, inputs_digest: str) -> list[dict[str, Any]]:
    """A row of `studies` for each of the answer's tables and each of its subjects.

    A table that says nothing on a subject gets a row too, so that what it said before is replaced.
    """
    columns = ["pool", "metric", *answer.subject]
    grouped = {view: _group_rows(table, columns) for view, table in answer.tables.items()}
    # Every study writes in the same order, so that two at once cannot deadlock.
    keys = sorted({key for groups in grouped.values() for key in groups}, key=str)
    options = _as_json_values(answer.options)
    stored = []
    for view, groups in grouped.items():
        for key in keys:
            pool, metric, *subject = key
            row = {
                "options": options,
                "inputs_digest": inputs_digest,
                "study": view,
                "pool": pool,
                "metric": metric,
                "subject": _to_json(subject).decode(),
                "answer": _as_json_values(groups.get(key, [])),
            }
            stored.append(row)
    return stored


def _group_rows(
    table: pd.DataFrame, columns: list[str]
) -> dict[tuple[Any, ...], list[dict[str, Any]]]:
    """The table's rows as dictionaries, grouped by their values in these columns."""
    groups: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for row in records(table):
        groups.setdefault(tuple(row[column] for column in columns), []).append(row)
    return groups


def _as_json_values(value: Any) -> Any:
    """The same in JSON's own types, so that a date becomes text and NaN becomes None."""
    return msgspec.json.decode(_to_json(value))
