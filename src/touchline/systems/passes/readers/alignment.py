"""Finding each action in the tracking. An annotator's clock is seconds out, and never evenly."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_CLOCK_OFFSET = 30  # seconds, for a whole period
MAX_JITTER = 2  # and then for one action
REACH = 2.5  # metres, within which a player has the ball
MOMENT = 0.35  # seconds, over which velocities are taken and a struck ball leaves
MAX_FLIGHT = 4

Integers = NDArray[np.int64]
Points = NDArray[np.complex64]


@dataclass
class Period:
    """x + iy in metres, and NaN where the tracker has lost someone."""

    seconds: NDArray[np.float64]
    ball: Points
    players: Points  # by frame and player

    def frame_at(self, seconds: Any) -> Integers:
        """-1 where the tracking has a gap."""
        middles = (self.seconds[1:] + self.seconds[:-1]) / 2
        frame = np.searchsorted(middles, seconds)
        return np.where(abs(self.seconds[frame] - seconds) <= MOMENT / 2, frame, -1)

    def gap(self, frame: Integers, player: Any) -> NDArray[Any]:
        """Between the ball and a player. Infinite if either is unseen."""
        metres = abs(self.ball[frame] - self.players[frame, player])
        return np.where((frame < 0) | np.isnan(metres), np.inf, metres)

    def velocities(self, frame: Integers) -> Points:
        """From earlier frames only: later ones would show how the pass turned out."""
        before = self.frame_at(self.seconds[frame] - MOMENT)
        elapsed = np.where(before < 0, np.nan, self.seconds[frame] - self.seconds[before])
        with np.errstate(invalid="ignore"):
            return (self.players[frame] - self.players[before]) / elapsed[:, None]


def find_kicks(period: Period, seconds: NDArray[Any], actor: Integers, is_kick: Any) -> Integers:
    """Each action's frame, or -1. A kick is the ball at his feet, and a moment later away."""

    def kicking(times: NDArray[Any], actor: Integers) -> tuple[Integers, NDArray[Any]]:
        frame = period.frame_at(times)
        now = period.gap(frame, actor[:, None])
        later = period.gap(period.frame_at(times + MOMENT), actor[:, None])
        leaving = np.where(np.isinf(later), 0, np.minimum(later, 2 * REACH))
        return frame, np.where(now <= REACH, leaving - 2 * now + 2 * REACH, 0)

    step = 0.05
    offsets = np.arange(-MAX_CLOCK_OFFSET, MAX_CLOCK_OFFSET, 4 * step)
    fit = kicking(seconds[is_kick, None] + offsets, actor[is_kick])[1]
    agreement = (fit > 3 * REACH).sum(axis=0)
    # Summed over the jitter, so that one lucky offset cannot win.
    agreement = np.convolve(agreement, np.bartlett(2 * MAX_JITTER / (4 * step) + 1), "same")
    offset = offsets[np.lexsort([abs(offsets), -agreement])[0]]

    jitter = np.arange(-MAX_JITTER, MAX_JITTER, step)
    frame, fit = kicking(seconds[:, None] + offset + jitter, actor)
    fit = np.where(is_kick[:, None], fit, 2 * REACH * (fit > 0))
    best = np.argmax(np.where(fit > 0, fit - abs(jitter) / 2, 0) - 1e-3 * abs(jitter), axis=1)
    rows = np.arange(len(seconds))
    return np.where((fit[rows, best] > 0) | ~is_kick, frame[rows, best], -1)


def flight_ends(period: Period, kicks: Integers) -> Points:
    """Where the ball first turns or slows sharply, in the same way whoever gets it."""
    times = period.seconds[kicks, None] + np.arange(0, MAX_FLIGHT, MOMENT / 2)
    frame = period.frame_at(times)
    ball = np.where(frame < 0, np.nan, period.ball[frame])
    with np.errstate(invalid="ignore", divide="ignore"):
        velocity = np.diff(ball) / np.diff(period.seconds[frame])
        change = velocity[:, 2:] / velocity[:, [1]]
    is_flying = (abs(change) > 0.5) & (abs(np.angle(change)) < np.pi / 6)
    return ball[np.arange(len(kicks)), 2 + is_flying.cumprod(axis=1).sum(axis=1)]


def is_first_time(period: Period, kicks: Integers, actor: Integers) -> NDArray[np.bool_]:
    earlier = period.gap(period.frame_at(period.seconds[kicks] - 2 * MOMENT), actor)
    return np.isfinite(earlier) & (earlier > REACH)
