"""Which of two deliveries of a match, or of its sheet, is the one to keep."""

import hashlib
from datetime import UTC, datetime
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple, Self

import msgspec
import sqlalchemy as sa

from touchline.sql.database import lock

UNDATED = datetime.min.replace(tzinfo=UTC)


class Outcome(StrEnum):
    """What became of a delivered match."""

    NEW = "new"
    REPLACED = "replaced"
    REBUILT = "rebuilt"
    UNCHANGED = "unchanged"
    OLDER = "older than the stored one"
    REMOVED = "removed earlier"


class Key(NamedTuple):
    provider: str
    provider_match_id: str

    def claim(self, connection: sa.Connection) -> None:
        """Keep other loaders off this match."""
        lock(connection, f"match {self.provider} {self.provider_match_id}", is_durable=False)

    def find(self, connection: sa.Connection, table: sa.Table) -> sa.Row[Any] | None:
        return connection.execute(_by_key(table), self._asdict()).one_or_none()


@cache
def _by_key(table: sa.Table) -> sa.Select[Any]:
    return table.select().where(*(table.c[name] == sa.bindparam(name) for name in Key._fields))


class Version(NamedTuple):
    issued_at: datetime | None
    saved_at: datetime
    digest: str

    @classmethod
    def of(cls, content: Any, issued_at: datetime | None, saved_at: datetime) -> Self:
        """The digest is of what was read, so that encodings and line ends do not change it."""
        return cls(issued_at, saved_at, hashlib.sha256(msgspec.msgpack.encode(content)).hexdigest())

    def is_older_than(self, stored: sa.Row[Any]) -> bool:
        """By the feed's own date, or else the file's, or else in the same way each time."""
        ours = self.issued_at or UNDATED, self.saved_at, self.digest
        return ours < (stored.issued_at or UNDATED, stored.saved_at, stored.digest)
