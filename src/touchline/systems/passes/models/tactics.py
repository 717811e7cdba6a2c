"""The state of play at each action, from what had happened by then."""

from typing import NamedTuple

import numpy as np

from touchline.core.arrays import latest
from touchline.systems.passes.models.frames import GOAL, Array, Frames
from touchline.systems.passes.vocabulary import SIDE

CONTEXTS = "build_up", "counter_attack", "unstructured"
BLOCKS = "low", "medium", "high"
STOPPAGE_SECONDS = 12  # without an action, after which a team has not just won the ball
SETTLED_SECONDS = 6
COUNTER_SECONDS, COUNTER_METRES, COUNTER_SPEED = 15, 12, 2.5


class Play(NamedTuple):
    possession_seconds: Array
    context: Array


def state_of_play(frames: Frames) -> Play:
    """A counter-attack runs up the pitch from a turnover. Play is unstructured until it settles."""
    clock = frames.seconds + 1e5 * frames.period
    is_restart = np.diff(clock, prepend=-np.inf) > STOPPAGE_SECONDS
    is_lost = np.roll(frames.is_pass & ~frames.is_completed, 1)
    begins = is_restart | is_lost | (frames.side != np.roll(frames.side, 1))
    start = latest(begins)
    elapsed, gained = clock - clock[start], (frames.ball - frames.ball[start]).real
    is_fast = gained >= np.maximum(COUNTER_METRES, COUNTER_SPEED * elapsed)
    is_won = ~is_restart[start]
    cases = is_won & is_fast & (elapsed <= COUNTER_SECONDS), is_won & (elapsed < SETTLED_SECONDS)
    return Play(elapsed, np.select(cases, [1, 2], 0))


def defensive_shapes(frames: Frames) -> Array:
    """The opponents in polar coordinates about their goal, nearest first, as metres and arcs."""
    shapes = np.full((len(frames.at), 2 * (SIDE - 1)), np.nan)
    offsets = GOAL - frames.at[frames.is_seen, SIDE:]
    # Quantiles rather than players, since some may be unseen. The nearest is the goalkeeper.
    seen = (~np.isnan(offsets)).sum(axis=1, keepdims=True)
    ranks = np.rint(1 + np.linspace(0, 1, SIDE - 1) * (seen - 2)).astype(int)
    polar = abs(offsets), 10 * abs(np.angle(offsets))
    shapes[frames.is_seen] = np.hstack([np.take_along_axis(np.sort(p), ranks, 1) for p in polar])
    return shapes


def learn_blocks(shapes: Array) -> Array:
    """The centre of each of BLOCKS, by k-means."""
    from sklearn.cluster import KMeans

    shapes = shapes[~np.isnan(shapes).any(axis=1)]
    centres = KMeans(len(BLOCKS), n_init=3, random_state=0).fit(shapes).cluster_centers_
    return centres[np.argsort(centres[:, : SIDE - 1].mean(axis=1))]


def blocks(shapes: Array, centres: Array) -> Array:
    return ((shapes[:, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
