"""A coach's sketch: routes and passes, played out against the ghosts."""

from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from touchline.core.arrays import Array
from touchline.core.errors import TouchlineError
from touchline.systems.basketball.models import marking, shots
from touchline.systems.basketball.models.ghosts import Ghosts, Span
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import (
    BALL,
    COURT,
    DEFENCE,
    FRAME_RATE,
    HOOP,
    OFFENCE,
    SLOTS,
)

MAX_BYTES, MAX_SECONDS = 100_000, 24
PASS_SPEED = 35  # feet a second
SETTLING_FRAMES = 2 * FRAME_RATE  # frames before the play, in which the ghosts find their places

Point = tuple[
    Annotated[float, Meta(ge=0, le=COURT.real)], Annotated[float, Meta(ge=0, le=COURT.imag)]
]
Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
Number = Annotated[int, Meta(ge=1, le=5)]


class Player(Struct, forbid_unknown_fields=True):
    """An attacker. After `start` seconds he runs his `route` at `speed` feet a second."""

    route: Annotated[list[Point], Meta(min_length=1)]
    start: Seconds = 0
    speed: Annotated[float, Meta(ge=1, le=25)] = 12


class Pass(Struct, forbid_unknown_fields=True):
    """A pass at `at` seconds, from whoever then has the ball to the player numbered `to`."""

    at: Seconds
    to: Number


class Sketch(Struct, forbid_unknown_fields=True):
    """A play as its JSON has it. Players are numbered from 1, and `ball` is who starts with it."""

    players: Annotated[list[Player], Meta(min_length=5, max_length=5)]
    ball: Number = 1
    passes: list[Pass] = []
    shot_clock: Seconds | None = None


def read_sketch(data: bytes) -> Sketch:
    """Parse and check a sketch's JSON. A fault raises an error that says where it is."""
    if len(data) > MAX_BYTES:
        raise TouchlineError(f"a sketch may have {MAX_BYTES} bytes")
    try:
        return msgspec.json.decode(data.decode("utf-8-sig"), type=Sketch)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise TouchlineError(f"this is not a sketch: {error}") from None


def respond(sketch: Sketch, ghosts: Ghosts, shot_model: dict[str, Any] | None) -> dict[str, Any]:
    """The sketch played out against the ghosts, ready to send as JSON.

    For each frame there are the eleven positions in feet from a corner of the court, the holder,
    and the expected points if he shot there and then.
    """
    possession = as_possession(sketch)
    # The ghosts start from their usual spots, and settle before the play begins.
    possession.positions[:, DEFENCE] = marking.marking_spots(possession.positions[0])
    [defence] = ghosts.roll_out([Span(possession, 0, len(possession))])
    possession.positions[:, DEFENCE] = defence

    positions = possession.positions[SETTLING_FRAMES:] + HOOP
    holders = possession.holders[SETTLING_FRAMES:]
    expected_points: list[float | None] = [None] * len(holders)
    if shot_model:
        points = shots.expected_points(shot_model, possession, defence)[SETTLING_FRAMES:]
        for frame in np.flatnonzero(holders):
            expected_points[frame] = round(float(points[frame]), 3)
    return {
        "rate": FRAME_RATE,
        "frames": np.stack([positions.real, positions.imag], axis=2).round(2).tolist(),
        "holders": holders.tolist(),
        "expected_points": expected_points,
    }


def as_possession(sketch: Sketch) -> Possession:
    """The attackers and the ball in each frame, after SETTLING_FRAMES of standing still.

    The defenders are left at the hoop.
    """
    routes, arrivals = [], []  # for each player: his points, and the second that he reaches each
    for player in sketch.players:
        route = np.array(player.route) @ [1, 1j] - HOOP
        feet_run = np.cumsum(abs(np.diff(route, prepend=route[0])))
        routes.append(route)
        arrivals.append(player.start + feet_run / player.speed)
    ends = [times[-1] for times in arrivals] + [made.at + 1 for made in sketch.passes]
    end = max(ends)
    if end > MAX_SECONDS + 1:
        raise TouchlineError(f"the play takes {end:.0f} seconds, and may take {MAX_SECONDS}")

    seconds: Array = np.arange(-SETTLING_FRAMES, int((end + 1) * FRAME_RATE) + 1) / FRAME_RATE
    positions = np.zeros((len(seconds), SLOTS), complex)
    for slot, (times, route) in enumerate(zip(arrivals, routes, strict=True), OFFENCE.start):
        positions[:, slot] = np.interp(seconds, times, route)
    positions[:, BALL], holders = _ball_path(sketch, positions, seconds)
    shot_clock = np.nan if sketch.shot_clock is None else sketch.shot_clock
    return Possession(
        positions,
        holders,
        heights=np.full(len(seconds), np.nan),
        shot_clocks=(shot_clock - seconds).clip(0, MAX_SECONDS),
    )


def _ball_path(sketch: Sketch, positions: Array, seconds: Array) -> tuple[Array, Array]:
    """For each frame, where the ball is, and who has it: 0 while a pass is in the air."""
    ball = positions[:, sketch.ball].copy()
    holders = np.full(len(seconds), sketch.ball)
    caught = 0
    for made in sorted(sketch.passes, key=lambda made: made.at):
        thrown = max(int(np.searchsorted(seconds, made.at)), caught)  # not before he has it
        if made.to == holders[thrown]:
            continue
        receiver = positions[:, made.to]
        flight = int(abs(receiver[thrown] - ball[thrown]) / PASS_SPEED * FRAME_RATE) + 1
        caught = min(thrown + flight, len(seconds) - 1)
        ball[thrown:caught] = np.linspace(
            ball[thrown], receiver[caught], caught - thrown, endpoint=False
        )
        ball[caught:] = receiver[caught:]
        holders[thrown + 1 :] = 0
        holders[caught:] = made.to
    return ball, holders
