"""Whom a pass was meant for.

Failed and completed passes must get theirs in the same way. Otherwise the way itself tells a model
how the pass ended, and so the man who in fact received it is never used.
"""

import numpy as np

from touchline.systems.passes.models.frames import Array, Frames
from touchline.systems.passes.vocabulary import SIDE

# A source must cover this share of the failed passes, and of the completed ones.
COVERAGE = 0.8
# No pass is aimed more finely than this, and a zero would decide the product alone.
METRES, RADIANS = 1, 0.05


def intended(frames: Frames) -> tuple[Array, bool]:
    """Each action's target as a slot, or -1, and whether they are inferred rather than named."""
    is_pass = frames.options.sum(axis=1) > 0
    named = frames.slot(frames.target_number)
    for target, is_inferred in ((named, False), (by_distance_and_angle(frames), True)):
        outcomes = [is_pass & (frames.is_completed == outcome) for outcome in (True, False)]
        if all((target[rows] >= 0).sum() >= COVERAGE * rows.sum() for rows in outcomes):
            return np.where(is_pass, target, -1), is_inferred
    return np.full(len(is_pass), -1), False


def by_distance_and_angle(frames: Frames) -> Array:
    """The paper's rule. It divides each factor by its least, which does not change the winner."""
    teammates, ball, end = frames.at[:, :SIDE], frames.ball[:, None], frames.end[:, None]
    angle = abs(np.angle((teammates - ball) * np.conj(end - ball)))
    cost = (abs(teammates - end) + METRES) * (angle + RADIANS)
    cost = np.where(frames.options & ~np.isnan(cost), cost, np.inf)
    return np.where(np.isfinite(cost).any(axis=1), cost.argmin(axis=1), -1)
