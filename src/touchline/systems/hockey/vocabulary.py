"""Ice hockey's vocabulary. The ids are stored, so add to the end only."""

from enum import IntEnum

REGULATION_PERIODS = 3
PERIOD_SECONDS = 1200
REGULATION_SECONDS = REGULATION_PERIODS * PERIOD_SECONDS
OVERTIME_SECONDS = 300
# In feet from centre ice.
GOAL_LINE = 89
BLUE_LINE = 25


class HockeyAction(IntEnum):
    """What a player did at an event."""

    # The paper's thirteen.
    BLOCK = 1
    CARRY = 2
    CHECK = 3
    DUMP_IN = 4
    DUMP_OUT = 5
    GOAL = 6
    LOOSE_PUCK_RECOVERY = 7
    OFFSIDE = 8
    PASS = 9
    PUCK_PROTECTION = 10
    RECEPTION = 11
    SHOT = 12
    SHOT_AGAINST = 13
    # What the NHL records besides.
    FACEOFF = 14
    GIVEAWAY = 15
    TAKEAWAY = 16
    PENALTY = 17
    MISS = 18
    BLOCKED_SHOT = 19
    STOPPAGE = 20


# The actions of the team without the puck.
DEFENDING = HockeyAction.BLOCK, HockeyAction.CHECK, HockeyAction.SHOT_AGAINST
