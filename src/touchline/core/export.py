"""A table of results as CSV, JSON or Parquet. All three stream, so size does not matter."""

import csv
import re
from dataclasses import dataclass
from datetime import date, time
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import msgspec

from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.core.files import replacing
from touchline.core.results import BATCH_ROWS, ResultSet

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
# Where a spreadsheet that splits at semicolons or tabs would begin a cell with a formula.
_INNER_FORMULA = re.compile(r'(?<=[;\t])(?="*[=+\-@])')
_NUMBER = re.compile(r"[+-]?[\d.]+")
_encode = msgspec.json.Encoder(enc_hook=str).encode


@dataclass
class _NewlineEnds:
    stream: TextIO

    def write(self, row: str) -> None:
        self.stream.write(row.removesuffix("\r\n") + "\n")


def write_csv(table: ResultSet, stream: TextIO) -> None:
    """Write the table with a row of headings. No text in it can run as a spreadsheet formula."""
    # The writer quotes only the line breaks that it ends rows with, so it must be given both.
    writer = csv.writer(_NewlineEnds(stream), lineterminator="\r\n")
    writer.writerow(map(_cell, table.columns))
    writer.writerows(map(_cell, row) for row in table.rows)


def write_json(table: ResultSet, stream: TextIO) -> None:
    """Write the table as a list of objects, one to a line."""
    names = _distinct(table.columns)
    stream.write("[")
    for number, row in enumerate(table.rows):
        stream.write(
            f"{',' if number else ''}\n{_encode(dict(zip(names, row, strict=True))).decode()}"
        )
    stream.write("\n]\n")


def export(table: ResultSet, file: Path) -> None:
    """Write the table to `file`, which ends in .csv or .parquet, and is replaced only whole."""
    kind = file.suffix.lower()
    if kind not in (".csv", ".parquet"):
        raise TouchlineError(f"{file} must end in .csv or .parquet")
    with replacing(file) as draft:
        if kind == ".parquet":
            _write_parquet(table, draft)
        else:
            with draft.open("w", encoding="utf-8", newline="") as stream:
                write_csv(table, stream)


def as_text(value: Any) -> str:
    """A cell as text: JSON for a list or a dict, and ISO 8601 for a date or a time."""
    if isinstance(value, dict | list):
        return _encode(value).decode()
    return value.isoformat() if isinstance(value, date | time) else str(value)


def _cell(value: Any) -> Any:
    """A name from a feed must not run as a formula in a spreadsheet."""
    if value is None or isinstance(value, int | float):
        return value
    text = _INNER_FORMULA.sub("'", as_text(value))
    is_formula = isinstance(value, str) and _FORMULA.match(text) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text


def _distinct(names: list[str]) -> list[str]:
    """A join can give two columns one name, and keyed formats would lose one."""
    return [
        name if (n := names[:i].count(name)) == 0 else f"{name}_{n + 1}"
        for i, name in enumerate(names)
    ]


def _write_parquet(table: ResultSet, file: Path) -> None:
    require_extra("parquet", "Parquet")
    import pyarrow as pa
    from pyarrow import parquet

    # By PostgreSQL's type id, since a batch of nulls would not show its type.
    types = {
        16: pa.bool_(),
        **dict.fromkeys([20, 21, 23], pa.int64()),
        **dict.fromkeys([700, 701, 1700], pa.float64()),
        1082: pa.date32(),
        1114: pa.timestamp("us"),
        1184: pa.timestamp("us", "UTC"),
    }
    schema = pa.schema(
        zip(
            _distinct(table.columns),
            [types.get(oid, pa.string()) for oid in table.type_oids],
            strict=True,
        )
    )
    rows = iter(table.rows)
    with parquet.ParquetWriter(file, schema) as writer:
        while batch := list(islice(rows, BATCH_ROWS)):
            columns = [
                column
                if oid in types
                else [None if value is None else as_text(value) for value in column]
                for oid, column in zip(table.type_oids, zip(*batch, strict=True), strict=True)
            ]
            writer.write_batch(pa.record_batch(columns, schema))
