"""Run one of our queries, or one of a user's, and get a ResultSet."""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sa
from psycopg2 import extensions

from touchline.core.results import BATCH_ROWS, ResultSet


def _number(text: Any, cursor: Any) -> int | float | None:
    """Analysts want 1.5, not Decimal("1.5000"), from round() and avg()."""
    if text is None:
        return None
    return int(text) if text.lstrip("-").isdecimal() else float(text)


_NUMERIC = extensions.new_type(extensions.DECIMAL.values, "NUMERIC", _number)


def fetch(
    connection: sa.Connection, statement: str | sa.TextClause, /, **parameters: Any
) -> ResultSet:
    """All the rows of one of our own queries, whose parameters are written :like_this."""
    result = connection.execute(
        sa.text(statement) if isinstance(statement, str) else statement, parameters
    )
    return ResultSet(list(result.keys()), result.all())


def fetch_read_only(
    connection: sa.Connection, text: str, parameters: dict[str, Any] | None = None
) -> ResultSet:
    """A user's own query. The rows stream, so read them before the connection closes.

    A read-only transaction is not enough, since "commit; delete ..." would leave it. A cursor
    opened in PL/pgSQL takes one statement, and only one that returns rows.
    """
    connection.exec_driver_sql("set transaction read only")
    cursor: Any = connection.connection.cursor()
    extensions.register_type(_NUMERIC, cursor)
    if parameters:
        text = cursor.mogrify(text, parameters).decode()
    cursor.execute(
        "set local cursor_tuple_fraction = 1; select set_config('touchline.query', %s, true); "
        "do $$ declare answer refcursor = 'answer'; "
        "begin open answer no scroll for execute current_setting('touchline.query'); end $$",
        (text,),
    )

    def next_batch() -> list[Any]:
        cursor.execute(f"fetch {BATCH_ROWS} from answer")
        return list(cursor.fetchall())

    def rows(batch: list[Any]) -> Iterator[Sequence[Any]]:
        while batch:
            yield from batch
            batch = next_batch()

    first = next_batch()
    return ResultSet(
        [c.name for c in cursor.description], rows(first), [c.type_code for c in cursor.description]
    )
