"""A coach's sketch: routes and passes, played out against the ghosts."""

from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from touchline.core.errors import TouchlineError
from touchline.systems.basketball.models import marking, shots
from touchline.systems.basketball.models.ghosts import Ghosts
from touchline.systems.basketball.models.possession import Array, Possession
from touchline.systems.basketball.vocabulary import BALL, COURT, DEFENCE, HOOP, OFFENCE, RATE

MAX_BYTES, MAX_SECONDS = 100_000, 24
PASS_SPEED = 35  # feet a second
SETTLING = 2 * RATE  # frames before the play, in which the ghosts find their places

Point = tuple[
    Annotated[float, Meta(ge=0, le=COURT.real)], Annotated[float, Meta(ge=0, le=COURT.imag)]
]
Seconds = Annotated[float, Meta(ge=0, le=MAX_SECONDS)]
Number = Annotated[int, Meta(ge=1, le=5)]


class Player(Struct, forbid_unknown_fields=True):
    route: Annotated[list[Point], Meta(min_length=1)]
    start: Seconds = 0
    speed: Annotated[float, Meta(ge=1, le=25)] = 12


class Pass(Struct, forbid_unknown_fields=True):
    at: Seconds
    to: Number


class Sketch(Struct, forbid_unknown_fields=True):
    players: Annotated[list[Player], Meta(min_length=5, max_length=5)]
    ball: Number = 1
    passes: list[Pass] = []
    shot_clock: Seconds | None = None


def read_sketch(data: bytes) -> Sketch:
    if len(data) > MAX_BYTES:
        raise TouchlineError(f"a sketch may have {MAX_BYTES} bytes")
    try:
        return msgspec.json.decode(data.decode("utf-8-sig"), type=Sketch)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise TouchlineError(f"this is not a sketch: {error}") from None


def respond(sketch: Sketch, ghosts: Ghosts, shot_model: dict[str, Any] | None) -> dict[str, Any]:
    """By frame: the eleven, the holder, and the expected points if he shot there and then."""
    possession = acted(sketch)
    possession.at[:, DEFENCE] = marking.marking_spots(possession.at[0])
    [possession.at[:, DEFENCE]] = ghosts.roll_out([(possession, 0, len(possession))])
    points = (
        shots.expected_points(shot_model, possession, possession.at[:, DEFENCE])
        if shot_model
        else None
    )
    at, holders = possession.at[SETTLING:] + HOOP, possession.holders[SETTLING:]
    return {
        "rate": RATE,
        "frames": np.stack([at.real, at.imag], axis=2).round(2).tolist(),
        "holders": holders.tolist(),
        "expected_points": [
            round(float(points[frame]), 3) if holder and points is not None else None
            for frame, holder in enumerate(holders, SETTLING)
        ],
    }


def acted(sketch: Sketch) -> Possession:
    routes = [np.array(player.route) @ [1, 1j] - HOOP for player in sketch.players]
    clocks = [
        player.start + np.cumsum(abs(np.diff(route, prepend=route[0]))) / player.speed
        for player, route in zip(sketch.players, routes, strict=True)
    ]
    if (
        end := max([*(clock[-1] for clock in clocks), *(made.at + 1 for made in sketch.passes)])
    ) > MAX_SECONDS + 1:
        raise TouchlineError(f"the play takes {end:.0f} seconds, and may take {MAX_SECONDS}")
    seconds: Array = np.arange(-SETTLING, int((end + 1) * RATE) + 1) / RATE
    at = np.zeros((len(seconds), 11), complex)
    at[:, OFFENCE] = np.column_stack(
        [np.interp(seconds, *path) for path in zip(clocks, routes, strict=True)]
    )
    holders, caught = np.full(len(seconds), sketch.ball), 0
    at[:, BALL] = at[:, sketch.ball]
    for made in sorted(sketch.passes, key=lambda made: made.at):
        thrown = max(int(np.searchsorted(seconds, made.at)), caught)  # not before he has it
        if made.to != holders[thrown]:
            flight = int(abs(at[thrown, made.to] - at[thrown, BALL]) / PASS_SPEED * RATE) + 1
            caught = min(thrown + flight, len(at) - 1)
            at[thrown:caught, BALL] = np.linspace(
                at[thrown, BALL], at[caught, made.to], caught - thrown, endpoint=False
            )
            at[caught:, BALL], holders[thrown + 1 :] = at[caught:, made.to], 0
            holders[caught:] = made.to
    shot_clock = np.nan if sketch.shot_clock is None else sketch.shot_clock
    return Possession(
        at, holders, np.full(len(at), np.nan), (shot_clock - seconds).clip(0, MAX_SECONDS)
    )
