"""The words that feeds, models and tables share. The numbers are stored, so they never change."""

from enum import IntEnum, IntFlag, StrEnum


class Type(IntEnum):
    """What a player did: the 20 event types of the thesis's Table 4.2."""

    PASS = 1
    LONG_PASS = 2
    CROSS = 3
    FREE_KICK_PASS = 4
    CORNER = 5
    THROW_IN = 6
    TAKE_ON = 7
    BALL_CARRY = 8
    BALL_TOUCH = 9
    AERIAL_DUEL = 10
    BALL_RECEIVED = 11
    BALL_RECOVERY = 12
    SHOT = 13
    HEADED_SHOT = 14
    SHOT_BLOCKED = 15
    TACKLE = 16
    INTERCEPTION = 17
    CLEARANCE = 18
    FOUL_COMMITTED = 19
    FOULED = 20


TYPE_NAMES = [type.name.lower() for type in Type]
PASSES = (Type.PASS, Type.LONG_PASS, Type.CROSS, Type.FREE_KICK_PASS, Type.CORNER, Type.THROW_IN)
SHOTS = (Type.SHOT, Type.HEADED_SHOT)
# These happen to a player. They are states of the chain, but not actions of the game.
PASSIVE = (Type.BALL_RECEIVED, Type.FOULED)


class Restart(IntEnum):
    """How an involvement put a dead ball back in play."""

    OPEN_PLAY = 0
    THROW_IN = 1
    CORNER = 2
    GOAL_KICK = 3
    FREE_KICK = 4
    KICK_OFF = 5
    PENALTY = 6


class Ending(IntEnum):
    """What came between an involvement and the next one."""

    PLAY_ON = 0
    GOAL = 1
    OWN_GOAL = 2
    PERIOD_END = 3
    KEEPER_CONTROL = 4
    GOAL_KICK = 5
    BALL_OUT = 6


class Possession(IntEnum):
    """Who had the ball just before an involvement, as the acting team sees it."""

    NONE = 0
    OWN = 1
    OPPONENT = 2


class Result(IntEnum):
    """How an involvement went, as far as an impact may ask."""

    FAILED = 0
    SUCCEEDED = 1
    PENALTY = 2  # scored or not


class ShotOutcome(IntEnum):
    """What became of a shot."""

    UNKNOWN = 0
    GOAL = 1
    SAVED = 2
    BLOCKED = 3
    POST = 4
    OFF_TARGET = 5


class KeeperAction(IntEnum):
    """What a goalkeeper did that no outfield player may. These are not among the thesis's types."""

    SAVE = 1
    CLAIM = 2
    PUNCH = 3
    SWEEP = 4
    LEAVES_LINE = 5  # a claim, a punch or a sweep, in a feed that does not say which


class Trait(IntFlag):
    """What else is known of an involvement, beside its type. An involvement may have several."""

    IN_BOX = 1 << 0  # the opponents' penalty area
    ENDS_IN_BOX = 1 << 1
    # Of a pass, and of the shot that it set up.
    THROUGH_BALL = 1 << 2
    CUT_BACK = 1 << 3
    # Of a shot.
    JUDGED = 1 << 4  # its feed says which shots are big chances
    BIG_CHANCE = 1 << 5
    FAST_BREAK = 1 << 6
    FROM_CORNER = 1 << 7
    FROM_FREE_KICK = 1 << 8
    VOLLEY = 1 << 9
    FIRST_TIME = 1 << 10
    ONE_ON_ONE = 1 << 11  # only the keeper to beat, or not even him
    MEANT_ASSIST = 1 << 12  # the passer meant to set it up
    OWN_WORK = 1 << 13  # the shooter made the chance himself
    # Of defending.
    BALL_WON = 1 << 14  # a tackle after which his side had the ball
    BLOCKED_PASS = 1 << 15  # an interception that only got in the ball's way
    MISSED_LUNGE = 1 << 16  # a failed tackle on a man who was not dribbling past
    WITH_HANDS = 1 << 17  # a keeper's punch or throw


class Recorded(IntFlag):
    """What a match's feed tells. A statistic that needs something else is unknown, and not 0."""

    DETAILS = 1 << 0  # traits, assists and who was on the pitch, which older releases did not keep
    SHOT_OUTCOMES = 1 << 1
    GOAL_MOUTH = 1 << 2
    BIG_CHANCES = 1 << 3
    THROUGH_BALLS = 1 << 4
    CROSSES = 1 << 5
    CARRIES = 1 << 6
    MISCONTROLS = 1 << 7
    TACKLE_OUTCOMES = 1 << 8
    INTERCEPTIONS = 1 << 9
    BLOCKED_PASSES = 1 << 10
    BLOCKED_SHOTS = 1 << 11
    CLEARANCES = 1 << 12
    CLAIMS = 1 << 13
    SWEEPS = 1 << 14


class Position(StrEnum):
    """The thesis's six: goalkeeper, central defender, full back, midfielder, winger, striker."""

    GK = "GK"
    CD = "CD"
    FB = "FB"
    CM = "CM"
    W = "W"
    ST = "ST"


OUTFIELD = [position.value for position in Position if position != Position.GK]


class Role(StrEnum):
    """The line that a squad list or team sheet puts a player in."""

    GOALKEEPER = "goalkeeper"
    DEFENDER = "defender"
    MIDFIELDER = "midfielder"
    FORWARD = "forward"


class Gender(StrEnum):
    """Who plays in a competition."""

    MEN = "men"
    WOMEN = "women"


# Coordinates run from 0 to 100, on a pitch of 105 by 68 m.
METRES_PER_X, METRES_PER_Y = 1.05, 0.68
GOAL_METRES, BAR_METRES = 7.32, 2.44  # between the posts, and under the bar
