"""The state of play at each action, from what had happened by then."""

from typing import NamedTuple

import numpy as np

from touchline.core.arrays import Array, latest
from touchline.systems.passes.models.frames import GOAL, Frames
from touchline.systems.passes.vocabulary import TEAM_SIZE, match_clock

CONTEXTS = "build_up", "counter_attack", "unstructured"
BUILD_UP, COUNTER_ATTACK, UNSTRUCTURED = range(len(CONTEXTS))
BLOCKS = "low", "medium", "high"
MEDIUM_BLOCK = BLOCKS.index("medium")
METRES_PER_RADIAN = 10  # so that k-means can weigh a defender's angle beside his distance
STOPPAGE_SECONDS = 12  # without an action, after which a team has not just won the ball
SETTLED_SECONDS = 6  # after a turnover, until which play is unstructured
# A counter-attack has gone so far up the pitch, at so many metres a second, within this time.
COUNTER_SECONDS, COUNTER_METRES, COUNTER_SPEED = 15, 12, 2.5


class StateOfPlay(NamedTuple):
    """For each action: how long its team has had the ball, and its index in CONTEXTS."""

    possession_seconds: Array
    context: Array


def state_of_play(frames: Frames) -> StateOfPlay:
    """A counter-attack runs up the pitch from a turnover. Play is unstructured until it settles."""
    clock = match_clock(frames.period, frames.seconds)
    is_restart = np.diff(clock, prepend=-np.inf) > STOPPAGE_SECONDS
    follows_failed_pass = np.roll(frames.is_pass & ~frames.is_completed, 1)
    is_new_side = frames.side != np.roll(frames.side, 1)
    start = latest(is_restart | follows_failed_pass | is_new_side)
    elapsed = clock - clock[start]
    metres_gained = (frames.ball - frames.ball[start]).real

    is_from_turnover = ~is_restart[start]
    is_fast = metres_gained >= np.maximum(COUNTER_METRES, COUNTER_SPEED * elapsed)
    is_counter = is_from_turnover & is_fast & (elapsed <= COUNTER_SECONDS)
    is_unsettled = is_from_turnover & (elapsed < SETTLED_SECONDS)
    context = np.select([is_counter, is_unsettled], [COUNTER_ATTACK, UNSTRUCTURED], BUILD_UP)
    return StateOfPlay(elapsed, context)


def defensive_shapes(frames: Frames) -> Array:
    """The outfield opponents about their own goal, as (actions, 20), or NaN if too few are seen.

    There are ten distances in metres and then ten angles from the pitch's axis, each ten sorted.
    """
    outfield = TEAM_SIZE - 1
    offsets = GOAL - frames.positions[frames.is_seen, TEAM_SIZE:]
    # Quantiles rather than players, since some may be unseen. The nearest is the goalkeeper.
    seen = (~np.isnan(offsets)).sum(axis=1, keepdims=True)
    ranks = np.rint(1 + np.linspace(0, 1, outfield) * (seen - 2)).astype(int)
    distances = np.take_along_axis(np.sort(abs(offsets)), ranks, axis=1)
    angles = np.take_along_axis(np.sort(abs(np.angle(offsets))), ranks, axis=1)
    shapes = np.full((len(frames.positions), 2 * outfield), np.nan)
    shapes[frames.is_seen] = np.hstack([distances, METRES_PER_RADIAN * angles])
    return shapes


def fit_blocks(shapes: Array) -> Array:
    """The mean shape of each of BLOCKS, by k-means on `defensive_shapes`, the deepest first."""
    from sklearn.cluster import KMeans

    shapes = shapes[~np.isnan(shapes).any(axis=1)]
    centres = KMeans(len(BLOCKS), n_init=3, random_state=0).fit(shapes).cluster_centers_
    return centres[np.argsort(centres[:, : TEAM_SIZE - 1].mean(axis=1))]


def blocks(shapes: Array, centres: Array) -> Array:
    """For each shape, the index in BLOCKS of the nearest of the `centres`."""
    return ((shapes[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
