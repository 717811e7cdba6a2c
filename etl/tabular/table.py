"""A table that has been read, as whole columns. Each distinct cell is converted once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from touchline.core.arrays import Array, Floats, Integers, Mask
from touchline.core.errors import TouchlineError
from touchline.etl.feed import FeedError
from touchline.etl.tabular.cells import Cell, CellError, as_text, tidy
from touchline.etl.tabular.dates import parse_dates
from touchline.etl.tabular.formats import TableFormat, heading_key
from touchline.etl.tabular.numbers import parse_numbers

MAX_NUMBER = 1e12
_TRUE, _FALSE = ["1", "true", "t", "yes", "y"], ["0", "false", "f", "no", "n"]
_FLAGS = dict.fromkeys(_TRUE, 1.0) | dict.fromkeys(_FALSE, 0.0)

Needed = bool | Mask  # whether every row, or which rows, must have the field


@dataclass
class InputTable:
    """Rows of a user's file. A field that the file lacks reads as empty cells.

    A method that meets a bad cell raises an error that names its line and heading.
    """

    format: TableFormat
    headings: dict[str, str]  # by field, as the file spells them
    cells: dict[str, Array]  # by field, as they came
    lines: Array  # each row's number in the file
    unit: str = "line"  # what a message calls that number
    separator: str | None = None  # of a CSV
    path: str | None = None  # None in a batch of files, which adds the name to an error itself

    def __len__(self) -> int:
        return len(self.lines)

    def take(self, rows: Any) -> Self:
        """The rows that this index, mask or slice picks."""
        cells = {field: column[rows] for field, column in self.cells.items()}
        return replace(self, cells=cells, lines=self.lines[rows])

    def split(self, *keys: Array) -> Iterator[Self]:
        """A table for each distinct combination of values in `keys`, such as each game's id."""
        if all((key == key[:1]).all() for key in keys):
            yield self
        else:
            groups = pd.Series(self.lines).groupby(list(keys), sort=False)
            yield from map(self.take, groups.indices.values())

    def parse(self, field: str, parser: Callable[[list[Cell]], Sequence[Any]]) -> Array:
        """The field as an array of whatever `parser` makes of its cells. It may raise CellError."""
        indexes, distinct = self._distinct(field)
        try:
            return np.array(parser(distinct), object)[indexes]
        except CellError as error:
            row = np.argmax(indexes == error.row)
            raise self.error(row, f"{self._heading(field)}: {error}") from None

    def texts(self, field: str, needed: Needed = False) -> Array:
        """The field as strings, with "" for an empty cell."""
        texts = self.parse(field, lambda cells: [as_text(cell) for cell in cells])
        self.refuse(field, needed & (texts == ""), "is missing")
        return texts

    def numbers(
        self,
        field: str,
        needed: Needed = False,
        limit: float = MAX_NUMBER,
        decimal: str | None = None,
    ) -> Floats:
        """The field as numbers within `limit` of 0, with NaN for an empty cell."""
        column = self.cells.get(field)
        if column is None or column.dtype.kind not in "fiu":
            column = self.parse(field, partial(self._parse_numbers, decimal=decimal))
        numbers = column.astype(float)
        self.refuse(field, np.abs(numbers) > limit, f"is not within {limit:g} of 0")
        self.refuse(field, needed & np.isnan(numbers), "is missing")
        return numbers

    def optional_numbers(self, field: str, decimal: str | None = None) -> list[float | None]:
        """As `numbers`, with None for an empty cell, for rows that are stored one by one."""
        numbers = self.numbers(field, limit=np.finfo(float).max, decimal=decimal)
        return [None if np.isnan(number) else number for number in numbers.tolist()]

    def counts(self, field: str, most: int, least: int = 0) -> Integers:
        """The field as whole numbers from `least` to `most`. Every row needs one."""
        numbers = self.numbers(field, needed=True)
        is_wrong = (numbers % 1 != 0) | (numbers < least) | (numbers > most)
        self.refuse(field, is_wrong, f"is not a whole number from {least} to {most}")
        return numbers.astype(int)

    def choices(self, field: str, values: Mapping[str, float], needed: Needed = False) -> Floats:
        """The field as the numbers that `values` gives its words, ignoring case. NaN if empty."""
        known = {heading_key(word): number for word, number in values.items()}

        def look_up(cell: Cell) -> float:
            """Infinity stands for an unknown word, which is refused below."""
            return np.nan if cell is None else known.get(heading_key(as_text(cell)), np.inf)

        numbers = self.parse(field, lambda cells: [look_up(cell) for cell in cells]).astype(float)
        self.refuse(field, np.isinf(numbers), f"is none of {', '.join(values)}")
        self.refuse(field, needed & np.isnan(numbers), "is missing")
        return numbers

    def flags(self, field: str, needed: Needed = False) -> Floats:
        """1 for yes, true and their like, 0 for their opposites, and NaN for an empty cell."""
        return self.choices(field, _FLAGS, needed)

    def dates(self, field: str, needed: Needed = False) -> Array:
        """The field as dates, with None for an empty cell."""
        days = self.parse(field, parse_dates)
        self.refuse(field, needed & pd.isna(days), "is missing")
        return days

    def refuse(self, field: str, is_wrong: Any, cause: str) -> None:
        """Raise about the first row that `is_wrong`, if there is one, and quote its cell."""
        if np.any(is_wrong):
            row = np.argmax(is_wrong)
            cell = as_text(tidy(self.cells[field][row]))[:40] if field in self.cells else ""
            quoted = f" {cell!r}" if cell else ""
            raise self.error(row, f"{self._heading(field)}{quoted} {cause}")

    def error(self, row: Any, cause: str) -> TouchlineError:
        """An error to raise about the row at this index."""
        if self.path:
            return TouchlineError(f"{self.path}, {self.place(row)}: {cause}")
        return FeedError(cause, self.place(row))

    def place(self, row: Any = 0) -> str:
        """Where the row at this index is in its file, such as "line 12"."""
        return f"{self.unit} {self.lines[row]}"

    def _heading(self, field: str) -> str:
        return self.headings.get(field) or next(iter(self.format.headings[field]), field)

    def _distinct(self, field: str) -> tuple[Array, list[Cell]]:
        """Each row's index among the field's distinct cells, and those cells, first seen first."""
        if field not in self.cells:
            return np.zeros(len(self), int), [None]
        indexes, distinct = pd.factorize(self.cells[field], use_na_sentinel=False)
        return indexes, [tidy(cell) for cell in distinct]

    def _parse_numbers(self, cells: list[Cell], decimal: str | None) -> list[float | None]:
        is_by_hand = self.format.is_typed_by_hand
        # A program that separates its cells with commas, or writes Parquet, means 1.234 as near 1.
        prefers_points = not is_by_hand and self.separator in (",", None)
        if prefers_points and not decimal and not any("," in str(cell) for cell in cells):
            decimal = "."
        return parse_numbers(cells, decimal, is_typed_by_hand=is_by_hand)
