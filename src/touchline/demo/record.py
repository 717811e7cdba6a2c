"""A simulated match as an Opta analyst would log it: its clock, its sides and its events."""

from dataclasses import dataclass, field
from random import Random

from touchline.core.vocabulary import Position
from touchline.demo.league import Club, Fixture, Player
from touchline.etl.providers.opta.ids import EventType as E
from touchline.etl.providers.opta.ids import Qualifier as Q

FORMATION_433 = 4
# By formation slot: the position, and where its player stands when the ball is on the centre spot.
SLOTS = {
    1: (Position.GK, 7, 50),
    2: (Position.FB, 42, 12),
    3: (Position.FB, 42, 88),
    4: (Position.CM, 44, 50),
    5: (Position.CD, 30, 34),
    6: (Position.CD, 30, 66),
    7: (Position.CM, 53, 33),
    8: (Position.CM, 53, 67),
    9: (Position.ST, 71, 50),
    10: (Position.W, 65, 16),
    11: (Position.W, 65, 84),
}
ROLES = {
    Position.GK: (1, "Goalkeeper"),
    Position.CD: (2, "Defender"),
    Position.FB: (2, "Defender"),
    Position.CM: (3, "Midfielder"),
    Position.W: (4, "Forward"),
    Position.ST: (4, "Forward"),
}
PRE_MATCH = 16

Qualifiers = dict[str, object]


@dataclass(eq=False)
class Side:
    """One club in one match. `starters` and `on_pitch` are by formation slot."""

    club: Club
    starters: dict[int, Player]
    bench: list[Player]
    on_pitch: dict[int, Player]
    goals: int = 0
    event_count: int = 0


@dataclass
class LoggedEvent:
    """One event, in Opta's ids and coordinates. `counter` numbers it within its side."""

    counter: int
    type: int
    period: int
    clock: int
    club: Club
    player: Player | None
    outcome: int
    x: float
    y: float
    qualifiers: Qualifiers


@dataclass
class MatchRecord:
    """The events so far, and the match clock in seconds."""

    fixture: Fixture
    home: Side
    away: Side
    events: list[LoggedEvent] = field(default_factory=list)
    period: int = PRE_MATCH
    clock: float = 0

    def log(
        self,
        type: int,
        side: Side,
        player: Player | None = None,
        at: tuple[float, float] = (0, 0),
        outcome: bool = True,
        qualifiers: Qualifiers | None = None,
    ) -> LoggedEvent:
        """Add an event at the present time. `at` is its x and y, as `side` sees the pitch."""
        side.event_count += 1
        event = LoggedEvent(
            side.event_count,
            type,
            self.period,
            int(self.clock),
            side.club,
            player,
            int(outcome),
            *at,
            qualifiers or {},
        )
        self.events.append(event)
        return event

    def opponent(self, side: Side) -> Side:
        """The other side."""
        return self.away if side is self.home else self.home

    def announce(self, side: Side) -> None:
        """Log the side's line-up and bench."""
        listed = [*side.starters.items(), *((0, player) for player in side.bench)]
        lists = {
            Q.PLAYERS: [player.id for _, player in listed],
            Q.SLOTS: [slot for slot, _ in listed],
            Q.ROLES: [ROLES[player.position][0] if slot else 5 for slot, player in listed],
            Q.SHIRT_NUMBERS: [player.shirt_number for _, player in listed],
        }
        qualifiers: Qualifiers = {name: ", ".join(map(str, items)) for name, items in lists.items()}
        self.log(E.TEAM_SET_UP, side, qualifiers=qualifiers | {Q.FORMATION: FORMATION_433})

    def substitute(self, side: Side, random: Random) -> None:
        """Like for like, and never the keeper."""
        swaps = [
            (slot, fresh)
            for slot, tired in side.on_pitch.items()
            for fresh in side.bench
            if slot != 1
            and fresh.position == tired.position
            and tired is side.starters[slot]
            and fresh not in side.on_pitch.values()
        ]
        if swaps:
            slot, fresh = random.choice(swaps)
            self.log(E.PLAYER_OFF, side, side.on_pitch[slot])
            self.log(
                E.PLAYER_ON,
                side,
                fresh,
                qualifiers={Q.SLOT_TAKEN: slot, Q.ROLES: ROLES[fresh.position][1]},
            )
            side.on_pitch[slot] = fresh


def pick_side(club: Club, random: Random) -> Side:
    """Without regard to skill, so that minutes do not give it away."""
    bench = random.sample(club.squad, len(club.squad))
    starters = {}
    for slot, (position, _, _) in SLOTS.items():
        starters[slot] = next(player for player in bench if player.position == position)
        bench.remove(starters[slot])
    return Side(club, starters, bench, dict(starters))


def link(one: LoggedEvent, other: LoggedEvent) -> None:
    """Mark two events as the two halves of one duel."""
    one.qualifiers[Q.OPPOSITE_EVENT], other.qualifiers[Q.OPPOSITE_EVENT] = (
        other.counter,
        one.counter,
    )
