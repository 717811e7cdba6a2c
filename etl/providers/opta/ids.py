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
    DRIBBLED_PAST = 45
    BALL_RECOVERY = 49
    DISPOSSESSED = 50
    KEEPER_PICK_UP = 52
    CROSS_NOT_CLAIMED = 53
    KEEPER_SWEEPER = 59
    BALL_TOUCH = 61
    BLOCKED_PASS = 74
    ATTEMPTED_TACKLE = 83


class Qualifier(StrEnum):
    """A qualifier's id, as text, since it is a key of the event's stored qualifiers."""

    CROSS = "2"
    HEAD_PASS = "3"
    THROUGH_BALL = "4"
    FREE_KICK = "5"
    CORNER = "6"
    PENALTY = "9"
    HANDBALL = "10"
    FOUL = "13"
    HEAD = "15"
    FAST_BREAK = "23"
    FROM_FREE_KICK = "24"
    FROM_CORNER = "25"
    DIRECT_FREE_KICK = "26"
    OWN_GOAL = "28"
    PLAYERS = "30"
    YELLOW_CARD = "31"
    SECOND_YELLOW = "32"
    RED_CARD = "33"
    ROLES = "44"
    RELATED_EVENT = "55"
    SHIRT_NUMBERS = "59"
    BLOCKED = "82"
    ONE_ON_ONE = "89"
    OUTFIELD_BLOCK = "94"
    GOAL_MOUTH_Y = "102"
    GOAL_MOUTH_Z = "103"
    THROW_IN = "107"
    VOLLEY = "108"
    KEEPER_THROW = "123"
    GOAL_KICK = "124"
    FORMATION = "130"
    SLOTS = "131"
    DIVE = "132"
    END_X = "140"
    END_Y = "141"
    SLOT_TAKEN = "145"
    STOPPED_X = "146"
    STOPPED_Y = "147"
    MEANT_ASSIST = "154"
    PROFESSIONAL_FOUL = "165"
    FLICK_ON = "168"
    PULL_BACK = "195"
    MATCH_OVER = "209"
    BIG_CHANCE = "214"
    INDIVIDUAL_PLAY = "215"
    OPPOSITE_EVENT = "233"
    FAIR_PLAY = "238"
    KICK_OFF = "279"


# Opta numbers both in order, so anything past the highest that we have seen is new. Those from
# 10,000 are WhoScored's own.
KNOWN_TYPES = frozenset([*range(1, 85), 90, 91, 10_000])
KNOWN_QUALIFIERS = frozenset(map(str, [*range(1, 489), *range(11_111, 11_118)]))
