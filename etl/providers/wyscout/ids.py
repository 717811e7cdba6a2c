"""The Wyscout event types, sub-types and tags that we read."""

from enum import IntEnum, StrEnum

from touchline.core.positions import DetailedPosition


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
    LATE_CARD = 22
    OUT_OF_PLAY_FOUL = 23
    PROTEST = 24
    SIMULATION = 25
    TIME_WASTING = 26
    VIOLENT_FOUL = 27
    CORNER = 30
    FREE_KICK = 31
    FREE_KICK_CROSS = 32
    FREE_KICK_SHOT = 33
    GOAL_KICK = 34
    PENALTY = 35
    THROW_IN = 36
    LEAVING_LINE = 40
    BALL_OUT = 50
    ACCELERATION = 70
    CLEARANCE = 71
    TOUCH = 72
    CROSS = 80
    HAND_PASS = 81
    HEAD_PASS = 82
    SIMPLE_PASS = 85
    SAVE_ATTEMPT = 91
    SHOT = 100


class Tag(StrEnum):
    """A tag's id, as text, since tags are stored as the keys of an event's qualifiers."""

    GOAL = "101"
    OWN_GOAL = "102"
    ASSIST = "301"
    KEY_PASS = "302"
    LEFT_FOOT = "401"
    RIGHT_FOOT = "402"
    HEAD_OR_BODY = "403"
    DRIBBLE = "501"
    LOST = "701"
    NEUTRAL = "702"
    WON = "703"
    THROUGH_BALL = "901"
    FAIR_PLAY = "1001"
    MISSED_BALL = "1302"
    INTERCEPTION = "1401"
    SLIDING_TACKLE = "1601"
    RED_CARD = "1701"
    YELLOW_CARD = "1702"
    SECOND_YELLOW = "1703"
    ACCURATE = "1801"
    COUNTER_ATTACK = "1901"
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
# Where a shot was heading, as version 3 spells it: in the goal (g), out (o) or on the post (p), and
# then left, right, bottom, top or centre. Version 2 has a tag for each, from 1201.
_ZONE_CODES = "gb gbr gc gl glb gr gt gtl gtr obr ol olb or ot otl otr pbr pl plb pr pt ptl ptr"
GOAL_ZONES = {str(tag): code for tag, code in enumerate(_ZONE_CODES.split(), 1201)}
KNOWN_SUB_TYPES = {*SubType, 51, 83, 84, 86, 90}
KNOWN_TAGS = {*Tag, *DRIBBLE_TAGS, *GOAL_ZONES} | {
    *["201", "601", "602", "801", "802"],
    *["1101", "1102", "1301", "1501", "1802", "2001"],
}
PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4, "P": 5}
# Version 3 says where a player stood. A number at the end, as in RCB3, counts his line.
_POSITION_CODES = {
    "GK": "GK",
    "CD": "CB LCB RCB",
    "LB": "LB",
    "RB": "RB",
    "LWB": "LWB",
    "RWB": "RWB",
    "DM": "DMF LDMF RDMF",
    "CM": "LCMF RCMF",
    "AM": "AMF",
    "LW": "LW LAMF LWF",
    "RW": "RW RAMF RWF",
    "ST": "CF SS",
}
POSITIONS = {
    code: DetailedPosition(ours)
    for ours, codes in _POSITION_CODES.items()
    for code in codes.split()
}
