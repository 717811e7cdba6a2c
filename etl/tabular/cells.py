"""One cell of a table, tidied, and the error that a column's parser raises about one."""

import html
import math
import unicodedata
from datetime import date, datetime

EMPTY = {"", "-", "\N{EN DASH}", "\N{EM DASH}", "na", "n/a", "#n/a", "nan", "null"}

Cell = str | float | date | None


class CellError(ValueError):
    """Something wrong with the cell at index `row` of the cells that were given."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row


def tidy(cell: object) -> Cell:
    """The cell, or None if it is empty. Numbers and dates keep their type, and text is cleaned."""
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return None
    if isinstance(cell, datetime):
        return cell.date()
    if isinstance(cell, int | float | date):
        return cell
    text = html.unescape(str(cell)).replace("\0", "")  # a scraped name comes as N&#39;Diaye
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return None if text.lower() in EMPTY else text


def as_text(cell: Cell) -> str:
    """The cell as text, which is "" for None. An id that pandas wrote as 8471214.0 is 8471214."""
    text = "" if cell is None else str(cell)
    is_whole = text[-2:] in (".0", ",0") and text[:-2].isdecimal()
    return text[:-2] if is_whole else text
