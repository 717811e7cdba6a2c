"""The numbers under which we store kloppy's kinds of event. They never change."""

from enum import IntEnum


class EventType(IntEnum):
    """kloppy's own, by their names there. The last two hold what it keeps apart from its events."""

    GENERIC = 0
    PASS = 1
    SHOT = 2
    TAKE_ON = 3
    CARRY = 4
    CLEARANCE = 5
    INTERCEPTION = 6
    DUEL = 7
    SUBSTITUTION = 8
    CARD = 9
    PLAYER_ON = 10
    PLAYER_OFF = 11
    RECOVERY = 12
    MISCONTROL = 13
    BALL_OUT = 14
    FOUL_COMMITTED = 15
    GOALKEEPER = 16
    PRESSURE = 17
    FORMATION_CHANGE = 18
    LINE_UP = 100
    PERIOD_END = 101
