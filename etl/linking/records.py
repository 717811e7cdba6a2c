"""What linking knows of each record, and the groups that it puts them in."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime


@dataclass(eq=False)
class Record:
    """One provider's player or team."""

    record_id: int
    provider: str
    provider_id: str
    name: str | None
    full_name: str | None = None
    birth_date: date | None = None

    @property
    def alias(self) -> str:
        return f"{self.provider}:{self.provider_id}"


@dataclass(eq=False)
class Fixture:
    match_id: int
    provider: str
    provider_match_id: str
    kickoff_at: datetime
    delivered_at: tuple[datetime, datetime]  # by the feed's own date, and by the file's
    is_held: bool
    is_womens: bool
    home: Record
    away: Record
    # By team, each player and his shirt number.
    players: dict[Record, list[tuple[Record, int | None]]] = field(
        default_factory=lambda: defaultdict(list)
    )


Pair = tuple[Record, Record]


class Groups:
    """Records that are one player, or one team."""

    def __init__(self, records: Iterable[Record], aliases: Iterable[tuple[str, str]]) -> None:
        self.members = {record: frozenset([record]) for record in records}
        self.kept_apart: set[Record] = set()
        self.doubts: set[Pair] = set()
        by_alias = {record.alias: record for record in self.members}
        for alias, same_as in aliases:
            if alias in by_alias and not same_as:
                self.kept_apart.add(by_alias[alias])
            elif alias in by_alias and same_as in by_alias:
                self._join(by_alias[alias], by_alias[same_as])

    def are_one(self, first: Record, second: Record) -> bool:
        return second in self.members[first]

    def join_unambiguous(self, candidates: Iterable[Pair]) -> bool:
        """Join each pair that has no rival from the same provider, and say whether any was."""
        pairs = {
            (first, second) if first.alias < second.alias else (second, first)
            for first, second in candidates
            if self._may_join(first, second)
        }
        suitors = Counter(
            (one, other.provider) for pair in pairs for one, other in (pair, pair[::-1])
        )
        is_joined = False
        for first, second in sorted(pairs, key=lambda pair: (pair[0].alias, pair[1].alias)):
            if suitors[first, second.provider] > 1 or suitors[second, first.provider] > 1:
                self.doubts.add((first, second))
            elif self._may_join(first, second):
                self._join(first, second)
                is_joined = True
        return is_joined

    def open_doubts(self) -> list[Pair]:
        return [pair for pair in self.doubts if self._may_join(*pair)]

    def _may_join(self, first: Record, second: Record) -> bool:
        """A provider knows its own players apart. Feeds differ on a birthday, but not its year."""
        everyone = [*self.members[first], *self.members[second]]
        theirs = {record.provider for record in self.members[second]}
        return (
            theirs.isdisjoint(record.provider for record in self.members[first])
            and len({record.birth_date.year for record in everyone if record.birth_date}) <= 1
            and self.kept_apart.isdisjoint(everyone)
        )

    def _join(self, first: Record, second: Record) -> None:
        group = self.members[first] | self.members[second]
        self.members |= dict.fromkeys(group, group)
