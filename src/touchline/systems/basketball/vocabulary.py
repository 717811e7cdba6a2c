"""Basketball's vocabulary. A point is x + iy in feet, from a corner of the court."""

from enum import IntEnum

RATE = 5  # stored frames a second
COURT = 94 + 50j
HOOP = 88.75 + 25j  # which the offence attacks, once stored
# A frame has the ball, the offence and the defence.
BALL, OFFENCE, DEFENCE = 0, slice(1, 6), slice(6, 11)


class Terminal(IntEnum):
    """How a possession ends. The ids are stored."""

    NULL = 0
    FIELD_GOAL_ATTEMPT = 1
    SHOOTING_FOUL = 2
    NON_SHOOTING_FOUL = 3
    TURNOVER = 4
