"""Between a ResultSet and a DataFrame."""

from typing import Any

import pandas as pd

from touchline.core.results import ResultSet


def as_frame(table: ResultSet) -> pd.DataFrame:
    return pd.DataFrame(list(map(tuple, table.rows)), columns=table.columns)


def as_result_set(rows: pd.DataFrame) -> ResultSet:
    """With Python's own values, and None for whatever is missing."""
    cells = rows.astype(object).where(rows.notna(), None)
    return ResultSet(list(map(str, rows.columns)), cells.to_numpy().tolist())


def records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    table = as_result_set(rows)
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]
