"""Which of two deliveries of a match, a sheet or a game to keep.

We keep the more complete one. Of two that are equally complete, we keep the later.
"""

import hashlib
from collections.abc import Callable
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum
from functools import cache
from typing import Any, NamedTuple, Protocol, Self

import msgspec
import sqlalchemy as sa

from touchline.etl.documents import Document
from touchline.etl.feed import UNDATED
from touchline.sql.database import lock


class Outcome(StrEnum):
    """What became of a delivered match."""

    NEW = "new"
    REPLACED = "replaced"
    REBUILT = "rebuilt"
    UNCHANGED = "unchanged"
    OLDER = "older than the stored one"
    LESS_COMPLETE = "less complete than the stored one"
    REMOVED = "removed earlier"

    @property
    def is_kept(self) -> bool:
        """Whether the delivery is to be stored."""
        return self in (Outcome.NEW, Outcome.REPLACED)


class Completeness(IntEnum):
    """How much of its match a delivery holds. More is better."""

    UNFINISHED = 0
    DAMAGED = 1
    WHOLE = 2

    @classmethod
    def of(cls, is_finished: bool, damage: str | None = None) -> "Completeness":
        """The completeness of a match. `damage` is why the checks hold it back, if they do."""
        if not is_finished:
            return cls.UNFINISHED
        return cls.DAMAGED if damage else cls.WHOLE


class Key(NamedTuple):
    """Identifies a match, and is the same in all its deliveries."""

    provider: str
    provider_match_id: str

    def claim(self, connection: sa.Connection) -> None:
        """Lock this match against other loaders, until the transaction ends."""
        lock(connection, f"match {self.provider} {self.provider_match_id}", is_durable=False)

    def find(self, connection: sa.Connection, table: sa.Table) -> sa.Row[Any] | None:
        """The row that `table` has for this match, if any."""
        return connection.execute(_by_key(table), self._asdict()).one_or_none()


@cache
def _by_key(table: sa.Table) -> sa.Select[Any]:
    return table.select().where(*(table.c[name] == sa.bindparam(name) for name in Key._fields))


class Version(NamedTuple):
    """What tells two deliveries apart: the feed's own date, the file's, and the content."""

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
        """Compare by the feed's own date, then by the file's. The digest breaks a tie."""
        ours = self.issued_at or UNDATED, self.saved_at, self.digest
        return ours < (stored.issued_at or UNDATED, stored.saved_at, stored.digest)


def decide(
    connection: sa.Connection,
    table: sa.Table,
    version: Version,
    stored: sa.Row[Any] | None,
    stored_completeness: Completeness,
    completeness: Callable[[], Completeness],
) -> Outcome:
    """What becomes of a delivery with this `version`, when `stored` is its match's row in `table`.

    The caller stores the delivery if the outcome `is_kept`. `completeness` gives the new delivery's
    completeness. It is called only if that matters, since it may have to build the match.

    If the content is unchanged and the delivery is later, the stored row takes its dates.
    """
    if stored is None:
        return Outcome.NEW
    is_older = version.is_older_than(stored)
    if version.digest == stored.digest:
        if not is_older:
            key = Key(stored.provider, stored.provider_match_id)
            connection.execute(table.update().filter_by(**key._asdict()), version._asdict())
        return Outcome.UNCHANGED
    if is_older and stored_completeness == Completeness.WHOLE:
        return Outcome.OLDER
    gain = completeness() - stored_completeness
    if gain > 0:
        return Outcome.REPLACED
    if is_older:
        return Outcome.OLDER
    return Outcome.LESS_COMPLETE if gain < 0 else Outcome.REPLACED


class Storable(Protocol):
    """What another system's reader yields, in place of football's events and sheets."""

    def store(self, engine: sa.Engine, document: Document) -> Outcome:
        """Store it whole or not at all, as it came in `document`."""
