"""Plays: what an interpreter makes of events, in one vocabulary and one frame.

The frame is Opta's: 0 to 100 on both axes, the acting team attacks x = 100, and y = 100 is on
its left.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.core.arrays import Floats, Integers, Mask, following, is_any, preceding
from touchline.core.vocabulary import METRES_PER_X, METRES_PER_Y, SHOTS, Restart, Type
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
    ]
)

# Besides the 20 types, a play can be one of these, which inform the rest and are then dropped.
NO_PLAY = 0
ON_THE_BALL = -1  # shows who had the ball, and where
KEEPER_CONTROL = -2

LONG_PASS_METRES = 32
CARRY_METRES = 7.5


def blank_plays(events: EventColumns, sheet: MatchSheet) -> Plays:
    """One play for each event, with what every provider gives alike."""
    plays = np.zeros(len(events), PLAY)
    plays["event_seq"] = np.arange(len(events))
    plays["player"] = events.player
    plays["period"] = events.period
    plays["clock_seconds"] = events.clock
    plays["is_home"] = events.team == sheet.home.team_id
    plays["is_successful"] = True
    return plays


def in_play(plays: Plays, events: EventColumns, sheet: MatchSheet) -> Mask:
    """Which events are plays: those with a type, in a period of play."""
    is_play: Mask = (plays["type_id"] != NO_PLAY) & is_any(events.period, *PERIOD_STARTS)
    is_stranger = is_play & ~plays["is_home"] & (events.team != sheet.away.team_id)
    events.refuse(is_stranger, "its team is neither the home nor the away team")
    return is_play


def choose(cases: list[tuple[Mask, Any]]) -> Integers:
    """For each row the value of the first case that holds, or 0."""
    return np.select([case for case, _ in cases], [value for _, value in cases], 0)


def metres(x: Floats, y: Floats, to_x: Floats, to_y: Floats) -> Floats:
    return np.hypot((to_x - x) * METRES_PER_X, (to_y - y) * METRES_PER_Y)


def length(plays: Plays) -> Floats:
    return metres(plays["x"], plays["y"], plays["end_x"], plays["end_y"])


def start_of(others: Plays, seen_from: Plays) -> tuple[Floats, Floats]:
    """The x and y where each of `others` starts, in the frame of the play in the same row."""
    is_teammate = others["is_home"] == seen_from["is_home"]
    x, y = (np.where(is_teammate, others[axis], 100 - others[axis]) for axis in "xy")
    return x, y


def pass_type(plays: Plays, is_cross: Mask) -> Integers:
    """Restarts first, then crosses, then long passes. Length is measured, never a feed's label."""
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
    """What these plays' players must have done on the same spot, just before."""
    extra = plays[where]
    extra["type_id"] = type_id
    extra["is_successful"] = extra["is_inferred"] = True
    extra["end_x"] = extra["end_y"] = np.nan
    extra["restart_id"] = extra["ending_id"] = 0
    return extra


def insert_before(plays: Plays, *extras: tuple[Integers, Plays]) -> Plays:
    """Each extra goes before the play at its index; extras at one index keep the given order."""
    places = np.concatenate([*(before for before, _ in extras), np.arange(len(plays))])
    # As raw bytes, since NumPy copies records field by field.
    raw = [part.view(f"V{PLAY.itemsize}") for part in (*(extra for _, extra in extras), plays)]
    return np.concatenate(raw).take(places.argsort(kind="stable")).view(PLAY)


def put_answers_last(plays: Plays, linked: Integers | None = None) -> Plays:
    """Feeds list the two halves of a duel in either order, and a block even before its shot.

    `linked` gives each play's other half, or -1, where the feed says. Otherwise it is a neighbour.
    """
    index = np.arange(len(plays))
    is_early = _answers(plays, following(plays)) & ~_answers(plays, preceding(plays))
    cause = np.where(is_early, index + 1, -1)
    if linked is not None:
        is_answer = (linked >= 0) & _could_answer(plays, plays.take(linked))
        cause = np.where(linked >= 0, np.where(is_answer, linked, -1), cause)
    return plays.take(np.where(cause > index, cause + 0.5, index).argsort(kind="stable"))


def _could_answer(answer: Plays, cause: Plays) -> Mask:
    answer_type, cause_type = answer["type_id"], cause["type_id"]
    fits: Mask = (
        (answer_type == Type.TACKLE) & is_any(cause_type, Type.TAKE_ON, ON_THE_BALL)
        | (answer_type == Type.FOUL_COMMITTED) & (cause_type == Type.FOULED)
        | (answer_type == Type.SHOT_BLOCKED) & is_any(cause_type, *SHOTS)
        # The winner goes last, so that the next play follows from him.
        | (answer_type == Type.AERIAL_DUEL)
        & (cause_type == Type.AERIAL_DUEL)
        & answer["is_successful"]
        & ~cause["is_successful"]
    )
    return fits & (answer["is_home"] != cause["is_home"]) & (answer["period"] == cause["period"])


def _answers(answer: Plays, cause: Plays) -> Mask:
    is_same_spot = metres(answer["x"], answer["y"], 100 - cause["x"], 100 - cause["y"]) < 5
    is_same_time = np.abs(answer["clock_seconds"] - cause["clock_seconds"]) <= 2
    is_block = answer["type_id"] == Type.SHOT_BLOCKED
    return _could_answer(answer, cause) & is_same_time & (is_same_spot | is_block)
