"""The impact functions: what one involvement earns the player who made it."""

from typing import NamedTuple

from touchline.core.vocabulary import PASSES, SHOTS, Result, Type


class Impact(NamedTuple):
    """Weights on four values, in goals, that are all in the view of the player's team.

    An involvement that takes action a from state s to state s' earns

        q_weight x Q(s, a) + next_weight x (R(s') + V(s'))
            + state_weight x V(s) + swing_weight x swing(s).

    The swing is what hangs on who has the ball there. A chain's state holds the involvement's
    type, so it has only one action, and its V(s) equals Q(s, a).
    """

    q_weight: float = 0
    next_weight: float = 0
    state_weight: float = 0
    swing_weight: float = 0

    def times(self, share: float) -> "Impact":
        """The same impact with every weight multiplied by `share`."""
        return Impact(*(share * weight for weight in self))


def expected(type: Type, result: Result) -> Impact:
    """Q(s, a): what such an action is usually worth there. It gives `i11` and `i21`."""
    return Impact(q_weight=1)


def above_expected(type: Type, result: Result) -> Impact:
    """R(s') + V(s') - Q(s, a): how much better it went than usual. It gives `i12` and `i22`."""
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
_BALL_WON = Impact(swing_weight=0.5)
_BALL_STOPPED = _BALL_WON.times(0.5)  # the danger removed, but no attack begun
_DUEL_LOST = Impact(swing_weight=-0.125)
_FOUL = Impact(next_weight=0.5, state_weight=-0.5)


def contribution(type: Type, result: Result) -> Impact:
    """The impact behind `rating`, which weighs each type of involvement in its own way.

    A reception is valued on the same step as its pass, and the two players split what it earns.
    Being fouled is valued on the same step as the foul, from the other team's view.
    """
    if type in SHOTS:
        return _PENALTY if result == Result.PENALTY else _SHOT
    if type == Type.BALL_RECEIVED:
        return _ON_THE_BALL.times(_RECEIVERS_SHARE)
    if type in PASSES and result == Result.SUCCEEDED:
        return _ON_THE_BALL.times(1 - _RECEIVERS_SHARE)
    if type in (Type.TACKLE, Type.AERIAL_DUEL):
        return _BALL_WON if result == Result.SUCCEEDED else _DUEL_LOST
    if type == Type.INTERCEPTION:
        return _BALL_WON if result == Result.SUCCEEDED else _BALL_STOPPED
    if type in (Type.CLEARANCE, Type.SHOT_BLOCKED, Type.BALL_RECOVERY):
        return _BALL_WON
    if type in (Type.FOUL_COMMITTED, Type.FOULED):
        return _FOUL
    return _ON_THE_BALL
