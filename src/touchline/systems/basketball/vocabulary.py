"""Basketball's vocabulary. A point is x + iy in feet, from a corner of the court."""

from enum import IntEnum

FRAME_RATE = 5  # stored frames a second
COURT = 94 + 50j
HOOP = 88.75 + 25j  # which the offence attacks, once stored
TEAM_SIZE = 5
PLAYERS = 2 * TEAM_SIZE
# A frame has a slot for the ball, then one for each attacker, then one for each defender.
SLOTS = 1 + PLAYERS
BALL = 0
OFFENCE = slice(1, 1 + TEAM_SIZE)
DEFENCE = slice(1 + TEAM_SIZE, SLOTS)


class Terminal(IntEnum):
    """How a possession ends. The ids are stored."""

    NULL = 0
    FIELD_GOAL_ATTEMPT = 1
    SHOOTING_FOUL = 2
    NON_SHOOTING_FOUL = 3
    TURNOVER = 4
