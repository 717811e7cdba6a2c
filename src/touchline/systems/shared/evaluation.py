"""Holding games out of training, and scoring forecasts on them."""

import hashlib
from collections.abc import Sequence

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask

HELD_OUT_SHARE = 0.15
CALIBRATION_BINS = 10


def held_out(names: Sequence[str]) -> Mask:
    """Which of these games to leave out of training. Of two or more, some are always on each side.

    They are chosen by a hash of their names, so that the order of loading plays no part.
    """
    digests = [hashlib.sha256(name.encode()).hexdigest() for name in names]
    count = min(max(round(HELD_OUT_SHARE * len(names)), 1), len(names) - 1)
    rank = np.argsort(np.argsort(digests))
    return rank < count


def calibration_error(chances: Floats, outcome: Integers) -> float:
    """The mean gap between the forecast chance of an outcome and how often it happened.

    `chances` is (cases, outcomes), and `outcome` is the column that came true in each case. Each
    outcome's forecasts are sorted into bins of equal size, and the gap is taken within a bin.
    """
    errors = chances - np.eye(chances.shape[1])[outcome]
    by_forecast = np.take_along_axis(errors, np.argsort(chances, axis=0), axis=0)
    bins = np.array_split(by_forecast, CALIBRATION_BINS)
    return float(np.mean([abs(in_bin.mean(axis=0)) for in_bin in bins]))
