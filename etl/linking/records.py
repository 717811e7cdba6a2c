"""The records and matches that linking compares, and the groups that it puts records in."""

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
        """The record as a user writes it, such as opta:1234."""
        return f"{self.provider}:{self.provider_id}"


@dataclass(eq=False)
class Fixture:
    """One provider's copy of a match: when it was, who met, and who played."""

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
    """Records, grouped so that each group is one real player or one real team.

    `members` gives each record's group, which has the record itself in it.
    """

    def __init__(self, records: Iterable[Record], aliases: Iterable[tuple[str, str]]) -> None:
        """Each record starts alone, but for the user's `aliases`, as (alias, same_as).

        An empty `same_as` keeps that record from being joined to any other.
        """
        self.members = {record: frozenset([record]) for record in records}
        self.kept_apart: set[Record] = set()
        self._doubts: dict[Pair, str] = {}
        by_alias = {record.alias: record for record in self.members}
        for alias, same_as in aliases:
            if alias in by_alias and not same_as:
                self.kept_apart.add(by_alias[alias])
            elif alias in by_alias and same_as in by_alias:
                self._join(by_alias[alias], by_alias[same_as])

    def are_one(self, first: Record, second: Record) -> bool:
        """Whether the two records are in the same group."""
        return second in self.members[first]

    def join_unambiguous(self, candidates: Iterable[Pair]) -> bool:
        """Join the candidate pairs that leave no doubt, and return whether any was joined.

        A pair is ambiguous if one of its records also pairs with another record of its partner's
        provider. Such a pair is not joined, but is kept for `doubts`.
        """
        pairs = {_in_order(pair) for pair in candidates if self._may_join(*pair)}
        # How many records of each other provider a record pairs with.
        partners: Counter[tuple[Record, str]] = Counter()
        for first, second in pairs:
            partners[first, second.provider] += 1
            partners[second, first.provider] += 1
        is_joined = False
        for first, second in sorted(pairs, key=lambda pair: (pair[0].alias, pair[1].alias)):
            if partners[first, second.provider] > 1 or partners[second, first.provider] > 1:
                self.doubt([(first, second)], "there is more than one candidate")
            elif self._may_join(first, second):
                self._join(first, second)
                is_joined = True
        return is_joined

    def doubt(self, pairs: Iterable[Pair], reason: str) -> None:
        """Keep these likely pairs for a person to decide. A pair keeps its first `reason`."""
        for pair in pairs:
            self._doubts.setdefault(_in_order(pair), reason)

    def doubts(self) -> dict[Pair, str]:
        """The likely pairs that no link has settled, each with the reason for not joining it."""
        return {pair: reason for pair, reason in self._doubts.items() if self._may_join(*pair)}

    def _may_join(self, first: Record, second: Record) -> bool:
        """Whether nothing rules out that the two groups are one.

        A provider never has two ids for one player, so the groups must share no provider. Feeds
        differ on the day of a birth but not on its year, so they must have the same year.
        """
        everyone = [*self.members[first], *self.members[second]]
        providers = {record.provider for record in self.members[first]}
        other_providers = {record.provider for record in self.members[second]}
        birth_years = {record.birth_date.year for record in everyone if record.birth_date}
        return (
            providers.isdisjoint(other_providers)
            and len(birth_years) <= 1
            and self.kept_apart.isdisjoint(everyone)
        )

    def _join(self, first: Record, second: Record) -> None:
        group = self.members[first] | self.members[second]
        self.members |= dict.fromkeys(group, group)


def _in_order(pair: Pair) -> Pair:
    first, second = pair
    return pair if first.alias < second.alias else (second, first)
