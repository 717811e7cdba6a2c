"""Whom a pass was meant for.

Failed and completed passes must get theirs in the same way. Otherwise the way itself tells a model
how the pass ended, and so the man who in fact received it is never used.
"""

import numpy as np

from touchline.core.arrays import Array
from touchline.systems.passes.models.frames import Frames
from touchline.systems.passes.vocabulary import TEAM_SIZE

# A source must cover this share of the failed passes, and of the completed ones.
COVERAGE = 0.8
# No pass is aimed more finely than this, and a zero would decide the product alone.
AIM_METRES, AIM_RADIANS = 1, 0.05


def intended_targets(frames: Frames) -> tuple[Array, bool]:
    """Each action's target as a slot, or -1, and whether they are inferred rather than named.

    One source serves the whole match: the named targets, or else the flight, or else none.
    """
    is_pass = frames.options.any(axis=1)
    outcomes = is_pass & frames.is_completed, is_pass & ~frames.is_completed

    def covers_both_outcomes(target: Array) -> bool:
        return all((target[rows] >= 0).sum() >= COVERAGE * rows.sum() for rows in outcomes)

    named = frames.slot(frames.target_number)
    if covers_both_outcomes(named):
        return np.where(is_pass, named, -1), False
    inferred = by_distance_and_angle(frames)
    if covers_both_outcomes(inferred):
        return np.where(is_pass, inferred, -1), True
    return np.full(len(frames.seq), -1), False


def by_distance_and_angle(frames: Frames) -> Array:
    """The slot of the teammate with the least distance from the end times angle from the flight.

    It is -1 where the end is unknown. The paper also divides each factor by its least value, which
    does not change the winner.
    """
    teammates = frames.positions[:, :TEAM_SIZE]
    ball, end = frames.ball[:, None], frames.end[:, None]
    angle = abs(np.angle((teammates - ball) * np.conj(end - ball)))
    cost = (abs(teammates - end) + AIM_METRES) * (angle + AIM_RADIANS)
    cost = np.where(frames.options & ~np.isnan(cost), cost, np.inf)
    return np.where(np.isfinite(cost).any(axis=1), cost.argmin(axis=1), -1)
