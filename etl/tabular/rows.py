"""From a file's numbered rows to a table: find the headings, skip the filler, keep the rest."""

import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from touchline.etl.feed import FeedError
from touchline.etl.tabular.cells import tidy
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.table import InputTable

MAX_ROWS = 5_000_000
MAX_ROWS_BY_HAND = 200_000
MAX_COLUMNS = 500
MAX_TITLE_ROWS = 50  # the headings must be among so many rows from the top
_CHUNK_ROWS = 20_000

Row = Sequence[Any]
NumberedRows = Iterator[tuple[int, Row]]


def table_of(
    rows: NumberedRows, formats: Sequence[TableFormat], separator: str | None = None
) -> InputTable | None:
    """The table under the first row that has the headings of one of `formats`, if any row has.

    `separator` is a CSV's, and None for a worksheet.
    """
    for _, header in islice(rows, MAX_TITLE_ROWS):
        if found := match_header(header, formats):
            return _collect(rows, header, *found, separator)
    return None


def match_header(
    header: Row, formats: Sequence[TableFormat]
) -> tuple[TableFormat, dict[str, int]] | None:
    """The first of `formats` whose required headings are in this row, and each field's column."""
    for format in formats:
        is_too_wide = len(header) > MAX_COLUMNS and not format.is_typed_by_hand
        if not is_too_wide and (fields := format.find_fields(header)):
            return format, fields
    return None


def check_length(rows: int, format: TableFormat) -> None:
    """Raise FeedError if so many rows are more than a table in this format may have."""
    limit = MAX_ROWS_BY_HAND if format.is_typed_by_hand else MAX_ROWS
    if rows > limit:
        raise FeedError(f"has more than the limit of {limit} rows")


def _collect(
    rows: NumberedRows,
    header: Row,
    format: TableFormat,
    fields: dict[str, int],
    separator: str | None,
) -> InputTable:
    """Gather the `rows` under the header into a column for each field."""
    names = [str(heading or "").strip() for heading in header]
    if format.is_typed_by_hand:
        data = _hand_typed_rows(rows, names, format, list(fields.values()), separator)
    else:
        data = _program_rows(rows, header, fewest_cells=max(fields.values()) + 1)
    if format.keeps_other_columns:
        fields = {name.upper(): column for column, name in enumerate(names[:MAX_COLUMNS])} | fields

    lines: list[int] = []
    cells: dict[str, list[Any]] = {field: [] for field in fields}
    while chunk := list(islice(data, _CHUNK_ROWS)):
        numbers, chunk_rows = zip(*chunk, strict=True)
        lines += numbers
        check_length(len(lines), format)
        columns = list(zip(*chunk_rows, strict=False))
        for field, column in fields.items():
            # Interned, a text that comes a million times takes memory once.
            cells[field] += map(sys.intern, columns[column]) if separator else columns[column]

    headings = {field: names[column] for field, column in fields.items()}
    arrays = {field: np.array(column, object) for field, column in cells.items()}
    return InputTable(format, headings, arrays, np.array(lines, int), separator=separator)


def _program_rows(rows: NumberedRows, header: Row, fewest_cells: int) -> NumberedRows:
    """The data rows of a table that a program wrote. A row that stops early is an error."""
    for line, row in rows:
        if not any(row) or row == header:  # joining files repeats the headings
            continue
        if len(row) >= fewest_cells and not any(row[len(header) :]):
            yield line, row
        elif "".join(row).strip():
            raise FeedError(f"has {len(row)} cells for {len(header)} headings", f"line {line}")


def _hand_typed_rows(
    rows: NumberedRows,
    names: list[str],
    format: TableFormat,
    columns: list[int],
    separator: str | None,
) -> NumberedRows:
    """The rows that have something in one of `columns`, each padded to the header's length."""
    for line, row in rows:
        check_length(line, format)
        row = list(row) + [""] * (len(names) - len(row))
        # Pasting one table under another repeats the headings.
        if all(tidy(row[column]) in (None, names[column]) for column in columns):
            continue
        if separator and any(row[len(names) :]):
            cause = f"has more cells than headings; quote any {separator!r}"
            raise FeedError(cause, f"line {line}")
        if separator and any("\n" in row[column] for column in columns):
            raise FeedError("a cell runs over several lines; is a quote left open?", f"line {line}")
        yield line, row
