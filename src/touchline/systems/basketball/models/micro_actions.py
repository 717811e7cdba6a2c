"""Passes, screens and cuts, found by rule in the frames."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from touchline.core.arrays import Mask, following
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import BALL, DEFENCE, FRAME_RATE, OFFENCE

FRONT_COURT = 40  # feet from the hoop
STANDING, MOVING = 4, 5  # feet a second
SCREEN_FEET = 4  # at most, from the screener to the defender whom he screens
USER_FEET = 8  # at most, from the screener to the teammate who uses the screen
CUT_FEET = 9  # at least, gained on the hoop in a second
CUT_END = 12  # feet from the hoop, at most, where a cut ends
PAUSE_FRAMES = 2 * FRAME_RATE  # after which a player's screen or cut is a new one


class MicroAction(NamedTuple):
    """One attacker's action, which is worth the change in expected points from start to end."""

    action: str  # "pass", "screen" or "cut"
    attacker: int  # from 0
    start: int  # a frame of the possession, from 0
    end: int


def micro_actions(possession: Possession) -> Iterator[MicroAction]:
    """The possession's passes, then its screens, then its cuts."""
    yield from _passes(possession)
    yield from _screens(possession)
    yield from _cuts(possession)


def _passes(possession: Possession) -> Iterator[MicroAction]:
    holders, last = possession.holders, len(possession) - 1
    # A ball that flies past a teammate is not his, so he must have it for two frames running.
    is_steady = (holders == following(holders)) | (holders == np.append(0, holders[:-1]))
    held = np.flatnonzero((holders > 0) & is_steady).tolist()
    for release, catch in pairwise(held):
        if holders[release] != holders[catch]:
            yield MicroAction("pass", holders[release] - 1, release, min(catch + 1, last))


def _screens(possession: Possession) -> Iterator[MicroAction]:
    offence, defence = possession.positions[:, OFFENCE], possession.positions[:, DEFENCE]
    speed = abs(possession.velocity[:, OFFENCE])
    nearest_defender = abs(offence[:, :, None] - defence[:, None]).argmin(axis=2)
    guard = np.take_along_axis(defence, nearest_defender, axis=1)
    # By frame, screener and the teammate who uses the screen.
    is_set = abs(offence[:, :, None] - guard[:, None]) < SCREEN_FEET
    is_set &= abs(offence[:, :, None] - offence[:, None]) < USER_FEET
    is_set &= speed[:, None] > MOVING
    is_screening = is_set.any(axis=2) & (speed < STANDING) & _is_off_ball(possession)
    last = len(possession) - 1
    for frame, attacker in _onsets(is_screening):
        yield MicroAction("screen", attacker, max(frame - 1, 0), min(frame + FRAME_RATE, last))


def _cuts(possession: Possession) -> Iterator[MicroAction]:
    to_hoop = abs(possession.positions[:, OFFENCE])
    a_second_ago = np.maximum(np.arange(len(possession)) - FRAME_RATE, 0)
    gained = to_hoop[a_second_ago] - to_hoop
    is_cutting = (gained >= CUT_FEET) & (to_hoop <= CUT_END) & _is_off_ball(possession)
    last = len(possession) - 1
    for frame, attacker in _onsets(is_cutting):
        yield MicroAction("cut", attacker, max(frame - FRAME_RATE, 0), min(frame + 2, last))


def _is_off_ball(possession: Possession) -> Mask:
    """By frame and attacker: the ball is in the front court, and he was not the last to have it."""
    is_in_front_court = abs(possession.positions[:, [BALL]]) < FRONT_COURT
    attackers = np.arange(OFFENCE.start, OFFENCE.stop)
    return is_in_front_court & (possession.last_holders[:, None] != attackers)


def _onsets(is_acting: Mask) -> Iterator[tuple[int, int]]:
    """Each (frame, attacker) at which `is_acting` becomes true, first or after a pause."""
    for attacker, column in enumerate(is_acting.T):
        frames = np.flatnonzero(column)
        for frame in frames[np.diff(frames, prepend=-np.inf) > PAUSE_FRAMES]:
            yield frame, attacker
