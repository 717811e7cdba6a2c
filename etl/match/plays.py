"""Plays: what an interpreter makes of events, in one vocabulary and one frame.

The frame is Opta's: 0 to 100 on both axes, the acting team attacks x = 100, and y = 100 is on
its left. A play's `event_seq` is the index of its event, and its `player` is an index into
`EventColumns.player_ids`.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.core.arrays import Floats, Integers, Mask, is_any
from touchline.core.vocabulary import (
    METRES_PER_X,
    METRES_PER_Y,
    PASSES,
    PASSIVE,
    SHOTS,
    Ending,
    Restart,
    Type,
)
from touchline.etl.feed import PERIOD_STARTS, MatchSheet
from touchline.etl.match.columns import EventColumns

Plays = NDArray[np.void]

PLAY = np.dtype(
    [
        ("event_seq", "i4"),
        ("player", "i4"),
        ("clock_seconds", "f8"),
        ("x", "f8"),
        ("y", "f8"),
        ("end_x", "f8"),
        ("end_y", "f8"),
        ("period", "i2"),
        ("type_id", "i2"),
        ("restart_id", "i2"),
        ("ending_id", "i2"),  # an interpreter sets only goals and own goals
        ("is_home", "?"),
        ("is_successful", "?"),
        ("is_inferred", "?"),
        ("is_header", "?"),
    ]
)

# Besides the 20 types, a play can be one of these, which inform the rest and are then dropped.
NO_PLAY = 0
ON_THE_BALL = -1  # shows who had the ball, and where
KEEPER_CONTROL = -2
LOOSE_BALL = -3  # a duel that nobody won
FAIR_PLAY = -4  # the ball put out for an injury, or given back

ON_THE_BALL_ACTIONS = (*PASSES, *SHOTS, Type.TAKE_ON, Type.BALL_CARRY)
# A team that makes one of these has the ball.
IN_CONTROL = (*ON_THE_BALL_ACTIONS, *PASSIVE, Type.BALL_RECOVERY, ON_THE_BALL, KEEPER_CONTROL)

LONG_PASS_METRES = 32
CARRY_METRES = 7.5  # a shorter move with the ball is no carry
STOPPAGE_SECONDS = 40  # a longer wait between two plays is a stoppage
MIDDLE = 50  # the halfway line in x, and the middle of the pitch in y


def blank_plays(events: EventColumns, sheet: MatchSheet) -> Plays:
    """One successful play for each event, with its time, player and side.

    The interpreter fills in the rest, such as the type and the coordinates.
    """
    plays = np.zeros(len(events), PLAY)
    plays["event_seq"] = np.arange(len(events))
    plays["player"] = events.player
    plays["period"] = events.period
    plays["clock_seconds"] = events.clock
    plays["is_home"] = events.team == sheet.home.team_id
    plays["is_successful"] = True
    return plays


def in_play(plays: Plays, events: EventColumns, sheet: MatchSheet) -> Mask:
    """Which events are plays: those with a type, in a period of play.

    `plays` must still have a row for each event. A play by a third team, or one without a location,
    does not count, and is noted in `events.left_out`.
    """
    is_play: Mask = (plays["type_id"] != NO_PLAY) & is_any(events.period, *PERIOD_STARTS)
    is_third_team = ~plays["is_home"] & (events.team != sheet.away.team_id)
    needs_location = ~is_any(plays["type_id"], KEEPER_CONTROL, LOOSE_BALL, FAIR_PLAY)
    flaws = {
        "by neither the home nor the away team": is_third_team,
        "without a location": needs_location & np.isnan(plays["x"] + plays["y"]),
    }
    for cause, is_flawed in flaws.items():
        events.left_out[cause] = events.where(is_play & is_flawed)
        is_play &= ~is_flawed
    return is_play


def choose(cases: list[tuple[Mask, Any]]) -> Integers:
    """For each row, the value of the first (mask, value) case whose mask holds, or else 0."""
    chosen = np.zeros(len(cases[0][0]), int)
    for mask, value in reversed(cases):  # on one match, np.select's set-up outweighs its work
        np.putmask(chosen, mask, value)
    return chosen


def metres(x: Floats, y: Floats, to_x: Floats, to_y: Floats) -> Floats:
    """The distance in metres between two points, both given on the 0 to 100 scale."""
    return np.hypot((to_x - x) * METRES_PER_X, (to_y - y) * METRES_PER_Y)


def length(plays: Plays) -> Floats:
    """The metres from each play's start to its end, or NaN if it has no end."""
    return metres(plays["x"], plays["y"], plays["end_x"], plays["end_y"])


def mirror(coordinate: Floats) -> Floats:
    """An x or a y measured from the opposite edge of the pitch, as the other team measures it."""
    return 100 - coordinate


def start_of(others: Plays, seen_from: Plays) -> tuple[Floats, Floats]:
    """The x and y where each of `others` starts, in the frame of the play in the same row."""
    is_teammate = others["is_home"] == seen_from["is_home"]
    x = np.where(is_teammate, others["x"], mirror(others["x"]))
    y = np.where(is_teammate, others["y"], mirror(others["y"]))
    return x, y


def pass_type(plays: Plays, is_cross: Mask) -> Integers:
    """The type that each play has if it is a pass. Its restart and coordinates must be set.

    A restart comes first, then a cross, then a long pass. We measure a pass's length ourselves,
    and never use a feed's label.
    """
    restart = plays["restart_id"]
    return choose(
        [
            (restart == Restart.CORNER, Type.CORNER),
            (restart == Restart.THROW_IN, Type.THROW_IN),
            (restart == Restart.FREE_KICK, Type.FREE_KICK_PASS),
            (is_cross, Type.CROSS),
            (length(plays) > LONG_PASS_METRES, Type.LONG_PASS),
            (np.ones(len(plays), bool), Type.PASS),
        ]
    )


def implied(plays: Plays, where: Mask, type_id: int) -> Plays:
    """New plays of this type, one for each play that `where` picks.

    Each has that play's player, moment and starting point. It is successful and has no end.
    """
    extra = plays[where]
    extra["type_id"] = type_id
    extra["is_successful"] = True
    extra["is_inferred"] = True
    extra["is_header"] = False
    extra["end_x"] = extra["end_y"] = np.nan
    extra["restart_id"] = Restart.OPEN_PLAY
    extra["ending_id"] = Ending.PLAY_ON
    return extra


def implied_before(plays: Plays, where: Mask, type_id: int) -> tuple[Integers, Plays]:
    """The `implied` plays, paired for `insert_before` so that each precedes its own play."""
    return np.flatnonzero(where), implied(plays, where, type_id)


def insert_before(plays: Plays, *extras: tuple[Integers, Plays]) -> Plays:
    """`plays` with more plays put in. Each of `extras` is a pair of indexes and new plays.

    A new play goes before the play at its index. Those at one index keep the given order.
    """
    parts = [*extras, (np.arange(len(plays)), plays)]
    indexes = np.concatenate([before for before, _ in parts])
    # As raw bytes, since NumPy copies records field by field.
    raw = np.concatenate([part.view(f"V{PLAY.itemsize}") for _, part in parts])
    return raw.take(indexes.argsort(kind="stable")).view(PLAY)
