"""Who was on the pitch, for how long and where. Interpreters report changes as they happen."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask
from touchline.core.positions import POSITION_OF, DetailedPosition
from touchline.etl.feed import PERIOD_STARTS
from touchline.etl.match.columns import EventColumns


class MatchTime:
    """Converts the match clock, which jumps back at half-time, to seconds played since kick-off.

    `lengths` has the seconds of each period that was played, with its added time. `total` is
    their sum.
    """

    def __init__(self, events: EventColumns, is_play: Mask, is_whistle: Mask) -> None:
        """A period ends at its whistle, since stray events can follow that.

        A period without a whistle ends at its last play. Both masks have a row for each event.
        """
        self.lengths: dict[int, float] = {}
        for period, start in PERIOD_STARTS.items():
            is_inside = events.period == period
            ends = is_inside & is_whistle
            if not ends.any():
                ends = is_inside & is_play
            if ends.any():
                self.lengths[period] = max(float(events.clock[ends].max()) - start, 0)
        self.total = sum(self.lengths.values())

    def at(self, period: int, clock_seconds: float) -> float:
        """The seconds played by this moment. A time outside its period moves to the nearer end."""
        before = sum(length for earlier, length in self.lengths.items() if earlier < period)
        if period not in self.lengths:
            return before
        into_period = max(clock_seconds - PERIOD_STARTS[period], 0)
        return before + min(into_period, self.lengths[period])

    def at_each(self, periods: Integers, clock_seconds: Floats) -> Floats:
        """As `at`, for many moments of play at once."""
        seconds = np.zeros(len(periods))
        for period, length in self.lengths.items():
            inside = (clock_seconds - PERIOD_STARTS[period]).clip(0, length)
            seconds += np.select([periods > period, periods == period], [length, inside])
        return seconds


@dataclass
class Member:
    """One player in a match's squad. Every `at` is in seconds played, from `MatchTime.at`."""

    is_home: bool
    is_starter: bool = False
    has_played: bool = False
    is_listed: bool = True  # False if only his involvements show that he played
    shirt_number: int | None = None
    position: DetailedPosition | None = None
    provider_rating: float | None = None  # the feed's own rating of his match
    spells: list[tuple[float, float]] = field(default_factory=list)  # on the pitch, from and to
    on_since: float | None = None  # None while he is off the pitch
    seconds_at: dict[DetailedPosition | None, float] = field(
        default_factory=lambda: defaultdict(float)
    )

    @property
    def seconds(self) -> float:
        """The seconds that he played. A spell counts only once he has gone off."""
        return sum(self.seconds_at.values())

    @property
    def main_position(self) -> DetailedPosition | None:
        """His longest detailed position, within the longest of the thesis's six."""
        held = [position for position in self.seconds_at if position]

        def seconds_in(position: DetailedPosition) -> tuple[float, float]:
            alike = [other for other in held if POSITION_OF[other] == POSITION_OF[position]]
            return sum(self.seconds_at[other] for other in alike), self.seconds_at[position]

        return max(held, key=seconds_in, default=None)

    def come_on(self, at: float) -> None:
        """Begin a spell on the pitch, unless he is on already."""
        self.has_played = True
        if self.on_since is None:
            self.on_since = at

    def go_off(self, at: float) -> None:
        """End his spell on the pitch, if he is on, and add it to his time in that position."""
        if self.on_since is not None:
            self.seconds_at[self.position] += max(at - self.on_since, 0)
            self.spells.append((self.on_since, max(at, self.on_since)))
            self.on_since = None

    def move_to(self, position: DetailedPosition | None, at: float) -> None:
        """Give him another position from `at`. It does not bring him on."""
        if self.on_since is not None:
            at = max(at, self.on_since)
            self.go_off(at)
            self.come_on(at)
        self.position = position

    def fill_in(self, position: DetailedPosition) -> None:
        """Give him this position for the time in which he had none."""
        if None in self.seconds_at:
            self.seconds_at[position] += self.seconds_at.pop(None)
        self.position = self.position or position


class Lineups:
    """Both sides' players, by provider id. Every `at` is in seconds played, from `time.at`."""

    def __init__(self, time: MatchTime) -> None:
        self.time = time
        self.members: dict[str, Member] = {}
        self.seconds_a_man_down = {True: 0.0, False: 0.0}  # by is_home; two men down counts twice
        self.retired: list[str] = []  # off hurt, and so far neither back nor replaced

    def member(self, player_id: str, is_home: bool) -> Member:
        """The player with this id. If he is new, he joins that side's squad without coming on."""
        return self.members.setdefault(player_id, Member(is_home))

    def start(
        self, player_id: str, is_home: bool, position: DetailedPosition | None = None
    ) -> None:
        """Put the player on the pitch from kick-off."""
        member = self.member(player_id, is_home)
        member.is_starter = True
        member.position = position
        member.come_on(0)

    def substitute_off(self, player_id: str, is_home: bool, at: float) -> DetailedPosition | None:
        """Take off a player who is being replaced, and return the position that he leaves."""
        member = self.member(player_id, is_home)
        member.go_off(at)
        self.end_retirement(player_id, at)
        return member.position

    def substitute_on(
        self, player_id: str, is_home: bool, at: float, position: DetailedPosition | None
    ) -> None:
        """Bring on a substitute in this position."""
        member = self.member(player_id, is_home)
        member.move_to(position, at)
        member.come_on(at)

    def come_back(self, player_id: str, is_home: bool, at: float) -> None:
        """Put back on the pitch a player who went off hurt."""
        self.member(player_id, is_home).come_on(at)
        self.end_retirement(player_id, at)

    def send_off(self, player_id: str, at: float) -> None:
        """Take him off, and leave his side a man down to the end. Does nothing if he is not on."""
        if self._is_on(player_id):
            member = self.members[player_id]
            member.go_off(at)
            self.seconds_a_man_down[member.is_home] += self.time.total - at

    def retire(self, player_id: str, at: float) -> None:
        """Take him off hurt. His side is a man down until he returns or is replaced."""
        if self._is_on(player_id):
            self.send_off(player_id, at)
            self.retired.append(player_id)

    def end_retirement(self, player_id: str, at: float) -> None:
        """Restore his side's numbers, as he returns or is replaced. Only if he had retired."""
        if player_id in self.retired:
            self.retired.remove(player_id)
            self.seconds_a_man_down[self.members[player_id].is_home] -= self.time.total - at

    def _is_on(self, player_id: str) -> bool:
        return player_id in self.members and self.members[player_id].on_since is not None

    def played(self) -> Mapping[str, Member]:
        """Those who played, in order of id. This ends every spell at the final whistle."""
        for member in self.members.values():
            member.go_off(self.time.total)
        return {id: member for id, member in sorted(self.members.items()) if member.has_played}
