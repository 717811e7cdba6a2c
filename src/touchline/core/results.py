"""A table of results, without pandas, whose import would double the time of a quick command."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

BATCH_ROWS = 20_000  # how many rows of a streamed result are held at once


@dataclass
class ResultSet:
    """Named columns, and rows of plain Python values. A user's own query streams its rows."""

    columns: list[str]
    rows: Iterable[Sequence[Any]]
    type_oids: Sequence[int] = ()  # PostgreSQL's id for each column's type, if it is known

    def records(self) -> list[dict[str, Any]]:
        """Each row as a dict, by column."""
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]
