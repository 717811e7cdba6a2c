"""Passes, screens and cuts, found by rule in the frames."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from touchline.systems.basketball.models.possession import Array, Possession
from touchline.systems.basketball.vocabulary import BALL, DEFENCE, OFFENCE, RATE

FRONT_COURT = 40  # feet from the hoop
STANDING, MOVING = 4, 5  # feet a second
SCREEN_FEET, USER_FEET = 4, 8  # from the screened defender, and from the teammate whom he guards
CUT_FEET, CUT_END = 9, 12  # gained on the hoop in a second, and left


class MicroAction(NamedTuple):
    action: str
    attacker: int  # from 0
    start: int
    end: int


def micro_actions(possession: Possession) -> Iterator[MicroAction]:
    at, speed, last = possession.at, abs(possession.velocity[:, OFFENCE]), len(possession) - 1
    # A ball that flies past a teammate is not his.
    holders = possession.holders
    is_steady = (holders == np.append(holders[1:], holders[-1])) | (
        holders == np.append(0, holders[:-1])
    )
    held = np.flatnonzero((holders > 0) & is_steady).tolist()
    for release, catch in pairwise(held):
        if holders[release] != holders[catch]:
            yield MicroAction("pass", holders[release] - 1, release, min(catch + 1, last))

    is_off_ball = (possession.last_holders[:, None] != np.arange(1, 6)) & (
        abs(at[:, [BALL]]) < FRONT_COURT
    )
    offence = at[:, OFFENCE]
    guard = np.take_along_axis(
        at[:, DEFENCE], abs(offence[:, :, None] - at[:, None, DEFENCE]).argmin(axis=2), 1
    )
    # By frame, screener and the teammate who uses the screen.
    is_set = (abs(offence[:, :, None] - guard[:, None]) < SCREEN_FEET) & (speed[:, None] > MOVING)
    is_set &= abs(offence[:, :, None] - offence[:, None]) < USER_FEET
    for frame, attacker in _onsets(is_set.any(axis=2) & (speed < STANDING) & is_off_ball):
        yield MicroAction("screen", attacker, max(frame - 1, 0), min(frame + RATE, last))

    earlier = abs(offence)[np.maximum(np.arange(last + 1) - RATE, 0)]
    for frame, attacker in _onsets(
        (earlier - abs(offence) >= CUT_FEET) & (abs(offence) <= CUT_END) & is_off_ball
    ):
        yield MicroAction("cut", attacker, max(frame - RATE, 0), min(frame + 2, last))


def _onsets(is_so: Array) -> Iterator[tuple[int, int]]:
    """Where it becomes so for an attacker, after two seconds of not."""
    for attacker, column in enumerate(is_so.T):
        frames = np.flatnonzero(column)
        yield from ((frame, attacker) for frame in frames[np.diff(frames, prepend=-99) > 2 * RATE])
