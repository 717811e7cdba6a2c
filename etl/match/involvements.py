"""From plays to involvements: the steps that are the same for every provider."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.core.arrays import Integers, Mask, following, is_any, preceding, soonest
from touchline.core.vocabulary import PASSES, PASSIVE, SHOTS, Ending, Possession, Restart, Type
from touchline.etl.match.columns import NOBODY
from touchline.etl.match.plays import (
    CARRY_METRES,
    FAIR_PLAY,
    IN_CONTROL,
    KEEPER_CONTROL,
    LOOSE_BALL,
    ON_THE_BALL_ACTIONS,
    STOPPAGE_SECONDS,
    Plays,
    choose,
    implied,
    insert_before,
    metres,
    mirror,
    start_of,
)

# The columns of store.involvements, with `player` and `receiver` still as indexes into the match's
# player ids.
Involvements = dict[str, NDArray[Any]]

_CHALLENGES = (Type.TACKLE, Type.FOUL_COMMITTED)
_FOR_A_LOOSE_BALL = (Type.AERIAL_DUEL, Type.BALL_RECOVERY)
# If one of these comes off, the player may run on with the ball.
_BEFORE_A_RUN = (
    Type.BALL_RECOVERY,
    Type.BALL_TOUCH,
    Type.INTERCEPTION,
    Type.TACKLE,
    Type.TAKE_ON,
)
_PLAYS_TO_RECEIVER = 3  # both halves of a duel can come between a pass and its receiver


def infer_receptions_and_carries(plays: Plays) -> Plays:
    """`plays`, which are in order of time, with the receptions and carries that they imply.

    A completed pass is received where it ended. If the receiver, or a player who has won or touched
    the ball, next acts more than CARRY_METRES away, he carried it there. A header is the exception:
    the ball flew to him, so he received it where he headed it.
    """
    # A beaten defender never touches the ball, so look past him.
    is_beaten = (plays["type_id"] == Type.TACKLE) & ~plays["is_successful"]
    after = plays.take(following(soonest(~is_beaten)))
    type_id, next_type = plays["type_id"], after["type_id"]
    is_teammate_next = after["is_home"] == plays["is_home"]
    play_goes_on = (
        (after["event_seq"] != plays["event_seq"])
        & (after["period"] == plays["period"])
        & (after["clock_seconds"] - plays["clock_seconds"] <= STOPPAGE_SECONDS)
        & (after["restart_id"] == Restart.OPEN_PLAY)
        & (plays["ending_id"] == Ending.PLAY_ON)
        & ~is_any(next_type, KEEPER_CONTROL, LOOSE_BALL, FAIR_PLAY, *_FOR_A_LOOSE_BALL)
    )
    came_off = plays["is_successful"] & play_goes_on
    is_completed_pass = is_any(type_id, *PASSES) & came_off
    is_received = is_completed_pass & (is_teammate_next | is_any(next_type, *_CHALLENGES))
    runs_on = is_any(type_id, *_BEFORE_A_RUN) & came_off & (after["player"] == plays["player"])
    is_headed_on = is_teammate_next & after["is_header"]

    # A pass without an end is taken to have ended where play went on.
    has_end = ~np.isnan(plays["end_x"] + plays["end_y"]) & ~is_headed_on
    next_x, next_y = start_of(after, seen_from=plays)
    x = np.where(runs_on, plays["x"], np.where(has_end, plays["end_x"], next_x))
    y = np.where(runs_on, plays["y"], np.where(has_end, plays["end_y"], next_y))

    receptions = implied(plays, is_received, Type.BALL_RECEIVED)
    is_receiver_known = is_teammate_next & (after["player"] != plays["player"])
    receptions["player"] = np.where(is_receiver_known, after["player"], NOBODY)[is_received]
    receptions["x"], receptions["y"] = x[is_received], y[is_received]

    is_carried = (is_received | runs_on) & is_teammate_next & ~is_headed_on
    is_carried &= metres(x, y, next_x, next_y) > CARRY_METRES
    carries = implied(after, is_carried, Type.BALL_CARRY)
    carries["end_x"], carries["end_y"] = next_x[is_carried], next_y[is_carried]
    carries["x"], carries["y"] = x[is_carried], y[is_carried]

    return insert_before(
        plays,
        (np.flatnonzero(is_received) + 1, receptions),
        (np.flatnonzero(is_carried) + 1, carries),
    )


def to_involvements(plays: Plays) -> Involvements:
    """The plays that have one of the 20 types, with the context that the models need.

    That is how each ended, the home side's lead in goals before it, who had the ball, where the
    ball was, and who received a pass. Coordinates stay in the acting team's frame, clipped to 0
    to 100.
    """
    pick_ups = np.cumsum(plays["type_id"] == KEEPER_CONTROL)
    fair_plays = np.cumsum(plays["type_id"] == FAIR_PLAY)
    kept = np.flatnonzero(plays["type_id"] > 0)
    while True:
        rows = plays.take(kept)
        ending = _endings(rows, pick_ups[kept], fair_plays[kept])
        # A passive play is no action in the Markov game, so it cannot have an ending. Dropping it
        # gives the ending to the play before.
        is_passive_ending = is_any(rows["type_id"], *PASSIVE) & (ending != Ending.PLAY_ON)
        if not is_passive_ending.any():
            break
        kept = kept[~is_passive_ending]

    columns = {name: rows[name] for name in rows.dtype.names or ()}
    for name in ("x", "y", "end_x", "end_y"):
        columns[name] = columns[name].clip(0, 100)
    columns["ending_id"] = ending
    columns["receiver"] = _receivers(plays)[kept]
    home_goals = goals_for_home(columns)
    columns["home_lead"] = np.cumsum(home_goals) - home_goals
    return columns | _ball_before(columns)


def goals_for_home(involvements: Involvements) -> Integers:
    """For each involvement, +1 if it gave the home side a goal, -1 if the away side, or 0."""
    ending = involvements["ending_id"]
    scored = (ending == Ending.GOAL).astype(int) - (ending == Ending.OWN_GOAL)
    return np.where(involvements["is_home"], scored, -scored)


def _receivers(plays: Plays) -> Integers:
    """For each completed pass, the teammate who is next on the ball. For other plays, NOBODY."""
    receivers = np.full(len(plays), NOBODY)
    is_open = is_any(plays["type_id"], *PASSES) & plays["is_successful"]
    later = plays[["player", "is_home", "period", "restart_id", "type_id"]]
    for _ in range(_PLAYS_TO_RECEIVER):
        later = following(later)
        is_teammate = later["is_home"] == plays["is_home"]
        is_open &= (later["period"] == plays["period"]) & (later["restart_id"] == Restart.OPEN_PLAY)
        is_open &= is_teammate | ~is_any(later["type_id"], *IN_CONTROL)
        is_open &= later["player"] != plays["player"]
        is_found = is_open & is_teammate & (later["player"] != NOBODY)
        receivers[is_found] = later["player"][is_found]
        is_open &= ~is_found
    return receivers


def _endings(rows: Plays, pick_ups: Integers, fair_plays: Integers) -> Integers:
    """Each row's Ending. The other two count the keepers' pick-ups and fair-play balls so far."""
    next_restart = following(rows["restart_id"])
    is_last = np.arange(len(rows)) == len(rows) - 1
    return choose(
        [
            (rows["ending_id"] != Ending.PLAY_ON, rows["ending_id"]),
            (is_last | (following(rows["period"]) != rows["period"]), Ending.PERIOD_END),
            (next_restart == Restart.GOAL_KICK, Ending.GOAL_KICK),
            (following(pick_ups) > pick_ups, Ending.KEEPER_CONTROL),
            (next_restart == Restart.THROW_IN, Ending.BALL_OUT),
            (following(fair_plays) > fair_plays, Ending.BALL_OUT),
        ]
    )


def _ball_before(rows: Involvements) -> Involvements:
    """Who had the ball, and where, in the state that each involvement starts from.

    The columns are holder_id, ball_x and ball_y, all as the acting team sees them. This follows
    section 4.3 of the thesis.
    """
    type_id = rows["type_id"]
    index = np.arange(len(type_id))
    # Being fouled changes nothing, so look past it.
    before = (index - 1 - (preceding(type_id) == Type.FOULED)).clip(0)
    last_type = type_id[before]
    last_succeeded = rows["is_successful"][before]
    follows_on: Mask = (index > before) & (rows["ending_id"][before] == Ending.PLAY_ON)
    is_teammate = rows["is_home"][before] == rows["is_home"]

    was_received = follows_on & (last_type == Type.BALL_RECEIVED)
    keeps_ball = is_any(last_type, Type.BALL_CARRY, Type.BALL_RECOVERY, Type.TAKE_ON)
    was_held = was_received | (follows_on & last_succeeded & keeps_ball)
    was_lost = follows_on & ~last_succeeded & is_any(last_type, *PASSES, *SHOTS)
    possession = choose(
        [
            (is_any(type_id, *ON_THE_BALL_ACTIONS, *PASSIVE), Possession.OWN),
            (is_any(type_id, *_FOR_A_LOOSE_BALL), Possession.NONE),
            (was_held, np.where(is_teammate, Possession.OWN, Possession.OPPONENT)),
            (is_any(type_id, *_CHALLENGES) & ~was_lost, Possession.OPPONENT),
        ]
    )

    # After a completed pass the ball is where the pass ended, not where the next play starts.
    is_at_reception = was_received & (rows["restart_id"] == Restart.OPEN_PLAY)
    columns: Involvements = {"holder_id": possession}
    for axis in ("x", "y"):
        received_at = rows[axis][before]
        received_at = np.where(is_teammate, received_at, mirror(received_at))
        columns[f"ball_{axis}"] = np.where(is_at_reception, received_at, rows[axis])
    return columns
