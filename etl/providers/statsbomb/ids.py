"""The StatsBomb ids that we read, and the nested objects that hold them."""

from enum import IntEnum
from typing import Any

import numpy as np
from msgspec import Struct

from touchline.core.arrays import Integers
from touchline.core.positions import DetailedPosition
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import LEFT, RIGHT
from touchline.etl.syntax.json_syntax import convert


class EventType(IntEnum):
    """The id in an event's `type` object."""

    RECOVERY = 2
    DISPOSSESSED = 3
    DUEL = 4
    BLOCK = 6
    CLEARANCE = 9
    INTERCEPTION = 10
    DRIBBLE = 14
    SHOT = 16
    SUBSTITUTION = 19
    OWN_GOAL = 20
    FOUL_WON = 21
    FOUL_COMMITTED = 22
    KEEPER = 23
    PLAYER_ON = 26
    PLAYER_OFF = 27
    PASS = 30
    HALF_END = 34
    STARTING_XI = 35
    TACTICAL_SHIFT = 36
    MISCONTROL = 38
    DRIBBLED_PAST = 39
    RECEIPT = 42
    CARRY = 43


class Id(IntEnum):
    """Sub-types, outcomes, body parts and cards share one series of ids."""

    LOST = 1
    WON = 4
    RED_CARD = 5
    SECOND_YELLOW = 6
    YELLOW_CARD = 7
    COMPLETE = 8
    AERIAL_LOST = 10
    TACKLE = 11
    LOST_IN_PLAY = 13
    LOST_OUT = 14
    SUCCESS = 15
    SUCCESS_IN_PLAY = 16
    SUCCESS_OUT = 17
    COLLECTED = 25
    SWEEPER = 27
    PENALTY_SAVED = 29
    PUNCH = 30
    SHOT_SAVED = 33
    HEAD = 37
    CLAIM = 47
    FAIL = 50
    SAVED_TWICE = 56
    CORNER = 61
    FREE_KICK = 62
    GOAL_KICK = 63
    INTERCEPTION = 64
    KICK_OFF = 65
    RECOVERY = 66
    THROW_IN = 67
    KEEPER_ARM = 69
    INJURY_CLEARANCE = 74
    PENALTY = 88
    HALF_VOLLEY = 91
    VOLLEY = 95
    BLOCKED = 96
    GOAL = 97
    POST = 99
    SAVED = 100
    THROUGH_BALL = 108
    PENALTY_SAVED_TO_POST = 109
    SHOT_SAVED_TO_POST = 114
    SAVED_TO_POST = 116


KNOWN_TYPES = {*EventType, 5, 8, 17, 18, 24, 25, 28, 29, 33, 37, 40, 41}
_POSITION_IDS = {
    "GK": [1],
    "CD": [3, 4, 5],
    "LB": [6],
    "RB": [2],
    "LWB": [8],
    "RWB": [7],
    "DM": [9, 10, 11],
    "CM": [13, 14, 15],
    "AM": [18, 19, 20],
    "LW": [16, 21],
    "RW": [12, 17],
    "ST": [22, 23, 24, 25],
}
POSITIONS = {id: DetailedPosition(ours) for ours, ids in _POSITION_IDS.items() for id in ids}
FROM_COUNTER = 6  # an event's play_pattern
# By position id: the full-backs and wing-backs.
FLANKS = {2: RIGHT, 7: RIGHT, 6: LEFT, 8: LEFT}
# An event's own object is named after its type. These are the other objects on it.
_SHARED_OBJECTS = {"type", "possession_team", "play_pattern", "team", "player", "position"}


class Reference(Struct, frozen=True):
    """An object such as {"id": 97, "name": "Goal"}. The id is 0 where the object is absent."""

    id: int = 0


class LineupEntry(Struct):
    """One player in a starting eleven or a tactical shift."""

    player: Reference
    position: Reference
    jersey_number: int | None = None


class EventDetail(Struct):
    """What we read of an event's own object, such as its `pass`, `shot` or `tactics`."""

    type: Reference = Reference()
    outcome: Reference = Reference()
    body_part: Reference = Reference()
    technique: Reference = Reference()
    card: Reference = Reference()
    replacement: Reference = Reference()
    end_location: list[float] = []
    lineup: list[LineupEntry] = []
    key_pass_id: str | None = None
    cross: bool = False
    cut_back: bool = False
    through_ball: bool = False
    first_time: bool = False
    one_on_one: bool = False
    open_goal: bool = False
    deflection: bool = False
    offensive: bool = False
    aerial_won: bool = False
    recovery_failure: bool = False
    permanent: bool = False


def details_of(events: EventColumns) -> list[EventDetail]:
    """Each event's own object, or an empty one if it has none."""
    return convert([_own_object(objects) for objects in events.qualifiers], list[EventDetail])


def _own_object(objects: dict[str, Any]) -> Any:
    return next((value for key, value in objects.items() if key not in _SHARED_OBJECTS), {})


def ids_of(details: list[EventDetail], name: str) -> Integers:
    """For each event, the id of the Reference called `name`, such as "outcome", or else 0."""
    return np.array([getattr(detail, name).id for detail in details])
