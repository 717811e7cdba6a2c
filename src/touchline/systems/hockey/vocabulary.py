"""Ice hockey's vocabulary. The ids are stored, so add to the end only."""

from enum import IntEnum

PERIOD_SECONDS, OVERTIME_SECONDS = 1200, 300
GOAL_LINE, BLUE_LINE = 89, 25  # feet from centre ice


class HockeyAction(IntEnum):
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


# Done to the team that has the puck.
DEFENDING = HockeyAction.BLOCK, HockeyAction.CHECK, HockeyAction.SHOT_AGAINST
