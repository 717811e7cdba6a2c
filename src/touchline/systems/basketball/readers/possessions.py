"""Frames into stored possessions, whichever file they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from touchline.core.arrays import Array
from touchline.sql.copy import Ragged
from touchline.systems.basketball.vocabulary import (
    BALL,
    COURT,
    DEFENCE,
    FRAME_RATE,
    OFFENCE,
    PLAYERS,
    SLOTS,
)

# A player has the ball when it is within this many feet of him, and no higher than this.
REACH, MAX_HEIGHT = 3.5, 9.5
MIN_FRAMES = FRAME_RATE
MAX_GAP = 0.65  # seconds without a frame


@dataclass
class Tape:
    """A stretch of unbroken play by the same ten players, at FRAME_RATE."""

    period: int
    game_clock: float  # seconds left in the period, at the first frame
    player_numbers: Array
    positions: Array  # (frames, SLOTS), as x + iy in feet from a corner of the court
    heights: Array  # of the ball in each frame, in feet
    shot_clocks: Array


@dataclass
class Segment:
    """A possession, yet to be stored: a tape with the offence first, up to the terminal action."""

    tape: Tape
    side: int  # of the offence, 0 or 1
    terminal_id: int
    points: float = np.nan
    shot_points: float = np.nan
    lead: float = np.nan
    fouls: Array = field(default_factory=lambda: np.full(PLAYERS, np.nan))
    minutes_played: Array = field(default_factory=lambda: np.full(PLAYERS, np.nan))


def resampled(seconds: Array, *columns: Array) -> tuple[Array, list[Array]]:
    """New times at FRAME_RATE, and each of `columns` interpolated to them along its first axis.

    The times are counted back from the last of `seconds`, so that the last frame is kept.
    """
    steps = int((seconds[-1] - seconds[0]) * FRAME_RATE + 1e-6)
    times = seconds[-1] - np.arange(steps, -1, -1) / FRAME_RATE

    def interpolate(values: Array) -> Array:
        return np.interp(times, seconds, values)

    return times, [np.apply_along_axis(interpolate, 0, column) for column in columns]


def holders(positions: Array, heights: Array, among: slice) -> Array:
    """For each frame, the slot of the nearest player `among` these with the ball in reach, or 0."""
    to_ball = abs(positions[:, among] - positions[:, [BALL]])
    is_too_high = heights > MAX_HEIGHT  # false where the height is unknown
    is_held = (to_ball.min(axis=1) <= REACH) & ~is_too_high
    return np.where(is_held, to_ball.argmin(axis=1) + among.start, 0)


def tape_columns(tapes: Sequence[Tape]) -> dict[str, Any]:
    """The columns that basketball_tapes and basketball_possessions share, with a row per tape."""
    frames = np.array([len(tape.positions) for tape in tapes])
    positions = np.concatenate([tape.positions for tape in tapes]).ravel()
    return {
        "period": np.array([tape.period for tape in tapes]),
        "game_clock": np.array([tape.game_clock for tape in tapes]),
        "frames": frames,
        "player_numbers": Ragged.whole(np.array([tape.player_numbers for tape in tapes])),
        "xs": Ragged(positions.real, SLOTS * frames),
        "ys": Ragged(positions.imag, SLOTS * frames),
        "heights": Ragged(np.concatenate([tape.heights for tape in tapes]), frames),
        "shot_clocks": Ragged(np.concatenate([tape.shot_clocks for tape in tapes]), frames),
    }


def possession_columns(segments: Sequence[Segment]) -> dict[str, Any]:
    """The columns of basketball_possessions for one game. This turns the segments in place."""
    _turn_towards_hoop(segments)
    tapes = [segment.tape for segment in segments]
    columns = tape_columns(tapes)
    columns["possession"] = np.arange(1, len(segments) + 1)
    for name in ("side", "terminal_id", "points", "shot_points", "lead"):
        columns[name] = np.array([getattr(segment, name) for segment in segments])
    for name in ("fouls", "minutes_played"):
        columns[name] = Ragged.whole(np.array([getattr(segment, name) for segment in segments]))
    held = [holders(tape.positions, tape.heights, OFFENCE) for tape in tapes]
    columns["holders"] = Ragged(np.concatenate(held), columns["frames"])
    return columns


def _turn_towards_hoop(segments: Sequence[Segment]) -> None:
    """Make every offence attack HOOP. Over a period, defenders stand nearer to their own hoop."""
    votes = []
    for segment in segments:
        positions = segment.tape.positions
        votes.append((positions[:, DEFENCE] - positions[:, OFFENCE]).real.mean())
    period_and_side = [2 * segment.tape.period + segment.side for segment in segments]
    totals = pd.Series(votes).groupby(period_and_side).transform("sum")
    for segment, total in zip(segments, totals, strict=True):
        if total < 0:
            segment.tape.positions = COURT - segment.tape.positions
