"""Dates as people type them. A column is read in one way, or not at all."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from dateutil import parser

from touchline.etl.tabular.cells import Cell, CellError

MONTHS = 12
_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d+")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_SPREADSHEET_DAYS = re.compile(r"\d{5}(\.\d+)?")
# Two defaults for the parser, which differ in year, month and day.
_DEFAULTS = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03")


def parse_dates(
    cells: Sequence[Cell], *, is_day_first: bool | None = None, is_past: bool = False
) -> list[date | None]:
    """Each cell's date, or None for an empty one. Raises CellError.

    `is_day_first` settles 01/02/2024 where no other row of the column does. With `is_past`, a year
    of two digits is never in the future.
    """
    # By row, the first two numbers of a date such as 01/02/2024.
    pairs = {
        row: (int(pair[1]), int(pair[2]))
        for row, cell in enumerate(cells)
        if isinstance(cell, str) and (pair := _DAY_AND_MONTH.match(cell))
    }
    for one, two in pairs.values():
        if max(one, two) > MONTHS:  # which can only be a day, and so shows the column's order
            is_day_first = one > MONTHS
            break
    for row, (one, two) in pairs.items():
        if is_day_first is None and one != two:
            raise CellError(row, f"{cells[row]!r} can be read in two ways; write it as YYYY-MM-DD")
        month = two if is_day_first else one
        if month > MONTHS:
            raise CellError(row, f"{cells[row]!r} has day and month in another order than others")

    found: list[date | None] = []
    for row, cell in enumerate(cells):
        try:
            day = None if cell is None else _date(cell, bool(is_day_first) and row in pairs)
        except (ValueError, OverflowError):
            raise CellError(row, f"{cell!r} is not a whole date") from None
        if day and is_past and day.year > datetime.now().astimezone().year:
            day = day.replace(year=day.year - 100)
        found.append(day)
    return found


def _date(cell: str | float | date, is_day_first: bool) -> date:
    if isinstance(cell, date):
        return cell
    if _SPREADSHEET_DAYS.fullmatch(str(cell)):
        return _SPREADSHEET_EPOCH + timedelta(days=int(float(cell)))
    # The parser fills in what is missing, so a date is whole only if two defaults give the same.
    one, other = (
        parser.parse(str(cell), dayfirst=is_day_first, default=default, ignoretz=True).date()
        for default in _DEFAULTS
    )
    if one != other:
        raise ValueError(cell)
    return one
