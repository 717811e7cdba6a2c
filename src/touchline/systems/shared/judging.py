"""Holding games out of training, and scoring forecasts on them."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

HELD_OUT = 0.15
BANDS = 10


def held_out(names: Sequence[str], share: float = HELD_OUT) -> NDArray[np.bool_]:
    """By a hash of each game's name, so that the order of loading plays no part."""
    digests = [hashlib.sha256(name.encode()).hexdigest() for name in names]
    count = min(max(round(share * len(names)), 1), len(names) - 1)
    return np.argsort(np.argsort(digests)) < count


def log_loss(chances: NDArray[Any], outcome: NDArray[Any]) -> float:
    return float(-np.log(chances[np.arange(len(outcome)), outcome].clip(1e-9)).mean())


def calibration_error(chances: NDArray[Any], outcome: NDArray[Any]) -> float:
    """The mean gap between forecast and frequency, over tenths of the forecasts of each outcome."""
    surprises = chances - np.eye(chances.shape[1])[outcome]
    ordered = np.take_along_axis(surprises, np.argsort(chances, axis=0), axis=0)
    return float(np.mean([abs(band.mean(axis=0)) for band in np.array_split(ordered, BANDS)]))
