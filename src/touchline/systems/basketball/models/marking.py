"""Who guards whom, and the two simple defences that the ghosts must beat."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from touchline.systems.basketball.models.possession import Array
from touchline.systems.basketball.vocabulary import BALL, DEFENCE, OFFENCE, RATE

# A defender's usual place is this mix of his man, the ball and the hoop (Franks et al., 2015).
MAN, TOWARDS_BALL = 0.62, 0.11
PURSUIT, TOP_SPEED = 0.3, 16  # of the gap that he closes in a frame, and feet a second


def marking_spots(at: Array) -> Array:
    return MAN * at[..., OFFENCE] + TOWARDS_BALL * at[..., [BALL]]


def assigned(points: Array, places: Array) -> Array:
    """For each place, which of the points takes it."""
    return linear_sum_assignment(abs(places[:, None] - points) ** 2)[1]


def learn_roles(frames: Array) -> Array:
    """Five places about the offence's centre, by EM with one attacker to each."""
    offences = frames[:, OFFENCE] - frames[:, OFFENCE].mean(axis=1, keepdims=True)
    roles = 10 * np.exp(2j * np.pi * np.arange(5) / 5)
    for _ in range(8):
        roles = np.mean([offence[assigned(offence, roles)] for offence in offences], axis=0)
    return roles


def aligned(frame: Array, roles: Array) -> Array:
    """An order for one frame's eleven: attackers by role, and each defender in his man's."""
    offence = assigned(frame[OFFENCE] - frame[OFFENCE].mean(), roles)
    defence = assigned(frame[DEFENCE], marking_spots(frame)[offence])
    return np.concatenate([[BALL], offence + OFFENCE.start, defence + DEFENCE.start])


def constant_velocity(at: Array) -> Array:
    """By frame. Like the ghosts, it knows the defence in the first two."""
    return at[0, DEFENCE] + np.arange(len(at))[:, None] * (at[1, DEFENCE] - at[0, DEFENCE])


def man_marking(at: Array) -> Array:
    defence, spots = at[:, DEFENCE].copy(), marking_spots(at)
    spots = spots[:, assigned(spots[1], defence[1])]
    for frame in range(2, len(at)):
        step = PURSUIT * (spots[frame] - defence[frame - 1])
        defence[frame] = defence[frame - 1] + step / np.maximum(abs(step) * RATE / TOP_SPEED, 1)
    return defence
