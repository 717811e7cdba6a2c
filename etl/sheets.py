"""A table that a person saved, as CSV or xlsx: its headings are found, and its rows numbered."""

import csv
import html
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from touchline.etl.cells import Cell, CellError
from touchline.etl.documents import MB, Rejection, open_documents, printable
from touchline.sql.errors import TouchlineError
from touchline.sql.names import words

MAX_BYTES = 100 * MB  # once unpacked
MAX_ROWS = 200_000
MAX_COLUMNS = 500
MAX_TITLE_ROWS = 50
ENCODINGS = ["utf-8", "cp1252", "latin-1"]
SEPARATORS = ",;\t|"
EMPTY = {"", "-", "\N{EN DASH}", "\N{EM DASH}", "na", "n/a", "#n/a", "nan", "null"}

T = TypeVar("T")
# For each field, the headings that it may have, the likeliest first.
Headings = Mapping[str, Sequence[str]]


@dataclass
class Sheet:
    path: str
    headings: list[str]
    fields: dict[str, int]
    lines: list[int]
    rows: list[Sequence[Any]]

    def read(self, field: str | int, reader: Callable[[list[Cell]], list[T]]) -> list[T]:
        """A column, by field or place. A field that the sheet lacks is empty."""
        column = self.fields.get(field) if isinstance(field, str) else field
        try:
            return reader([_cell(row, column) for row in self.rows])
        except CellError as error:
            heading = self.headings[column or 0]
            raise self.error(error.row, f"{heading}: {error}") from None

    def texts(self, field: str) -> list[str]:
        return self.read(field, lambda cells: ["" if c is None else str(c) for c in cells])

    def error(self, row: int, cause: str) -> TouchlineError:
        return TouchlineError(f"{self.path}, line {self.lines[row]}: {cause}")


@lru_cache(4096)
def heading_key(heading: object) -> str:
    """ "Market value (€)" and "market_value" are one heading."""
    return "".join(words(str(heading or "").partition("(")[0]))


def find_fields(
    header: Sequence[Any], headings: Headings, required: Sequence[Sequence[str]]
) -> dict[str, int]:
    """Each field's column, or nothing unless the row has one field of each `required` group."""
    keys = list(map(heading_key, header))
    fields = {}
    for field, names in headings.items():
        if key := next((key for key in map(heading_key, names) if key in keys), None):
            fields[field] = keys.index(key)
    if not all(fields.keys() & set(group) for group in required):
        return {}
    for column in fields.values():
        if keys.count(keys[column]) > 1:
            raise TouchlineError(f"two columns have the heading {header[column]}")
    return fields


def read_sheets(path: Path, headings: Headings, required: Sequence[Sequence[str]]) -> list[Sheet]:
    """Each table in a workbook, file or archive. It needs one field of each `required` group."""
    if path.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers"):
        raise TouchlineError(
            f"{printable(path)}: is a workbook that we cannot read; save it as xlsx"
        )
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        worksheets = [_sheet(*sheet, headings, required) for sheet in _worksheets(path)]
        found = {printable(path): list(filter(None, worksheets))}
    else:
        found = {name: _csv_sheet(name, text, headings, required) for name, text in _texts(path)}
    for name, sheets in found.items():
        if not sheets:
            needed = "; ".join(" or ".join(headings[f][0] for f in group) for group in required)
            raise TouchlineError(f"{name}: no row has the headings {needed}")
    return [sheet for sheets in found.values() for sheet in sheets]


def decode(data: bytes) -> str:
    """UTF-16 with its mark, or else the first of ENCODINGS that fits every byte."""
    from bs4.dammit import UnicodeDammit  # slow to import

    return UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup or ""


def _texts(path: Path) -> Iterator[tuple[str, str]]:
    if path.is_file():
        _check_size(printable(path), path.stat().st_size)
    for document in open_documents(path):
        if isinstance(document, Rejection):
            raise TouchlineError(f"{document.path}: {document.error}")
        _check_size(document.path, len(document.data))
        yield document.path, decode(document.data)


def _csv_sheet(
    name: str, text: str, headings: Headings, required: Sequence[Sequence[str]]
) -> list[Sheet]:
    """The separator is the one that gives the headings."""
    for separator in SEPARATORS:
        reader = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        try:
            rows = ((reader.line_num, row) for row in reader)
            if sheet := _sheet(name, rows, headings, required):
                break
        except csv.Error as error:
            raise TouchlineError(f"{name}, line {reader.line_num}: {error}") from None
    else:
        return []
    for number, row in enumerate(sheet.rows):
        if any(row[len(sheet.headings) :]):
            raise sheet.error(number, f"has more cells than headings; quote any {separator!r}")
        if any("\n" in row[column] for column in sheet.fields.values() if column < len(row)):
            raise sheet.error(number, "a cell runs over several lines; is a quote left open?")
    return [sheet]


def _worksheets(path: Path) -> Iterator[tuple[str, Iterable[tuple[int, Sequence[Any]]]]]:
    import openpyxl  # slow to import

    name = printable(path)
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(name, sum(member.file_size for member in archive.infolist()))
        with path.open("rb") as stream:
            for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()  # writers misstate them
                rows = islice(enumerate(sheet.iter_rows(values_only=True), 1), MAX_ROWS + 1)
                yield f"{name}, sheet {sheet.title}", [(n, row[:MAX_COLUMNS]) for n, row in rows]
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError) as error:
        raise TouchlineError(f"{name}: is not a readable workbook ({error})") from None


def _sheet(
    name: str,
    rows: Iterable[tuple[int, Sequence[Any]]],
    headings: Headings,
    required: Sequence[Sequence[str]],
) -> Sheet | None:
    rows = iter(rows)
    for _, header in islice(rows, MAX_TITLE_ROWS):
        try:
            if fields := find_fields(header, headings, required):
                break
        except TouchlineError as error:
            raise TouchlineError(f"{name}: {error}") from None
    else:
        return None
    sheet = Sheet(name, [str(cell or "").strip() for cell in header], fields, [], [])
    for line, row in rows:
        if line > MAX_ROWS:
            raise TouchlineError(f"{name}: has more than the limit of {MAX_ROWS} rows")
        # Pasting one table under another repeats the headings.
        if any(_cell(row, c) not in (None, sheet.headings[c]) for c in fields.values()):
            sheet.lines.append(line)
            sheet.rows.append(row)
    return sheet


def _cell(row: Sequence[Any], column: int | None) -> Cell:
    cell = row[column] if column is not None and column < len(row) else None
    if isinstance(cell, datetime):
        return cell.date()
    if cell is None or isinstance(cell, int | float | date):
        return cell
    text = " ".join(html.unescape(str(cell)).replace("\0", "").split())  # scraped: N&#39;Diaye
    return None if text.lower() in EMPTY else text


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise TouchlineError(f"{name}: is larger than the limit of {MAX_BYTES // MB} MB")
