"""The geometry of a model's zones, numbered from 1 as store.zone() numbers them."""

import numpy as np
from numpy.typing import NDArray

from touchline.models.markov.settings import Zones


def _boxes(zones: Zones) -> NDArray[np.float64]:
    """Each zone's centre and half its size, as x, y, half_x and half_y, on a pitch of 1 by 1."""
    rows = np.repeat([zones.own_rows, zones.attacking_rows], zones.columns // 2)
    column = np.repeat(np.arange(zones.columns), rows)
    row = np.concatenate([np.arange(count) for count in rows])
    half_x, half_y = np.full(len(row), 0.5 / zones.columns), 0.5 / rows[column]
    return np.array([(2 * column + 1) * half_x, 1 - (2 * row + 1) * half_y, half_x, half_y])


def turned(zones: Zones) -> NDArray[np.int64]:
    """By zone, the zone that the other team calls it. Zone 0, which is no zone, stays."""
    x, y, _, _ = _boxes(zones)
    nearest = np.hypot(x[:, None] + x - 1, y[:, None] + y - 1).argmin(axis=1)
    return np.concatenate([[0], nearest + 1])


def alike(zones: Zones) -> NDArray[np.bool_]:
    """By zone, those that share an edge with it, and the same on the other flank."""
    x, y, half_x, half_y = _boxes(zones)
    along = np.abs(x[:, None] - x) - half_x[:, None] - half_x
    is_alike = np.zeros_like(along, bool)
    for flank in (y, 1 - y):
        across = np.abs(y[:, None] - flank) - half_y[:, None] - half_y
        is_alike |= (np.maximum(along, across) < 1e-9) & (np.minimum(along, across) < -1e-9)
    np.fill_diagonal(is_alike, False)
    return np.pad(is_alike, (1, 0))
