"""The impact functions: what one involvement earns the player who made it."""

from typing import NamedTuple

from touchline.core.vocabulary import PASSES, SHOTS, Result, Type


class Impact(NamedTuple):
    """Weights on four values, all in the view of the player's team.

    They are Q(s, a), R(s') + V(s'), V(s), and the swing: what hangs on who has the ball there.
    A chain's state holds the involvement's type, so it has one action and its V(s) is that Q.
    """

    q_weight: float = 0
    next_weight: float = 0
    state_weight: float = 0
    swing_weight: float = 0

    def times(self, share: float) -> "Impact":
        return Impact(*(share * weight for weight in self))


def expected(type: Type, result: Result) -> Impact:
    return Impact(q_weight=1)


def above_expected(type: Type, result: Result) -> Impact:
    return Impact(q_weight=-1, next_weight=1)


# Half for the attempt and half for how it turned out, less a quarter of what he was handed.
# All of Q would count touches; all of the outcome, less all of V(s), would be mostly luck.
_ON_THE_BALL = Impact(q_weight=0.5, next_weight=0.5, state_weight=-0.25)
_RECEIVERS_SHARE = 1 / 3
# Finishing is mostly chance. A fifth of it foretells results better than none, and is as steady.
_FINISHING = 0.2
# Those who made the chance have been paid for most of it.
_SHOT = Impact(q_weight=1 - _FINISHING, next_weight=_FINISHING, state_weight=-0.75)
_PENALTY = Impact(q_weight=-_FINISHING, next_weight=_FINISHING)
# The danger removed and the attack begun, from a ball that could have gone either way.
_BALL_WON, _DUEL_LOST = Impact(swing_weight=0.5), Impact(swing_weight=-0.125)
_FOUL = Impact(next_weight=0.5, state_weight=-0.5)


def contribution(type: Type, result: Result) -> Impact:
    """A reception shares the values of its pass, and being fouled those of the foul."""
    if type in SHOTS:
        return _PENALTY if result == Result.PENALTY else _SHOT
    if type == Type.BALL_RECEIVED:
        return _ON_THE_BALL.times(_RECEIVERS_SHARE)
    if type in PASSES and result == Result.SUCCEEDED:
        return _ON_THE_BALL.times(1 - _RECEIVERS_SHARE)
    if type in (Type.TACKLE, Type.AERIAL_DUEL):
        return _BALL_WON if result == Result.SUCCEEDED else _DUEL_LOST
    if type in (Type.INTERCEPTION, Type.CLEARANCE, Type.SHOT_BLOCKED, Type.BALL_RECOVERY):
        return _BALL_WON
    return _FOUL if type in (Type.FOUL_COMMITTED, Type.FOULED) else _ON_THE_BALL
