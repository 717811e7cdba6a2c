"""A long table that a program wrote, as CSV or Parquet, read by whole columns.

Headings are found as in a person's sheet. Each distinct cell is converted once.
"""

import csv
import io
import sys
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from touchline.etl import cells
from touchline.etl.documents import Document
from touchline.etl.feed import FeedError
from touchline.etl.sheets import (
    EMPTY,
    MAX_COLUMNS,
    MAX_TITLE_ROWS,
    SEPARATORS,
    Headings,
    decode,
    find_fields,
    heading_key,
)
from touchline.sql.errors import TouchlineError
from touchline.sql.extras import require_extra

MAX_ROWS = 5_000_000
MAX_NUMBER = 1e12
_CHUNK_ROWS = 20_000
_FLAGS = dict.fromkeys(["1", "true", "t", "yes", "y"], 1.0) | dict.fromkeys(
    ["0", "false", "f", "no", "n"], 0.0
)


@dataclass(frozen=True)
class Layout:
    name: str
    headings: Headings
    required: Sequence[str]


@dataclass
class Columns:
    """A field that the file lacks is empty. An empty cell in a `needed` field is an error."""

    layout: Layout
    headings: dict[str, str]
    cells: dict[str, NDArray[Any]]
    lines: NDArray[Any]
    unit: str = "line"
    separator: str = ","

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Any) -> "Columns":
        part = {field: column[rows] for field, column in self.cells.items()}
        return Columns(
            self.layout, self.headings, part, self.lines[rows], self.unit, self.separator
        )

    def split(self, *keys: NDArray[Any]) -> Iterator["Columns"]:
        """The rows of each distinct key, such as a game."""
        if all((key == key[:1]).all() for key in keys):
            yield self
        else:
            groups = pd.Series(self.lines).groupby(list(keys), sort=False)
            yield from map(self.take, groups.indices.values())

    def texts(self, field: str, needed: Any = False) -> NDArray[Any]:
        places, found = self._distinct(field)
        texts = np.array(found, object)[places]
        self.refuse(field, needed & (texts == ""), "is missing")
        return texts

    def numbers(self, field: str, needed: Any = False, limit: float = MAX_NUMBER) -> NDArray[Any]:
        column = self.cells.get(field)
        if column is not None and column.dtype.kind in "fiu":
            numbers = column.astype(float)
        else:
            places, found = self._distinct(field)
            numbers = np.array([_number(text) for text in found])[places]
            cause = "can be read in two ways; save it without separators between thousands"
            self.refuse(field, _in_doubt(found, self.separator)[places], cause)
        self.refuse(field, np.isinf(numbers), "is not a number")
        self.refuse(field, np.abs(numbers) > limit, f"is not within {limit:g} of 0")
        self.refuse(field, needed & np.isnan(numbers), "is missing")
        return numbers

    def counts(self, field: str, most: int, least: int = 0) -> NDArray[Any]:
        numbers = self.numbers(field, True)
        is_wrong = (numbers % 1 != 0) | (numbers < least) | (numbers > most)
        self.refuse(field, is_wrong, f"is not a whole number from {least} to {most}")
        return numbers.astype(int)

    def choices(
        self, field: str, meanings: Mapping[str, float], needed: Any = False
    ) -> NDArray[Any]:
        """Each word's number, whatever its case and spacing. NaN where there is none."""
        places, found = self._distinct(field)
        known = {heading_key(word): number for word, number in meanings.items()}
        numbers = np.array([known.get(heading_key(t), np.inf) if t else np.nan for t in found])[
            places
        ]
        self.refuse(field, np.isinf(numbers), f"is none of {', '.join(meanings)}")
        self.refuse(field, needed & np.isnan(numbers), "is missing")
        return numbers

    def flags(self, field: str, needed: Any = False) -> NDArray[Any]:
        return self.choices(field, _FLAGS, needed)

    def dates(self, field: str) -> NDArray[Any]:
        places, found = self._distinct(field)
        try:
            days = np.array(cells.dates([text or None for text in found]), object)[places]
        except cells.CellError as error:
            row = np.argmax(places == error.row)
            raise FeedError(f"{self.headings[field]}: {error}", self.place(row)) from None
        self.refuse(field, pd.isna(days), "is missing")
        return days

    def refuse(self, field: str, is_wrong: Any, cause: str) -> None:
        if np.any(is_wrong):
            row = np.argmax(is_wrong)
            cell = _text(self.cells[field][row])[:40] if field in self.cells else ""
            name = self.headings.get(field, self.layout.headings[field][0])
            raise FeedError(f"{name} {f'{cell!r} ' if cell else ''}{cause}", self.place(row))

    def place(self, row: Any = 0) -> str:
        return f"{self.unit} {self.lines[row]}"

    def _distinct(self, field: str) -> tuple[NDArray[Any], list[str]]:
        if field not in self.cells:
            return np.zeros(len(self), int), [""]
        places, found = pd.factorize(self.cells[field], use_na_sentinel=False)
        return places, list(map(_text, found))


def read_table(document: Document, layouts: Sequence[Layout]) -> Columns:
    """In the first layout whose required headings it has."""
    if ".xlsx/" in document.path.lower():
        raise FeedError("is part of a workbook; save the table as CSV")
    table = (_parquet if document.data.startswith(b"PAR1") else _csv)(document.data, layouts)
    if table is None:
        needs = (
            f"{it.name} ({', '.join(it.headings[f][0] for f in it.required[:11])})"
            for it in layouts
        )
        raise FeedError(f"no row has the headings of {', or of '.join(needs)}")
    if not len(table):
        raise FeedError("has headings but no rows")
    return table


def _fitting(
    header: Sequence[str], layouts: Sequence[Layout]
) -> tuple[Layout, dict[str, int]] | None:
    for layout in layouts if len(header) <= MAX_COLUMNS else ():
        try:
            if fields := find_fields(header, layout.headings, [[f] for f in layout.required]):
                return layout, fields
        except TouchlineError as error:
            raise FeedError(str(error)) from None
    return None


def _parquet(data: bytes, layouts: Sequence[Layout]) -> Columns | None:
    try:
        require_extra("parquet", "Parquet")
    except TouchlineError as error:
        raise FeedError(str(error)) from None
    import pyarrow
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pyarrow.BufferReader(data))
        header = file.schema_arrow.names
        if not (fit := _fitting(header, layouts)):
            return None
        _check_rows(file.metadata.num_rows)
        headings = {field: header[column] for field, column in fit[1].items()}
        table = file.read(list(set(headings.values())), use_threads=False)
        found = {field: table[name].to_numpy() for field, name in headings.items()}
    except (pyarrow.ArrowException, OSError) as error:
        raise FeedError(f"is cut short or is not valid Parquet: {error}") from None
    return Columns(fit[0], headings, found, np.arange(1, len(table) + 1), "row")


def _csv(data: bytes, layouts: Sequence[Layout]) -> Columns | None:
    data = decode(data).encode()  # StringIO would take four bytes for each letter
    for separator in SEPARATORS:
        text = io.TextIOWrapper(io.BytesIO(data), "utf-8")
        reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
        try:
            for header in islice(reader, MAX_TITLE_ROWS):
                if fit := _fitting(header, layouts):
                    return replace(_rows(reader, header, *fit), separator=separator)
        except csv.Error as error:
            raise FeedError(str(error), f"line {reader.line_num}") from None
    return None


def _rows(reader: Any, header: list[str], layout: Layout, fields: dict[str, int]) -> Columns:
    least, most = max(fields.values()) + 1, len(header)
    lines: list[int] = []

    def rows() -> Iterator[list[str]]:
        for row in reader:
            if any(row) and row != header:  # joining files repeats the headings
                if len(row) < least or any(row[most:]):
                    if not "".join(row).strip():
                        continue
                    cause = f"has {len(row)} cells for {most} headings"
                    raise FeedError(cause, f"line {reader.line_num}")
                lines.append(reader.line_num)
                yield row

    found: dict[str, list[str]] = {field: [] for field in fields}
    remaining = rows()
    while chunk := list(zip(*islice(remaining, _CHUNK_ROWS), strict=False)):
        _check_rows(len(lines))
        for field, column in fields.items():
            found[field] += map(sys.intern, chunk[column])
    headings = {field: header[column].strip() for field, column in fields.items()}
    arrays = {field: np.array(column, object) for field, column in found.items()}
    return Columns(layout, headings, arrays, np.array(lines, int))


def _check_rows(rows: int) -> None:
    if rows > MAX_ROWS:
        raise FeedError(f"has more than the limit of {MAX_ROWS} rows")


def _text(cell: object) -> str:
    """pandas writes an id as 8471214.0 if its column has a gap."""
    text = " ".join(unicodedata.normalize("NFC", str(cell)).replace("\0", "").split())
    if cell is None or text.lower() in EMPTY:
        return ""
    return text[:-2] if text[-2:] in (".0", ",0") and text[:-2].isdecimal() else text


def _in_doubt(texts: list[str], separator: str) -> NDArray[np.bool_]:
    """1,089 is a decimal only if other cells of its column show that their mark is one."""
    doubts = np.zeros(len(texts), bool)
    for mark in "," if separator == "," else ",.":
        marked = [place for place, text in enumerate(texts) if mark in text]
        doubts[marked] |= all(cells.EITHER_WAY.fullmatch(texts[place]) for place in marked)
    return doubts


def _number(text: str) -> float:
    """Infinite if it is no number."""
    try:
        return float(text.replace(",", ".") or "nan")
    except ValueError:
        return np.inf
