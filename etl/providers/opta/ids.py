"""The Opta event types and qualifiers that we read."""

from enum import IntEnum, StrEnum


class EventType(IntEnum):
    """An event's type_id in F24, which is its typeId in MA3."""

    PASS = 1
    OFFSIDE_PASS = 2
    TAKE_ON = 3
    FOUL = 4
    TACKLE = 7
    INTERCEPTION = 8
    SAVE = 10
    CLAIM = 11
    CLEARANCE = 12
    MISS = 13
    POST = 14
    SHOT_STOPPED = 15
    GOAL = 16
    CARD = 17
    PLAYER_OFF = 18
    PLAYER_ON = 19
    PLAYER_RETIRES = 20
    PLAYER_RETURNS = 21
    DELAY_STARTS = 27
    DELAY_ENDS = 28
    PERIOD_END = 30
    TEAM_SET_UP = 34
    COLLECTION_END = 37
    FORMATION_CHANGE = 40
    PUNCH = 41
    AERIAL_DUEL = 44
    BALL_RECOVERY = 49
    DISPOSSESSED = 50
    KEEPER_PICK_UP = 52
    BALL_TOUCH = 61
    BLOCKED_PASS = 74


class Qualifier(StrEnum):
    """A qualifier's id, as text, since it is a key of the event's stored qualifiers."""

    CROSS = "2"
    FREE_KICK = "5"
    CORNER = "6"
    PENALTY = "9"
    HEAD = "15"
    DIRECT_FREE_KICK = "26"
    OWN_GOAL = "28"
    PLAYERS = "30"
    YELLOW_CARD = "31"
    SECOND_YELLOW = "32"
    RED_CARD = "33"
    ROLES = "44"
    SHIRT_NUMBERS = "59"
    OUTFIELD_BLOCK = "94"
    GOAL_MOUTH_Y = "102"
    THROW_IN = "107"
    GOAL_KICK = "124"
    FORMATION = "130"
    SLOTS = "131"
    END_X = "140"
    END_Y = "141"
    SLOT_TAKEN = "145"
    STOPPED_X = "146"
    STOPPED_Y = "147"
    MATCH_OVER = "209"
    OPPOSITE_EVENT = "233"
    KICK_OFF = "279"


# Opta numbers both in order, so anything past the highest that we have seen is new.
KNOWN_TYPES = frozenset([*range(1, 85), 90, 91])
KNOWN_QUALIFIERS = frozenset(map(str, range(1, 489)))
