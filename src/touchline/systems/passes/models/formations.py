"""A team's formation as ten roles, whoever fills them (Bialkowski et al., 2014)."""

from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.cluster import hierarchy
from scipy.optimize import linear_sum_assignment
from scipy.stats import mode

from touchline.core.arrays import Array
from touchline.systems.passes.models.frames import Frames
from touchline.systems.passes.vocabulary import TEAM_SIZE

ROLES = TEAM_SIZE - 1
MIN_FRAMES = 30
MAX_ITERATIONS = 30
CONVERGED = 0.999  # the share of assignments to roles that an iteration leaves as they were
CLUSTERS = 6  # the paper's, at most
SAME_SHAPE = 0.2  # formations nearer than this, in their own spreads, are never told apart
MIN_SPREAD = 1  # metres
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
    """Ten roles, from the back, as x + iy in metres from the team's centre as it attacks +x."""

    roles: Array
    spreads: Array  # standard deviations along and across, also as x + iy
    player_numbers: Array  # who filled each role most
    frames: int


def fit_formation(frames: Frames, side: int, has_ball: bool) -> Formation | None:
    """One side's formation with or without the ball, or None if too few frames show all eleven.

    Each role is a Gaussian. EM gives one player to each role in every frame, then moves the roles
    to where they were filled. The deepest player in a frame is taken for the goalkeeper.
    """
    slots = slice(TEAM_SIZE) if has_ball else slice(TEAM_SIZE, None)
    is_whole = (frames.player_numbers[:, slots] >= 0).all(axis=1)
    rows = ((frames.side == side) == has_ball) & is_whole
    if rows.sum() < MIN_FRAMES:
        return None
    positions = frames.positions[rows, slots] * (1 if has_ball else -1)
    outfield = np.argsort(positions.real)[:, 1:]
    numbers = np.take_along_axis(frames.player_numbers[rows, slots], outfield, axis=1)
    positions = np.take_along_axis(positions, outfield, axis=1)
    positions = positions - positions.mean(axis=1, keepdims=True)

    # The commonest ten start in their own mean places; EM then lets them swap.
    line_ups, line_up = np.unique(np.sort(numbers), axis=0, return_inverse=True)
    commonest = line_ups[np.bincount(line_up).argmax()]
    roles = np.array([positions[numbers == number].mean() for number in commonest])
    spreads = np.full(ROLES, 1 + 1j)
    assignment = np.zeros_like(numbers)  # by frame and role: the column of the player in it
    for _ in range(MAX_ITERATIONS):
        offset = positions[:, None, :] - roles[:, None]  # by frame, role and player
        z_along = offset.real / spreads.real[:, None]
        z_across = offset.imag / spreads.imag[:, None]
        previous = assignment
        assignment = np.array([linear_sum_assignment(cost)[1] for cost in z_along**2 + z_across**2])
        by_role = np.take_along_axis(positions, assignment, axis=1)
        roles = by_role.mean(axis=0)
        along = np.maximum(by_role.real.std(axis=0), MIN_SPREAD)
        across = np.maximum(by_role.imag.std(axis=0), MIN_SPREAD)
        spreads = along + 1j * across
        if (previous == assignment).mean() > CONVERGED:
            break
    order = np.argsort(roles.real)
    players = mode(np.take_along_axis(numbers, assignment, axis=1)).mode
    return Formation(roles[order], spreads[order], players[order], int(rows.sum()))


def earth_movers_distance(one: Array, other: Array) -> float:
    """The least mean distance that moves one set of roles onto another, in their own units.

    Roles weigh the same, so the cheapest transport is an assignment.
    """
    cost = abs(one[:, None] - other)
    return float(cost[linear_sum_assignment(cost)].mean())


def clusters(formations: list[Array]) -> Array:
    """The cluster of each set of roles, by complete linkage. The commonest cluster is number 1."""
    if len(formations) < 2:
        return np.ones(len(formations), int)
    pairs = combinations(map(_standardised, formations), 2)
    tree = hierarchy.linkage([earth_movers_distance(*pair) for pair in pairs], "complete")
    by_count = hierarchy.fcluster(tree, CLUSTERS, "maxclust")
    by_distance = hierarchy.fcluster(tree, SAME_SHAPE, "distance")
    cluster = min(by_count, by_distance, key=np.max) - 1  # whichever has fewer clusters
    rank_by_size = np.argsort(np.argsort(-np.bincount(cluster), kind="stable"))
    return 1 + rank_by_size[cluster]


def shape(roles: Array) -> str:
    """The name of the usual formation, such as "4-4-2", that is nearest to these roles."""

    def distance(name: str) -> float:
        template = np.array([depth + 1j * y for depth, line in _TEMPLATES[name] for y in line])
        return earth_movers_distance(_standardised(roles), _standardised(template))

    return min(_TEMPLATES, key=distance)


def _standardised(roles: Array) -> Array:
    """Roles scaled to a spread of 1 each way, so that a compact 4-4-2 is like a stretched one."""
    roles = roles - roles.mean()
    return roles.real / max(roles.real.std(), 1e-6) + 1j * roles.imag / max(roles.imag.std(), 1e-6)
