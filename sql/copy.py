"""Whole columns into a table, by PostgreSQL's binary COPY."""

import io
from collections.abc import Mapping, Sequence
from itertools import chain, groupby
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray
from sqlalchemy.dialects.postgresql import JSON, JSONB

_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_TRAILER = b"\xff\xff"
_NULL = b"\xff\xff\xff\xff"
_WIRE_TYPES: dict[type, str] = {
    sa.Boolean: "?",
    sa.SmallInteger: ">i2",
    sa.Integer: ">i4",
    sa.REAL: ">f4",
    sa.Double: ">f8",
}
_to_json = msgspec.json.Encoder().encode

# One bytes object for each row: a field, part of a field, or several fields.
_Pieces = list[bytes]


def copy_columns(connection: sa.Connection, table: sa.Table, values: Mapping[str, Any]) -> None:
    """Append rows, given as one sequence (or one number for all) for each of the table's columns.

    NaN in a number and None in text are NULL.
    """
    rows = max(len(column) for column in values.values() if not np.isscalar(column))
    pieces = [[len(table.c).to_bytes(2)] * rows]
    for is_fixed, columns in groupby(
        table.c, lambda c: type(c.type) in _WIRE_TYPES and not c.nullable
    ):
        if is_fixed:
            pieces.append(_numbers(list(columns), values, rows))
        else:
            for column in columns:
                pieces += _varying(column, values[column.name], rows)
    payload = b"".join(chain([_HEADER], *zip(*pieces, strict=True), [_TRAILER]))
    names = ", ".join(f'"{column.name}"' for column in table.c)
    with connection.connection.cursor() as cursor:  # type: ignore[attr-defined]
        statement = f"copy {table.fullname} ({names}) from stdin (format binary)"
        cursor.copy_expert(statement, io.BytesIO(payload), size=1 << 20)


def _numbers(columns: list[sa.Column[Any]], values: Mapping[str, Any], rows: int) -> _Pieces:
    layout = [(c.name, [("size", ">i4"), ("value", _WIRE_TYPES[type(c.type)])]) for c in columns]
    fields = np.empty(rows, layout)
    for column in columns:
        field = fields[column.name]
        field["size"] = field["value"].itemsize
        field["value"] = values[column.name]
    return _split(fields)


def _varying(column: sa.Column[Any], values: Sequence[Any], rows: int) -> list[_Pieces]:
    if type(column.type) in _WIRE_TYPES:
        is_null = np.isnan(values)
        known = _numbers([column], {column.name: np.where(is_null, 0, values)}, rows)
        return [np.where(is_null, np.array(_NULL, object), np.array(known, object)).tolist()]
    if isinstance(column.type, JSON):
        texts = list(map(_to_json, values))
        sizes = np.fromiter(map(len, texts), ">i4", rows)
        if isinstance(column.type, JSONB):  # a format version goes before the text
            return [_split(np.rec.fromarrays([sizes + 1, [1] * rows], formats=">i4,u1")), texts]
        return [_split(sizes), texts]
    fields = {None: _NULL} | {
        text: len(data := text.encode()).to_bytes(4) + data for text in set(values) - {None}
    }
    return [list(map(fields.__getitem__, values))]


def _split(array: NDArray[Any]) -> _Pieces:
    pieces: _Pieces = array.view(f"V{array.itemsize}").tolist()
    return pieces
