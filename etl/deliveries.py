"""Which of two deliveries of a match, or of its sheet, is the one to keep.

The more complete one is. Of two that are equally complete, the later one is.
"""

import hashlib
from datetime import UTC, datetime, timedelta
from enum import IntEnum, StrEnum
from functools import cache
from typing import Any, NamedTuple, Self

import msgspec
import sqlalchemy as sa

from touchline.etl.documents import Document
from touchline.sql.database import lock

UNDATED = datetime.min.replace(tzinfo=UTC)


class Outcome(StrEnum):
    """What became of a delivered match."""

    NEW = "new"
    REPLACED = "replaced"
    REBUILT = "rebuilt"
    UNCHANGED = "unchanged"
    OLDER = "older than the stored one"
    LESS_COMPLETE = "less complete than the stored one"
    REMOVED = "removed earlier"


class Completeness(IntEnum):
    UNFINISHED = 0
    DAMAGED = 1
    WHOLE = 2

    @classmethod
    def of(cls, is_finished: bool, damage: str | None) -> "Completeness":
        if not is_finished:
            return cls.UNFINISHED
        return cls.DAMAGED if damage else cls.WHOLE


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
    def of(
        cls,
        content: Any,
        issued_at: datetime | None,
        document: Document,
        stored: sa.Row[Any] | None,
    ) -> Self:
        """The version of `content`, which came in `document` and may replace the `stored` row.

        The digest is of what was read, so that encodings and line ends do not change it.
        """
        saved_at = document.saved_at
        if stored and document.is_preferred:
            saved_at = max(saved_at, stored.saved_at + timedelta.resolution)
        return cls(issued_at, saved_at, hashlib.sha256(msgspec.msgpack.encode(content)).hexdigest())

    def is_older_than(self, stored: sa.Row[Any]) -> bool:
        """By the feed's own date, or else the file's, or else in the same way each time."""
        ours = self.issued_at or UNDATED, self.saved_at, self.digest
        return ours < (stored.issued_at or UNDATED, stored.saved_at, stored.digest)

    def loses_to(self, stored: sa.Row[Any], gain: int) -> Outcome | None:
        """Why the stored delivery stays, or None if this one replaces it.

        `gain` is above 0 if this one is the more complete, and below 0 if the stored one is.
        """
        if gain > 0:
            return None
        if self.is_older_than(stored):
            return Outcome.OLDER
        return Outcome.LESS_COMPLETE if gain < 0 else None
