"""What all table definitions share."""

from typing import Any

import sqlalchemy as sa

# Tables stand in their own schema, so that BI tools list only the documented views.
SCHEMA = "store"

metadata = sa.MetaData(
    schema=SCHEMA,
    naming_convention={
        "pk": "%(table_name)s_pkey",
        "fk": "%(table_name)s_%(column_0_name)s_fkey",
        "uq": "%(table_name)s_%(column_0_N_name)s_key",
        "ix": "%(table_name)s_%(column_0_N_name)s_idx",
    },
)

Timestamp = sa.DateTime(timezone=True)


def serial(name: str) -> sa.Column[int]:
    """A primary key that the server numbers."""
    return sa.Column(name, sa.Integer, sa.Identity(), primary_key=True)


def key(name: str, *args: Any) -> sa.Column[Any]:
    """A column of the primary key, whose value we give."""
    return sa.Column(name, *args, primary_key=True, autoincrement=False)


def required(name: str, *args: Any, default: str | None = None) -> sa.Column[Any]:
    """A column that is never null. Its `default` is SQL."""
    return sa.Column(name, *args, nullable=False, server_default=default and sa.text(default))


def optional(name: str, *args: Any) -> sa.Column[Any]:
    """A column that may be null."""
    return sa.Column(name, *args)


def owned_by(column: sa.Column[Any]) -> sa.ForeignKey:
    """A foreign key whose rows go when the row that they point to does."""
    return sa.ForeignKey(column, ondelete="cascade")
