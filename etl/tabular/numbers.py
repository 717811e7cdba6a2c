"""Numbers as people and programs write them. A column is read in one way, or not at all."""

import math
import re
from collections.abc import Sequence

from touchline.etl.tabular.cells import Cell, CellError

_AMOUNT = re.compile(r"(?P<digits>[+-]?[\d.,]*\d\.?(?:e[+-]?\d+)?)(?P<scale>k|m|mn|bn)?")
_SCALES = {None: 1, "k": 1e3, "m": 1e6, "mn": 1e6, "bn": 1e9}
_CURRENCIES = {"€": "€", "eur": "€", "£": "£", "gbp": "£", "$": "$", "usd": "$"}
_DECORATION = re.compile(r"[\s'€£$]|eur|gbp|usd")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234 is near 1, or near 1000

# By the column's decimal mark, or None if that is unknown: a plain number, which needs no cleaning.
_SIMPLE = {
    None: re.compile(r"-?\d{1,30}"),
    ".": re.compile(r"-?\d{1,30}(\.\d+)?"),
    ",": re.compile(r"-?\d{1,30}(,\d+)?"),
}
# By the decimal mark: the digits of any number, with the other mark between its thousands.
_WELL_FORMED = {
    ".": re.compile(r"[+-]?(\d*|\d{1,3}(,\d{3})+)(\.\d*)?(e[+-]?\d+)?"),
    ",": re.compile(r"[+-]?(\d*|\d{1,3}(\.\d{3})+)(,\d+)?(e[+-]?\d+)?"),
}


def parse_numbers(
    cells: Sequence[Cell], decimal: str | None = None, *, is_typed_by_hand: bool = True
) -> list[float | None]:
    """Each cell's number, such as 7.81, 7,81 or 96,000,000, or None for an empty one.

    `decimal` is "." or ",". Without it, the first cell that shows its mark decides for them all.
    A column that `is_typed_by_hand` may also have amounts such as €96m, in one currency.
    Raises CellError.
    """
    decimal = decimal or _decimal_mark(cells)
    if decimal not in _SIMPLE:
        raise CellError(0, f"the decimal mark cannot be {decimal!r}; use '.' or ','")
    is_simple = _SIMPLE[decimal].fullmatch
    currencies: set[str] = set()
    numbers: list[float | None] = []
    for row, cell in enumerate(cells):
        if cell is None or isinstance(cell, int | float):
            numbers.append(cell)
        elif isinstance(cell, str) and is_simple(cell):
            numbers.append(float(cell.replace(",", ".")))
        else:
            currencies |= _currencies(str(cell))
            try:
                if len(currencies) > 1:
                    raise ValueError("is in another currency than the rows above")
                numbers.append(_parse(str(cell), decimal, is_typed_by_hand))
            except ValueError as error:
                raise CellError(row, f"{str(cell)[:40]!r} {error}") from None
    return numbers


def _parse(text: str, decimal: str | None, is_typed_by_hand: bool) -> float:
    amount = _amount(text)
    # In a program's table, 5m is more likely metres or minutes than millions.
    if not amount or (
        not is_typed_by_hand and (amount["scale"] or _DECORATION.search(text.lower()))
    ):
        raise ValueError("is not a number")
    digits = amount["digits"]
    if not decimal and _AMBIGUOUS.fullmatch(digits):
        remedy = (
            "give --decimal" if is_typed_by_hand else "save it without separators between thousands"
        )
        raise ValueError(f"can be read in two ways; {remedy}")
    point, thousands = (",", ".") if decimal == "," else (".", ",")
    if not _WELL_FORMED[point].fullmatch(digits):
        raise ValueError(f"is not a number with {point!r} for decimals")
    number = float(digits.replace(thousands, "").replace(point, ".")) * _SCALES[amount["scale"]]
    if math.isinf(number):
        raise ValueError("is too large")
    return number


def _amount(text: str) -> re.Match[str] | None:
    return _AMOUNT.fullmatch(_DECORATION.sub("", text.lower().replace("\N{MINUS SIGN}", "-")))


def _currencies(text: str) -> set[str]:
    return {symbol for word, symbol in _CURRENCIES.items() if word in text.lower()}


def _decimal_mark(cells: Sequence[Cell]) -> str | None:
    """The decimal mark of the first cell that leaves no doubt, or None if no cell does.

    It is that cell's last mark, unless the mark comes twice and so separates thousands.
    """
    for cell in cells:
        if not (isinstance(cell, str) and (amount := _amount(cell))):
            continue
        marks = re.findall("[.,]", amount["digits"])
        if marks and not _AMBIGUOUS.fullmatch(amount["digits"]):
            other = "," if marks[-1] == "." else "."
            return other if marks.count(marks[-1]) > 1 else marks[-1]
    return None
