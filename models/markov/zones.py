"""The geometry of a model's zones, numbered from 1 as store.zone() numbers them."""

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask
from touchline.models.markov.settings import Zones

_ROUNDING = 1e-9  # a gap between zones that is smaller than this is no gap


def turned(zones: Zones) -> Integers:
    """Indexed by zone, the number that the other team gives to the same part of the pitch.

    If the two halves have different rows, it is the zone whose centre is nearest. Zone 0 means
    no zone, and stays 0.
    """
    x, y, _, _ = _boxes(zones)
    # The other team sees the point (x, y) at (1 - x, 1 - y).
    distance = np.hypot(x[:, None] + x - 1, y[:, None] + y - 1)
    return np.concatenate([[0], distance.argmin(axis=1) + 1])


def alike(zones: Zones) -> Mask:
    """A square matrix in which [a, b] says whether zone a may borrow from zone b in smoothing.

    It may if b shares an edge with a, or if b is the mirror image on the other flank of a or of
    such a zone. No zone borrows from itself, and row and column 0 are all False.
    """
    x, y, half_x, half_y = _boxes(zones)
    # A gap is 0 where two zones touch in that direction, and negative where they overlap.
    gap_along = np.abs(x[:, None] - x) - half_x[:, None] - half_x
    is_alike = np.zeros_like(gap_along, bool)
    for flank in (y, 1 - y):
        gap_across = np.abs(y[:, None] - flank) - half_y[:, None] - half_y
        touches = np.maximum(gap_along, gap_across) < _ROUNDING
        is_more_than_a_corner = np.minimum(gap_along, gap_across) < -_ROUNDING
        is_alike |= touches & is_more_than_a_corner
    np.fill_diagonal(is_alike, False)
    return np.pad(is_alike, (1, 0))


def _boxes(zones: Zones) -> tuple[Floats, Floats, Floats, Floats]:
    """Each zone's centre (x, y), and half its length and width, on a pitch of 1 by 1."""
    rows_by_column = np.repeat([zones.own_rows, zones.attacking_rows], zones.columns // 2)
    column = np.repeat(np.arange(zones.columns), rows_by_column)
    row = np.concatenate([np.arange(count) for count in rows_by_column])
    half_x = np.full(len(row), 0.5 / zones.columns)
    half_y = 0.5 / rows_by_column[column]
    x = (2 * column + 1) * half_x
    y = 1 - (2 * row + 1) * half_y  # row 0 is on the attacker's left, where y is 1
    return x, y, half_x, half_y
