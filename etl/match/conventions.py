"""Rules that give the same thing on the pitch the same plays, whichever feed recorded it."""

import numpy as np

from touchline.core.arrays import Integers, Mask, following, is_any, latest, preceding, soonest
from touchline.core.vocabulary import PASSES, SHOTS, Ending, Restart, Type
from touchline.etl.match.duels import put_reactions_last
from touchline.etl.match.plays import (
    FAIR_PLAY,
    IN_CONTROL,
    ON_THE_BALL,
    ON_THE_BALL_ACTIONS,
    Plays,
    implied_before,
    insert_before,
    pass_type,
)

FLIGHT_SECONDS = 3  # the longest that one kick keeps the ball moving, off whomever it hits
_STOPS = (Type.SHOT_BLOCKED, Type.INTERCEPTION, Type.CLEARANCE)


def apply_conventions(
    plays: Plays, is_deflection: Mask | None = None, linked: Integers | None = None
) -> Plays:
    """`plays`, which are in order of time, with duels in order and without false credit.

    `is_deflection` marks the events at which the ball only hit a player. `linked` is as in
    `put_reactions_last`.
    """
    plays = put_reactions_last(plays, linked)
    plays = plays.compress(~_stopped_nothing(plays) & ~_is_carry_onto_own_head(plays))
    if is_deflection is not None:
        plays = _complete_deflected_passes(plays, is_deflection[plays["event_seq"]])
    plays["is_successful"] &= ~_is_lost_interception(plays)
    return plays


def infer_recoveries(plays: Plays) -> Plays:
    """Add a recovery where a side simply plays a ball that the other side had last.

    This is for a feed that, like Wyscout, records a recovery only if it took a duel.
    """
    before = preceding(plays)
    is_control = is_any(plays["type_id"], *IN_CONTROL, FAIR_PLAY)
    last_control = plays.take(preceding(latest(is_control)))
    has_just_won_it = (before["player"] == plays["player"]) & is_any(
        before["type_id"], Type.INTERCEPTION, Type.AERIAL_DUEL
    )
    is_recovery = (
        is_any(plays["type_id"], *ON_THE_BALL_ACTIONS)
        & (plays["restart_id"] == Restart.OPEN_PLAY)
        & (last_control["is_home"] != plays["is_home"])
        & (last_control["period"] == plays["period"])
        & (last_control["ending_id"] == Ending.PLAY_ON)  # a kick-off has no mark of its own
        & (last_control["type_id"] != FAIR_PLAY)
        & (before["ending_id"] == Ending.PLAY_ON)
        & ~has_just_won_it
        & ~plays["is_header"]
    )
    return insert_before(plays, implied_before(plays, is_recovery, Type.BALL_RECOVERY))


def _stopped_nothing(plays: Plays) -> Mask:
    """The blocks and their like that removed no danger.

    Either the player got in the way of his own side's shot, or the ball went in off him.
    """
    before, after = preceding(plays), following(plays)
    is_teammates = before["is_home"] == plays["is_home"]
    follows_shot = is_any(before["type_id"], *SHOTS) & _is_one_flight(before, plays)
    went_in = follows_shot & (before["ending_id"] == Ending.GOAL)
    is_own_goal = (after["ending_id"] == Ending.OWN_GOAL) & (after["player"] == plays["player"])
    is_own_goal &= _is_one_flight(plays, after)
    return is_any(plays["type_id"], *_STOPS) & (follows_shot & is_teammates | went_in | is_own_goal)


def _is_carry_onto_own_head(plays: Plays) -> Mask:
    """The carries that end in the same player's header. It was the ball that moved, in the air."""
    after = following(plays)
    is_carry = plays["type_id"] == Type.BALL_CARRY
    return is_carry & after["is_header"] & (after["player"] == plays["player"])


def _complete_deflected_passes(plays: Plays, is_deflection: Mask) -> Plays:
    """A pass that hits an opponent and goes on to a teammate is complete, and ends with him.

    The opponent's touch is dropped, since he did nothing.
    """
    touch = following(plays)
    receiver = following(touch)
    is_deflected = (
        is_any(plays["type_id"], *PASSES)
        & following(is_deflection)
        & (touch["is_home"] != plays["is_home"])
        & (touch["ending_id"] == Ending.PLAY_ON)
        & (receiver["is_home"] == plays["is_home"])
        & (receiver["player"] != plays["player"])
        & is_any(receiver["type_id"], *ON_THE_BALL_ACTIONS, Type.BALL_TOUCH, ON_THE_BALL)
        & (receiver["restart_id"] == Restart.OPEN_PLAY)
        & _is_one_flight(touch, receiver)
    )
    plays["is_successful"][is_deflected] = True
    plays["end_x"][is_deflected] = receiver["x"][is_deflected]
    plays["end_y"][is_deflected] = receiver["y"][is_deflected]
    measured_again = pass_type(plays, is_cross=plays["type_id"] == Type.CROSS)
    plays["type_id"][is_deflected] = measured_again[is_deflected]
    return np.delete(plays, np.flatnonzero(is_deflected) + 1)


def _is_lost_interception(plays: Plays) -> Mask:
    """The interceptions after which the opponents are the next to have the ball."""
    next_control = plays.take(soonest(is_any(plays["type_id"], *IN_CONTROL, FAIR_PLAY)))
    return (
        (plays["type_id"] == Type.INTERCEPTION)
        & is_any(next_control["type_id"], *IN_CONTROL)
        & (next_control["is_home"] != plays["is_home"])
        & (next_control["period"] == plays["period"])
    )


def _is_one_flight(first: Plays, second: Plays) -> Mask:
    seconds = np.abs(second["clock_seconds"] - first["clock_seconds"])
    return (first["period"] == second["period"]) & (seconds <= FLIGHT_SECONDS)
