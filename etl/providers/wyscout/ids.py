"""The Wyscout event types, sub-types and tags that we read."""

from enum import IntEnum, StrEnum


class EventType(IntEnum):
    """An event's eventId, which is its broad type."""

    DUEL = 1
    OFFSIDE = 6
    PASS = 8
    SAVE = 9


class SubType(IntEnum):
    """An event's subEventId, which says what it is within its type."""

    AIR_DUEL = 10
    ATTACKING_DUEL = 11
    DEFENDING_DUEL = 12
    LOOSE_BALL_DUEL = 13
    FOUL = 20
    HAND_BALL = 21
    SIMULATION = 25
    VIOLENT_FOUL = 27
    CORNER = 30
    FREE_KICK = 31
    FREE_KICK_CROSS = 32
    FREE_KICK_SHOT = 33
    GOAL_KICK = 34
    PENALTY = 35
    THROW_IN = 36
    ACCELERATION = 70
    CLEARANCE = 71
    TOUCH = 72
    CROSS = 80
    HAND_PASS = 81
    SHOT = 100


class Tag(StrEnum):
    """A tag's id, as text, since tags are stored as the keys of an event's qualifiers."""

    GOAL = "101"
    OWN_GOAL = "102"
    LEFT_FOOT = "401"
    RIGHT_FOOT = "402"
    HEAD_OR_BODY = "403"
    LOST = "701"
    WON = "703"
    INTERCEPTION = "1401"
    SLIDING_TACKLE = "1601"
    RED_CARD = "1701"
    YELLOW_CARD = "1702"
    SECOND_YELLOW = "1703"
    ACCURATE = "1801"
    BLOCKED = "2101"


SHOTS = (SubType.SHOT, SubType.FREE_KICK_SHOT, SubType.PENALTY)
SET_PIECE_PASSES = (
    SubType.CORNER,
    SubType.FREE_KICK,
    SubType.FREE_KICK_CROSS,
    SubType.GOAL_KICK,
    SubType.THROW_IN,
)
FREE_KICKS = (SubType.FREE_KICK, SubType.FREE_KICK_CROSS, SubType.FREE_KICK_SHOT)
FOULS = (SubType.FOUL, SubType.HAND_BALL, SubType.SIMULATION, SubType.VIOLENT_FOUL)
DRIBBLE_TAGS = ("501", "502", "503", "504")
KNOWN_SUB_TYPES = {*SubType, 22, 23, 24, 26, 40, 50, 51, *range(82, 87), 90, 91}
KNOWN_TAGS = {*Tag, *DRIBBLE_TAGS, *map(str, range(1201, 1224))} | {
    *["201", "301", "302", "601", "602", "702", "801", "802", "901", "1001"],
    *["1101", "1102", "1301", "1302", "1501", "1802", "1901", "2001"],
}
