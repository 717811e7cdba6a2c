"""Who was on the pitch, for how long and where. Interpreters report changes as they happen."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from touchline.core.arrays import Mask
from touchline.core.vocabulary import Position, Role
from touchline.etl.feed import PERIOD_STARTS
from touchline.etl.match.columns import EventColumns


class MatchTime:
    """Seconds played since kick-off. The match clock will not do: it jumps back at half-time."""

    def __init__(self, events: EventColumns, is_play: Mask, is_whistle: Mask) -> None:
        """A period ends at its whistle, which stray events can follow, or else at its last play."""
        self.lengths: dict[int, float] = {}
        for period, start in PERIOD_STARTS.items():
            is_inside = events.period == period
            ends = is_inside & (is_whistle if (is_inside & is_whistle).any() else is_play)
            if ends.any():
                self.lengths[period] = max(float(events.clock[ends].max()) - start, 0)
        self.total = sum(self.lengths.values())

    def at(self, period: int, clock_seconds: float) -> float:
        before = sum(length for earlier, length in self.lengths.items() if earlier < period)
        if period not in self.lengths:
            return before
        return before + min(max(clock_seconds - PERIOD_STARTS[period], 0), self.lengths[period])


@dataclass
class Member:
    is_home: bool
    is_starter: bool = False
    has_played: bool = False
    is_listed: bool = True
    shirt_number: int | None = None
    role: Role | None = None
    position: Position | None = None
    on_since: float | None = None
    seconds_at: dict[Position | None, float] = field(default_factory=lambda: defaultdict(float))

    @property
    def seconds(self) -> float:
        return sum(self.seconds_at.values())

    @property
    def main_position(self) -> Position | None:
        return max(self.seconds_at, key=self.seconds_at.__getitem__, default=self.position)

    def come_on(self, at: float) -> None:
        self.has_played = True
        if self.on_since is None:
            self.on_since = at

    def go_off(self, at: float) -> None:
        if self.on_since is not None:
            self.seconds_at[self.position] += max(at - self.on_since, 0)
            self.on_since = None

    def move_to(self, position: Position | None, at: float) -> None:
        if self.on_since is not None:
            at = max(at, self.on_since)
            self.go_off(at)
            self.come_on(at)
        self.position = position


class Lineups:
    def __init__(self, time: MatchTime) -> None:
        self.time = time
        self.members: dict[str, Member] = {}
        self.seconds_short = {True: 0.0, False: 0.0}  # by is_home: played a man down
        self.retired: list[str] = []  # off hurt, and so far neither back nor replaced

    def member(self, player_id: str, is_home: bool) -> Member:
        return self.members.setdefault(player_id, Member(is_home))

    def start(self, player_id: str, is_home: bool, position: Position | None = None) -> None:
        member = self.member(player_id, is_home)
        member.is_starter, member.position = True, position
        member.come_on(0)

    def send_off(self, player_id: str, at: float) -> None:
        """His side is a man down for the rest of the match, unless he was already off."""
        if self._is_on(player_id):
            member = self.members[player_id]
            member.go_off(at)
            self.seconds_short[member.is_home] += self.time.total - at

    def retire(self, player_id: str, at: float) -> None:
        """He goes off hurt, and his side is a man down until `make_good`."""
        if self._is_on(player_id):
            self.send_off(player_id, at)
            self.retired.append(player_id)

    def make_good(self, player_id: str, at: float) -> None:
        """He returns or is replaced. Nothing changes unless he had retired."""
        if player_id in self.retired:
            self.retired.remove(player_id)
            self.seconds_short[self.members[player_id].is_home] -= self.time.total - at

    def _is_on(self, player_id: str) -> bool:
        return player_id in self.members and self.members[player_id].on_since is not None

    def played(self) -> Mapping[str, Member]:
        for member in self.members.values():
            member.go_off(self.time.total)
        return {id: member for id, member in sorted(self.members.items()) if member.has_played}
