"""Line-ups from an Opta event feed's own set-up, substitution and card events."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import zip_longest

import numpy as np

from touchline.core.arrays import Floats, Mask, is_any
from touchline.core.positions import DetailedPosition
from touchline.etl.feed import PERIOD_STARTS, Event, MatchSheet
from touchline.etl.match.columns import NOBODY, EventColumns
from touchline.etl.match.formations import FORMATIONS
from touchline.etl.match.interpretation import LEFT, RIGHT
from touchline.etl.match.lineups import Lineups, MatchTime
from touchline.etl.providers.opta.ids import EventType as E
from touchline.etl.providers.opta.ids import Qualifier as Q

# The shapes that Q130 stands for, from 2 up.
_SHAPES = """
    442 41212 433 451 4411 4141 4231 4321 532 541 352 343 31312 4222 3511 3421 3412 3142 343d 4132
    4240 4312 3241 3331
"""
# By Q130, and then by slot.
SLOT_POSITIONS = {
    str(id): {str(slot): position for slot, position in enumerate(FORMATIONS[shape], 1)}
    for id, shape in enumerate(_SHAPES.split(), 2)
}
_FLANKS = {"2": RIGHT, "3": LEFT}  # by slot, in every formation
_BENCH = "0"  # the slot of a substitute
_STARTING_ROLES = ("1", "2", "3", "4")  # in Q44, where 5 is the bench
# A card in a break counts at the start of the next period. Before the match is period 16.
_BREAKS = {10: 2, 11: 3, 12: 4, 13: 5, 15: 0, 16: 0}
_CHANGES = (
    E.CARD,
    E.PLAYER_OFF,
    E.PLAYER_ON,
    E.PLAYER_RETIRES,
    E.PLAYER_RETURNS,
    E.FORMATION_CHANGE,
)


def read_lineups(
    events: EventColumns, sheet: MatchSheet, is_play: Mask
) -> tuple[Lineups, Counter[str]]:
    """The line-ups, and a count of the formations that we do not know."""
    time = MatchTime(events, is_play, is_whistle=events.type == E.PERIOD_END)
    lineups = Lineups(time)
    unknown: Counter[str] = Counter()

    def when(event: Event) -> float:
        clock = event.clock_seconds if event.period in PERIOD_STARTS else 0
        return time.at(_BREAKS.get(event.period, event.period), clock)

    def of_team(team_id: str, *types: int) -> list[Event]:
        return events.where((events.team == team_id) & is_any(events.type, *types))

    teams = {
        side.team_id: _Team(lineups, side is sheet.home, unknown)
        for side in (sheet.home, sheet.away)
    }
    for team_id, team in teams.items():
        if set_ups := of_team(team_id, E.TEAM_SET_UP):
            team.set_up(set_ups[-1])
    for team_id, team in teams.items():
        changes = of_team(team_id, *_CHANGES)
        if not team.has_starters:
            actors = set(events.player[(events.team == team_id) & is_play]) - {NOBODY}
            team.start_all_but_substitutes({events.player_ids[n] for n in actors}, changes)
        # Within a second, players go off before others come on.
        for event in sorted(changes, key=lambda event: (when(event), event.provider_type_id)):
            team.apply(event, when(event))
    return lineups, unknown


def read_flanks(events: EventColumns) -> Floats:
    """For each event, the flank of its player if he started as a full-back, or else 0."""
    slots = {
        player_id: slot
        for event in events.where(events.type == E.TEAM_SET_UP)
        for player_id, slot in _player_entries(event, Q.SLOTS)
    }
    by_player = [_FLANKS.get(slots.get(player_id, ""), 0) for player_id in events.player_ids]
    return np.array([*by_player, 0.0])[events.player]  # NOBODY is -1, and finds the last


@dataclass
class _Team:
    """Applies one team's set-up and changes to the line-ups. A slot is Opta's place, 1 to 11."""

    lineups: Lineups
    is_home: bool
    unknown: Counter[str]
    has_starters: bool = False
    positions: dict[str, DetailedPosition] = field(
        default_factory=dict
    )  # by slot, in today's formation
    # The positions of those who have gone off, until their substitutes come on.
    vacated: list[DetailedPosition | None] = field(default_factory=list)

    def set_up(self, event: Event) -> None:
        """Name the squad, and start those who have a slot."""
        self._adopt_formation(event)
        for player_id, slot, role, shirt in _player_entries(
            event, Q.SLOTS, Q.ROLES, Q.SHIRT_NUMBERS
        ):
            member = self.lineups.member(player_id, self.is_home)
            member.shirt_number = int(shirt) if shirt.isdecimal() and len(shirt) < 4 else None
            # Without slots, a role shows a starter: the bench has a role number of its own.
            is_starter = slot != _BENCH if slot else role in _STARTING_ROLES
            if is_starter:
                self.lineups.start(player_id, self.is_home, self.positions.get(slot))
                self.has_starters = True

    def start_all_but_substitutes(self, actors: set[str], changes: list[Event]) -> None:
        """Start every player in `actors` who did not come on as a substitute.

        This is for the feeds of 2015 and 2016 whose set-up event lists no players.
        """
        came_on = {e.provider_player_id for e in changes if e.provider_type_id == E.PLAYER_ON}
        for player_id in actors - came_on:
            self.lineups.start(player_id, self.is_home)

    def apply(self, event: Event, at: float) -> None:
        """Apply one of the _CHANGES, `at` so many seconds played."""
        kind, player_id = event.provider_type_id, event.provider_player_id
        if kind == E.FORMATION_CHANGE:
            self._change_formation(event, at)
        elif player_id is None:  # a coach's card
            return
        elif kind == E.PLAYER_OFF:
            self.vacated.append(self.lineups.substitute_off(player_id, self.is_home, at))
        elif kind == E.PLAYER_ON:
            vacated = self.vacated.pop(0) if self.vacated else self._replace_retired(at)
            position = self.positions.get(event.qualifiers.get(Q.SLOT_TAKEN, ""), vacated)
            self.lineups.substitute_on(player_id, self.is_home, at, position)
        elif kind == E.PLAYER_RETURNS:
            self.lineups.come_back(player_id, self.is_home, at)
        elif kind == E.PLAYER_RETIRES:
            self.lineups.retire(player_id, at)
        elif event.qualifiers.keys() & {Q.RED_CARD, Q.SECOND_YELLOW}:
            self.lineups.send_off(player_id, at)

    def _replace_retired(self, at: float) -> DetailedPosition | None:
        """A substitute for whom nobody goes off takes the place of a player who retired."""
        for player_id in self.lineups.retired:
            member = self.lineups.members[player_id]
            if member.is_home == self.is_home:
                self.lineups.end_retirement(player_id, at)
                return member.position
        return None

    def _change_formation(self, event: Event, at: float) -> None:
        """Move players to their new slots, but bring none on: it can list a substitute early."""
        known = self.lineups.members
        slots = [
            (known[id], slot)
            for id, slot in _player_entries(event, Q.SLOTS)
            if id in known and slot != _BENCH
        ]
        if any(member.is_home != self.is_home for member, _ in slots):
            return  # now and then it is filed under the wrong team
        self._adopt_formation(event)
        for member, slot in slots:
            member.move_to(self.positions.get(slot), at)

    def _adopt_formation(self, event: Event) -> None:
        formation = event.qualifiers.get(Q.FORMATION)
        if formation and formation not in SLOT_POSITIONS:
            self.unknown[f"formation {formation}"] += 1
        self.positions = SLOT_POSITIONS.get(formation or "", {"1": DetailedPosition.GK})


def _player_entries(event: Event, *qualifiers: Q) -> list[tuple[str, ...]]:
    """For each player that the event lists, his id and his entry in each of these qualifiers."""
    lists = [
        (event.qualifiers.get(q) or "").replace(" ", "").split(",")
        for q in (Q.PLAYERS, *qualifiers)
    ]
    return [entry for entry in zip_longest(*lists, fillvalue="") if entry[0]]
