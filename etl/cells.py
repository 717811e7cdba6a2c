"""Numbers and dates as people type them. A column is read in one way, or not at all."""

import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta

from dateutil import parser

_AMOUNT = re.compile(r"([+-]?[\d.,]*\d(?:e[+-]?\d+)?)(k|m|mn|bn)?")
_DECORATION = re.compile(r"[\s'€£$]|eur|gbp|usd")
_CURRENCIES = {"€": "€", "eur": "€", "£": "£", "gbp": "£", "$": "$", "usd": "$"}
_SCALES = {None: 1, "k": 1e3, "m": 1e6, "mn": 1e6, "bn": 1e9}
EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[./-](\d\d?)[./-]\d+")
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_FILLINGS = datetime.fromisoformat("2000-01-01"), datetime.fromisoformat("2004-03-03")

Cell = str | float | date | None


class CellError(ValueError):
    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def numbers(cells: Sequence[Cell], decimal: str | None = None) -> list[float | None]:
    """7.81, 7,81, 96,000,000 and €96m. Whether 1,234 is near 1 or 1000, its column must tell."""
    amounts, currencies = {}, set()
    for row, cell in enumerate(cells):
        if isinstance(cell, str | date):
            text = str(cell).lower().replace("\N{MINUS SIGN}", "-")
            currencies |= {symbol for word, symbol in _CURRENCIES.items() if word in text}
            if len(currencies) > 1:
                raise CellError(row, f"{cell!r} is in another currency than the rows above")
            if not (amount := _AMOUNT.fullmatch(_DECORATION.sub("", text))):
                raise CellError(row, f"{cell!r} is not a number")
            amounts[row] = amount
    decimal = decimal or next(filter(None, (_decimal_mark(a[1]) for a in amounts.values())), None)
    found = [cell if isinstance(cell, int | float) else None for cell in cells]
    for row, amount in amounts.items():
        if not decimal and EITHER_WAY.fullmatch(amount[1]):
            raise CellError(row, f"{cells[row]!r} can be read in two ways; give --decimal")
        point, group = (",", ".") if decimal == "," else (".", ",")
        shape = rf"[+-]?(\d*|\d{{1,3}}(\{group}\d{{3}})+)(\{point}\d+)?(e[+-]?\d+)?"
        if not re.fullmatch(shape, amount[1]):
            raise CellError(row, f"{cells[row]!r} is not a number with {point!r} for decimals")
        found[row] = float(amount[1].replace(group, "").replace(point, ".")) * _SCALES[amount[2]]
        if found[row] in (float("inf"), -float("inf")):
            raise CellError(row, f"{cells[row]!r} is too large")
    return found


def _decimal_mark(digits: str) -> str | None:
    marks = re.findall("[.,]", digits)
    if not marks or EITHER_WAY.fullmatch(digits):
        return None
    if marks.count(marks[-1]) > 1:
        return "," if marks[-1] == "." else "."
    return marks[-1]


def dates(
    cells: Sequence[Cell], *, is_day_first: bool | None = None, is_past: bool = False
) -> list[date | None]:
    """`is_day_first` settles 01/02/2024 where no other row of the column does."""
    pairs = {
        row: (int(pair[1]), int(pair[2]))
        for row, cell in enumerate(cells)
        if isinstance(cell, str) and (pair := _DAY_AND_MONTH.match(cell))
    }
    is_day_first = next(
        (one > 12 for one, two in pairs.values() if max(one, two) > 12), is_day_first
    )
    for row, (one, two) in pairs.items():
        if is_day_first is None and one != two:
            raise CellError(row, f"{cells[row]!r} can be read in two ways; write it as YYYY-MM-DD")
        if (two if is_day_first else one) > 12:
            raise CellError(row, f"{cells[row]!r} has day and month in another order than others")
    found: list[date | None] = []
    for row, cell in enumerate(cells):
        try:
            day = None if cell is None else _date(cell, bool(is_day_first) and row in pairs)
        except (ValueError, OverflowError):
            raise CellError(row, f"{cell!r} is not a whole date") from None
        is_next_century = day and is_past and day.year > datetime.now().astimezone().year
        found.append(day.replace(year=day.year - 100) if day and is_next_century else day)
    return found


def _date(cell: str | float | date, is_day_first: bool) -> date:
    if isinstance(cell, date):
        return cell
    if re.fullmatch(r"\d{5}(\.\d+)?", str(cell)):
        return _SPREADSHEET_EPOCH + timedelta(days=int(float(cell)))
    # The parser fills in what is missing, so two fillings show whether anything was.
    one, other = (
        parser.parse(str(cell), dayfirst=is_day_first, default=filling, ignoretz=True).date()
        for filling in _FILLINGS
    )
    if one != other:
        raise ValueError(cell)
    return one
