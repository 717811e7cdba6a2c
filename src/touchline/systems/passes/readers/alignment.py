"""Finding each action in the tracking. An annotator's clock is seconds out, and never evenly."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.core.arrays import Array, Floats, Integers, Mask

MAX_CLOCK_OFFSET = 30  # seconds, for a whole period
MAX_JITTER = 2  # and then for one action
REACH = 2.5  # metres, within which a player has the ball
MOMENT = 0.35  # seconds, over which velocities are taken and a struck ball leaves
MAX_FLIGHT = 4  # seconds
# Seconds between the times that are tried: for a period's offset, and for one action.
OFFSET_STEP, JITTER_STEP = 0.2, 0.05

Points = NDArray[np.complex64]


@dataclass
class Period:
    """One period of tracking. Points are x + iy in metres, or NaN where the tracker lost them."""

    seconds: Floats
    ball: Points
    players: Points  # by frame and player

    def frame_at(self, seconds: Any) -> Integers:
        """The frame nearest to each of these times, or -1 where the tracking has a gap."""
        middles = (self.seconds[1:] + self.seconds[:-1]) / 2
        frame = np.searchsorted(middles, seconds)
        return np.where(abs(self.seconds[frame] - seconds) <= MOMENT / 2, frame, -1)

    def ball_distance(self, frame: Integers, player: Any) -> Array:
        """Metres between the ball and a player in each frame. Infinite if either is unseen."""
        metres = abs(self.ball[frame] - self.players[frame, player])
        return np.where((frame < 0) | np.isnan(metres), np.inf, metres)

    def velocities(self, frame: Integers) -> Points:
        """Every player's velocity in each of these frames, in metres a second.

        It is taken from earlier frames only, since later ones would show how a pass turned out.
        """
        before = self.frame_at(self.seconds[frame] - MOMENT)
        elapsed = np.where(before < 0, np.nan, self.seconds[frame] - self.seconds[before])
        with np.errstate(invalid="ignore"):
            return (self.players[frame] - self.players[before]) / elapsed[:, None]


def find_kicks(period: Period, seconds: Array, actor: Integers, is_kick: Any) -> Integers:
    """The frame of each action, or -1 for a kick that cannot be found.

    `seconds` is the annotator's time for each action, and `actor` is a column of `period.players`.
    First comes the one clock offset that suits most kicks, and then each action's own best frame.
    """
    offsets = np.arange(-MAX_CLOCK_OFFSET, MAX_CLOCK_OFFSET, OFFSET_STEP)
    _, score = _kick_scores(period, seconds[is_kick, None] + offsets, actor[is_kick])
    clear_kicks = (score > 3 * REACH).sum(axis=0)
    # Summed over the jitter, so that one lucky offset cannot win.
    window = np.bartlett(2 * MAX_JITTER / OFFSET_STEP + 1)
    agreement = np.convolve(clear_kicks, window, "same")
    offset = offsets[np.lexsort([abs(offsets), -agreement])[0]]  # of equals, the smallest

    jitter = np.arange(-MAX_JITTER, MAX_JITTER, JITTER_STEP)
    frame, score = _kick_scores(period, seconds[:, None] + offset + jitter, actor)
    # For any other action it is enough that he has the ball.
    score = np.where(is_kick[:, None], score, 2 * REACH * (score > 0))
    # A nearer time is preferred. The last term picks the nearest where no frame fits at all.
    merit = np.where(score > 0, score - abs(jitter) / 2, 0) - 1e-3 * abs(jitter)
    best = merit.argmax(axis=1)
    rows = np.arange(len(seconds))
    return np.where((score[rows, best] > 0) | ~is_kick, frame[rows, best], -1)


def _kick_scores(period: Period, times: Array, actor: Integers) -> tuple[Integers, Array]:
    """The frame at each of `times`, which is (actions, tries), and how like a kick it looks.

    A kick is the ball at the actor's feet, and a moment later away. The score runs from 0, with
    the ball out of reach, to 4 * REACH.
    """
    frame = period.frame_at(times)
    now = period.ball_distance(frame, actor[:, None])
    later = period.ball_distance(period.frame_at(times + MOMENT), actor[:, None])
    leaving = np.where(np.isinf(later), 0, np.minimum(later, 2 * REACH))
    return frame, np.where(now <= REACH, leaving - 2 * now + 2 * REACH, 0)


def flight_ends(period: Period, kicks: Integers) -> Points:
    """Where the ball first turns or slows sharply after each of the frames `kicks`.

    The rule is the same whoever gets the ball, so that it does not tell how a pass ended.
    """
    times = period.seconds[kicks, None] + np.arange(0, MAX_FLIGHT, MOMENT / 2)
    frame = period.frame_at(times)
    ball = np.where(frame < 0, np.nan, period.ball[frame])
    with np.errstate(invalid="ignore", divide="ignore"):
        velocity = np.diff(ball) / np.diff(period.seconds[frame])
        # A ratio of complex velocities holds both the change of speed and the angle turned.
        change = velocity[:, 2:] / velocity[:, [1]]
    is_flying = (abs(change) > 0.5) & (abs(np.angle(change)) < np.pi / 6)
    steps_in_flight = is_flying.cumprod(axis=1).sum(axis=1)
    return ball[np.arange(len(kicks)), 2 + steps_in_flight]


def is_first_time(period: Period, kicks: Integers, actor: Integers) -> Mask:
    """Whether the ball was still out of the actor's reach just before each kick."""
    earlier = period.ball_distance(period.frame_at(period.seconds[kicks] - 2 * MOMENT), actor)
    return np.isfinite(earlier) & (earlier > REACH)
