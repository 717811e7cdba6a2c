"""A team's formation as ten roles, whoever fills them (Bialkowski et al., 2014)."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.optimize import linear_sum_assignment
from scipy.stats import mode

from touchline.systems.passes.models.frames import Array, Frames
from touchline.systems.passes.vocabulary import SIDE

ROLES = SIDE - 1
FEWEST_FRAMES = 30
MAX_ITERATIONS = 30
CLUSTERS = 6  # the paper's, at most
SAME_SHAPE = 0.2  # formations nearer than this, in their own spreads, are never told apart
LEAST_SPREAD = 1  # metres
# Only to name a formation. Each line is its depth and its players' places across the pitch.
_FOUR, _THREE = (0, [-3, -1, 1, 3]), (0, [-1.8, 0, 1.8])
_TEMPLATES: dict[str, Any] = {
    "4-4-2": [_FOUR, (1.2, [-3, -1, 1, 3]), (2.4, [-0.9, 0.9])],
    "4-3-3": [_FOUR, (0.8, [0]), (1.4, [-1.3, 1.3]), (2.2, [-2.7, 2.7]), (2.6, [0])],
    "4-2-3-1": [_FOUR, (0.9, [-0.9, 0.9]), (1.9, [-2.7, 0, 2.7]), (2.7, [0])],
    "4-1-4-1": [_FOUR, (0.7, [0]), (1.5, [-3, -1, 1, 3]), (2.6, [0])],
    "3-5-2": [_THREE, (0.9, [-3.4, 0, 3.4]), (1.4, [-1.3, 1.3]), (2.5, [-0.9, 0.9])],
    "3-4-3": [_THREE, (1, [-3.4, -0.9, 0.9, 3.4]), (2.1, [-1.9, 1.9]), (2.6, [0])],
    "5-3-2": [_THREE, (0.2, [-3.4, 3.4]), (1.2, [-1.8, 0, 1.8]), (2.4, [-0.9, 0.9])],
    "5-4-1": [_THREE, (0.2, [-3.4, 3.4]), (1.2, [-2.6, -0.9, 0.9, 2.6]), (2.4, [0])],
}


class Formation(NamedTuple):
    """From the back. Points are about the team's own centre, as it attacks +x."""

    roles: Array
    spreads: Array  # standard deviations along and across, also as x + iy
    player_numbers: Array  # who filled each role most
    frames: int


def formation(frames: Frames, side: int, has_ball: bool) -> Formation | None:
    """From the frames in which all eleven are seen. The deepest is taken for the goalkeeper."""
    slots = slice(SIDE) if has_ball else slice(SIDE, None)
    rows = ((frames.side == side) == has_ball) & (frames.player_numbers[:, slots] >= 0).all(axis=1)
    if rows.sum() < FEWEST_FRAMES:
        return None
    at = frames.at[rows, slots] * (1 if has_ball else -1)
    outfield = np.argsort(at.real)[:, 1:]
    at, who = (np.take_along_axis(x, outfield, 1) for x in (at, frames.player_numbers[rows, slots]))
    at = at - at.mean(axis=1, keepdims=True)

    # The commonest ten start in their own mean places; EM then lets them swap.
    line_ups, line_up = np.unique(np.sort(who), axis=0, return_inverse=True)
    regulars = line_ups[np.bincount(line_up).argmax()]
    roles = np.array([at[who == number].mean() for number in regulars])
    spreads, filling = np.full(ROLES, 1 + 1j), np.zeros_like(who)
    for _ in range(MAX_ITERATIONS):
        offset = at[:, None, :] - roles[:, None]
        cost = (offset.real / spreads.real[:, None]) ** 2 + (
            offset.imag / spreads.imag[:, None]
        ) ** 2
        before, filling = filling, np.array([linear_sum_assignment(frame)[1] for frame in cost])
        filled = np.take_along_axis(at, filling, 1)
        roles = filled.mean(axis=0)
        along, across = (
            np.maximum(x.std(axis=0), LEAST_SPREAD) for x in (filled.real, filled.imag)
        )
        spreads = along + 1j * across
        if (before == filling).mean() > 0.999:
            break
    order = np.argsort(roles.real)
    players = mode(np.take_along_axis(who, filling, 1)).mode
    return Formation(roles[order], spreads[order], players[order], int(rows.sum()))


def earth_movers_distance(one: Array, other: Array) -> float:
    """Roles weigh the same, so the cheapest transport is an assignment."""
    cost = abs(one[:, None] - other)
    return float(cost[linear_sum_assignment(cost)].mean())


def clusters(formations: list[Array]) -> Array:
    """From 1, the commonest first."""
    if len(formations) < 2:
        return np.ones(len(formations), int)
    pairs = combinations(map(_standard, formations), 2)
    tree = hierarchy.linkage([earth_movers_distance(*pair) for pair in pairs], "complete")
    cuts = (
        hierarchy.fcluster(tree, CLUSTERS, "maxclust"),
        hierarchy.fcluster(tree, SAME_SHAPE, "distance"),
    )
    cluster = min(cuts, key=np.max) - 1
    return 1 + np.argsort(np.argsort(-np.bincount(cluster), kind="stable"))[cluster]


def shape(roles: Array) -> str:
    def distance(name: str) -> float:
        template = np.array([depth + 1j * y for depth, line in _TEMPLATES[name] for y in line])
        return earth_movers_distance(_standard(roles), _standard(template))

    return min(_TEMPLATES, key=distance)


def _standard(roles: Array) -> Array:
    """A compact 4-4-2 and a stretched one are one formation."""
    roles = roles - roles.mean()
    return roles.real / max(roles.real.std(), 1e-6) + 1j * roles.imag / max(roles.imag.std(), 1e-6)
