"""Frames into stored possessions, whichever file they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from touchline.sql.copy import Ragged
from touchline.systems.basketball.vocabulary import BALL, COURT, DEFENCE, OFFENCE, RATE

Array = NDArray[Any]
REACH, HIGHEST = 3.5, 9.5  # feet, within which a player has the ball
FEWEST_FRAMES = RATE
MAX_GAP = 0.65  # seconds without a frame


@dataclass
class Tape:
    """Unbroken play by the same ten, at RATE."""

    period: int
    game_clock: float  # at the first frame
    player_numbers: Array
    at: Array  # by frame: the ball, then the ten
    heights: Array
    shot_clocks: Array


@dataclass
class Cut:
    """A possession: a tape with the offence first, which ends at the terminal action."""

    tape: Tape
    side: int
    terminal_id: int
    points: float = np.nan
    shot_points: float = np.nan
    lead: float = np.nan
    fouls: Array = field(default_factory=lambda: np.full(10, np.nan))
    minutes_played: Array = field(default_factory=lambda: np.full(10, np.nan))


def resampled(seconds: Array, *columns: Array) -> tuple[Array, list[Array]]:
    """At RATE, counted back from the last frame so that it is kept."""
    times = seconds[-1] - np.arange(int((seconds[-1] - seconds[0]) * RATE + 1e-6), -1, -1) / RATE
    return times, [
        np.apply_along_axis(lambda v: np.interp(times, seconds, v), 0, c) for c in columns
    ]


def holders(at: Array, heights: Array, among: slice) -> Array:
    """By frame, the place in `at` of the nearest of these who has the ball in reach, or 0."""
    gaps = abs(at[:, among] - at[:, [BALL]])
    return np.where(
        (gaps.min(axis=1) <= REACH) & ~(heights > HIGHEST), gaps.argmin(axis=1) + among.start, 0
    )


def tape_columns(tapes: Sequence[Tape]) -> dict[str, Any]:
    frames = np.array([len(tape.at) for tape in tapes])
    at = np.concatenate([tape.at for tape in tapes]).ravel()
    return {
        "period": np.array([tape.period for tape in tapes]),
        "game_clock": np.array([tape.game_clock for tape in tapes]),
        "frames": frames,
        "player_numbers": Ragged.whole(np.array([tape.player_numbers for tape in tapes])),
        "xs": Ragged(at.real, 11 * frames),
        "ys": Ragged(at.imag, 11 * frames),
        "heights": Ragged(np.concatenate([tape.heights for tape in tapes]), frames),
        "shot_clocks": Ragged(np.concatenate([tape.shot_clocks for tape in tapes]), frames),
    }


def possession_columns(cuts: Sequence[Cut]) -> dict[str, Any]:
    """Turned so that every offence attacks HOOP. Over a period, defenders are on its side."""
    goal_side = [(c.tape.at[:, DEFENCE] - c.tape.at[:, OFFENCE]).real.mean() for c in cuts]
    spells = [2 * cut.tape.period + cut.side for cut in cuts]
    for cut, vote in zip(cuts, pd.Series(goal_side).groupby(spells).transform("sum"), strict=True):
        cut.tape.at = cut.tape.at if vote >= 0 else COURT - cut.tape.at
    columns = tape_columns([cut.tape for cut in cuts])
    for name in ("side", "terminal_id", "points", "shot_points", "lead"):
        columns[name] = np.array([getattr(cut, name) for cut in cuts])
    for name in ("fouls", "minutes_played"):
        columns[name] = Ragged.whole(np.array([getattr(cut, name) for cut in cuts]))
    held = np.concatenate([holders(cut.tape.at, cut.tape.heights, OFFENCE) for cut in cuts])
    return columns | {
        "possession": np.arange(1, len(cuts) + 1),
        "holders": Ragged(held, columns["frames"]),
    }
