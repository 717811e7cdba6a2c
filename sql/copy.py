"""Whole columns into a table and out of a query, by PostgreSQL's binary COPY.

Rows are laid out as a NumPy record array with every field at its widest. A mask then drops the
padding, and the values of NULLs.
"""

import io
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray
from sqlalchemy.dialects.postgresql import ARRAY, JSON, JSONB

_HEADER = b"PGCOPY\n\xff\r\n\0" + bytes(8)
_TRAILER = b"\xff\xff"
_ARRAY_HEADER_BYTES = 20
_NULL = -1  # as a field's size
_WIRE_TYPES: dict[type, str] = {
    sa.Boolean: "?",
    sa.SmallInteger: ">i2",
    sa.Integer: ">i4",
    sa.REAL: ">f4",
    sa.Double: ">f8",
    sa.DateTime: ">i8",  # microseconds since 2000 began
}
_OIDS: dict[type, int] = {sa.SmallInteger: 21, sa.Integer: 23, sa.REAL: 700, sa.Double: 701}
_MAX_PADDED_BYTES = 4 << 20
_to_json = msgspec.json.Encoder().encode


class _Field(NamedTuple):
    wire_type: str | None  # None for text, which is as wide as its longest value
    sizes: NDArray[np.int32]
    values: Any

    def part(self, rows: slice) -> "_Field":
        return _Field(self.wire_type, self.sizes[rows], self.values[rows])


class Ragged(NamedTuple):
    """A column of arrays: all their items, end to end, and how many each row has."""

    items: NDArray[Any]
    counts: NDArray[Any]

    @classmethod
    def of(cls, table: NDArray[Any], is_kept: NDArray[np.bool_]) -> "Ragged":
        """From each row of a two-dimensional `table`, the items that `is_kept` marks."""
        return cls(table[is_kept], is_kept.sum(axis=1))

    @classmethod
    def whole(cls, table: NDArray[Any]) -> "Ragged":
        """Each row of `table`, flattened."""
        return cls(table.ravel(), np.full(len(table), np.prod(table.shape[1:])))


def copy_columns(connection: sa.Connection, table: sa.Table, values: Mapping[str, Any]) -> None:
    """Append rows, given as one sequence (or one number for all) for each of the table's columns.

    NaN in a number and None in text are NULL.
    """
    if rows := encode_columns(table, values):
        names = ", ".join(f'"{column.name}"' for column in table.c)
        cursor: Any = connection.connection.cursor()
        cursor.copy_expert(
            f"copy {table.fullname} ({names}) from stdin (format binary)",
            io.BytesIO(_HEADER + rows + _TRAILER),
            1 << 20,
        )


def encode_columns(table: sa.Table, values: Mapping[str, Any]) -> bytes:
    """The rows that `copy_columns` would send, in binary COPY's format, without its header."""
    rows = max(
        len(column.counts if isinstance(column, Ragged) else column)
        for column in values.values()
        if not np.isscalar(column)
    )
    return (
        _encode([_field(column, values[column.name], rows) for column in table.c]) if rows else b""
    )


def read_columns(
    connection: sa.Connection, query: str, types: Mapping[str, str], **parameters: Any
) -> dict[str, NDArray[Any]]:
    """A query's columns, given NumPy's name for the type of each. None may hold a NULL."""
    fields = [field for name, type in types.items() for field in (("", ">i4"), (name, f">{type}"))]
    records = np.frombuffer(_copy_out(connection, query, parameters), [("", ">i2"), *fields])
    return {name: records[name].astype(type) for name, type in types.items()}


def read_arrays(
    connection: sa.Connection, arrays: Mapping[str, str], source: str, **parameters: Any
) -> list[NDArray[Any]]:
    """Each of these array expressions, with all its rows end to end. No item may be NULL."""
    data = _copy_out(connection, f"select {', '.join(arrays)} from {source}", parameters)
    items = [np.dtype([("", ">i4"), ("value", f">{type}")]) for type in arrays.values()]
    parts, at = [[np.empty(0, type)] for type in arrays.values()], 0
    while at < len(data):
        at += 2
        for item, found in zip(items, parts, strict=True):
            start, at = at + 4, at + 4 + int.from_bytes(data[at : at + 4])
            found.append(np.frombuffer(data[start + _ARRAY_HEADER_BYTES : at], item)["value"])
    return [np.concatenate(found, dtype=found[0].dtype) for found in parts]


def _copy_out(connection: sa.Connection, query: str, parameters: dict[str, Any]) -> memoryview:
    cursor: Any = connection.connection.cursor()
    payload = io.BytesIO()
    cursor.copy_expert(
        cursor.mogrify(f"copy ({query}) to stdout (format binary)", parameters), payload
    )
    return payload.getbuffer()[len(_HEADER) : -len(_TRAILER)]


def _field(column: sa.Column[Any], values: Any, rows: int) -> _Field:
    if wire_type := _WIRE_TYPES.get(type(column.type)):
        sizes = np.full(rows, np.dtype(wire_type).itemsize, np.int32)
        if column.nullable:
            sizes[np.isnan(values)] = _NULL
            values = np.where(sizes == _NULL, 0, values)
        return _Field(wire_type, sizes, np.full(rows, values) if np.isscalar(values) else values)
    if isinstance(column.type, ARRAY):
        return _arrays(type(column.type.item_type), values)
    if isinstance(column.type, JSON):
        texts = list(map(_to_json, values))
        if isinstance(column.type, JSONB):  # a format version goes first
            texts = [b"\1" + text for text in texts]
    else:
        texts = [b"" if text is None else text.encode() for text in values]
    sizes = np.fromiter(map(len, texts), np.int32, rows)
    sizes[[row for row in np.flatnonzero(sizes == 0) if values[row] is None]] = _NULL
    return _Field(None, sizes, texts)


def _arrays(item_type: type, column: Ragged) -> _Field:
    """Each of one dimension, from index 1, without NULLs."""
    item = np.dtype([("size", ">i4"), ("value", _WIRE_TYPES[item_type])])
    longest = column.counts.max()
    arrays = np.zeros(len(column.counts), [("header", ">i4", 5), ("items", item, (longest,))])
    arrays["header"] = 1, 0, _OIDS[item_type], 0, 1
    arrays["header"][:, 3] = column.counts
    arrays["items"]["size"] = item["value"].itemsize
    arrays["items"]["value"][np.arange(longest) < column.counts[:, None]] = column.items
    sizes = (_ARRAY_HEADER_BYTES + column.counts * item.itemsize).astype(np.int32)
    return _Field(f"V{arrays.itemsize}", sizes, arrays.view(f"V{arrays.itemsize}"))


def _encode(fields: list[_Field]) -> bytes:
    rows = len(fields[0].sizes)
    types = [field.wire_type or f"S{max(field.sizes.max(), 1)}" for field in fields]
    layout = np.dtype([("", ">i2"), *(("", part) for type in types for part in (">i4", type))])
    if rows > 1 and rows * layout.itemsize > _MAX_PADDED_BYTES:  # one long text widens every row
        halves = slice(rows // 2), slice(rows // 2, None)
        return b"".join(_encode([field.part(half) for field in fields]) for half in halves)

    records = np.empty(rows, layout)
    records["f0"] = len(fields)
    is_kept = np.ones((rows, layout.itemsize), bool)
    end = 2
    for number, field in enumerate(fields):
        records[f"f{2 * number + 1}"], records[f"f{2 * number + 2}"] = field.sizes, field.values
        width = layout[2 * number + 2].itemsize
        end += 4 + width
        if field.sizes.min() < width:
            is_kept[:, end - width : end] = np.arange(width, dtype=np.int32) < field.sizes[:, None]
    return records.view(np.uint8)[is_kept.ravel()].tobytes()
