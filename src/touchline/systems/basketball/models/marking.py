"""Who guards whom, and the two simple defences that the ghosts must beat.

`positions` is (frames, SLOTS), as x + iy in feet from the hoop. A `frame` is one row of that.
"""

import numpy as np
from scipy.optimize import linear_sum_assignment

from touchline.core.arrays import Array, Integers
from touchline.systems.basketball.vocabulary import BALL, DEFENCE, FRAME_RATE, OFFENCE, TEAM_SIZE

# A defender's usual place is a weighted mean of his man, the ball and the hoop (Franks et al.,
# 2015). The hoop has the rest of the weight, and is at the origin.
MAN_WEIGHT = 0.62
BALL_WEIGHT = 0.11
PURSUIT = 0.3  # the share of the way to that place that a man-marker runs in a frame
TOP_SPEED = 16  # feet a second
ROLE_ITERATIONS = 8


def marking_spots(positions: Array) -> Array:
    """Where each attacker's guard usually stands, as (frames, 5), or as (5,) for one frame."""
    return MAN_WEIGHT * positions[..., OFFENCE] + BALL_WEIGHT * positions[..., [BALL]]


def assign(points: Array, places: Array) -> Integers:
    """For each place, the index of the point that takes it, with the least squared distance."""
    return linear_sum_assignment(abs(places[:, None] - points) ** 2)[1]


def fit_roles(positions: Array) -> Array:
    """Five roles, as offsets in feet from the offence's centre, by EM with one attacker to each."""
    offences = positions[:, OFFENCE] - positions[:, OFFENCE].mean(axis=1, keepdims=True)
    roles = 10 * np.exp(2j * np.pi * np.arange(TEAM_SIZE) / TEAM_SIZE)  # a ring, to begin with
    for _ in range(ROLE_ITERATIONS):
        roles = np.mean([offence[assign(offence, roles)] for offence in offences], axis=0)
    return roles


def role_order(frame: Array, roles: Array) -> Integers:
    """The frame's slots in order: the ball, the attacker in each role, and each one's guard."""
    offence = assign(frame[OFFENCE] - frame[OFFENCE].mean(), roles)
    defence = assign(frame[DEFENCE], marking_spots(frame)[offence])
    return np.concatenate([[BALL], offence + OFFENCE.start, defence + DEFENCE.start])


def constant_velocity(positions: Array) -> Array:
    """The defence as (frames, 5), if each man ran on as he did between the first two frames."""
    first, second = positions[:2, DEFENCE]
    return first + np.arange(len(positions))[:, None] * (second - first)


def man_marking(positions: Array) -> Array:
    """The defence as (frames, 5), if after the first two frames each man chased his usual spot."""
    defence = positions[:, DEFENCE].copy()
    spots = marking_spots(positions)
    spots = spots[:, assign(spots[1], defence[1])]
    for frame in range(2, len(positions)):
        step = PURSUIT * (spots[frame] - defence[frame - 1])
        too_fast_by = np.maximum(abs(step) * FRAME_RATE / TOP_SPEED, 1)
        defence[frame] = defence[frame - 1] + step / too_fast_by
    return defence
