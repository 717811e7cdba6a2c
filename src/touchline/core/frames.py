"""Between a ResultSet and a DataFrame."""

from typing import Any

import pandas as pd

from touchline.core.results import ResultSet


def as_frame(table: ResultSet) -> pd.DataFrame:
    """The same columns and rows. It reads a streamed result to its end."""
    return pd.DataFrame(list(map(tuple, table.rows)), columns=table.columns)


def as_result_set(rows: pd.DataFrame) -> ResultSet:
    """The same columns and rows, as plain Python values, with None for whatever is missing."""
    cells = rows.astype(object).where(rows.notna(), None)
    return ResultSet(list(map(str, rows.columns)), cells.to_numpy().tolist())


def records(rows: pd.DataFrame) -> list[dict[str, Any]]:
    """Each row as a dict of plain Python values, with None for whatever is missing."""
    return as_result_set(rows).records()
