"""Between a query's answer and a DataFrame."""

from typing import Any

import pandas as pd
import sqlalchemy as sa

from touchline.sql.results import Table, fetch


def frame(
    connection: sa.Connection, statement: str | sa.TextClause, **parameters: Any
) -> pd.DataFrame:
    return as_frame(fetch(connection, statement, **parameters))


def as_frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame(list(map(tuple, table.rows)), columns=table.columns)


def as_table(rows: pd.DataFrame) -> Table:
    """With Python's own values, and None for whatever is missing."""
    cells = rows.astype(object).where(rows.notna(), None)
    return Table(list(map(str, rows.columns)), cells.to_numpy().tolist())


def records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    table = as_table(rows)
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]
