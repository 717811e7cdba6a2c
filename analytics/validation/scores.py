"""The statistics that a metric is measured by, each with a bootstrap interval."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from touchline.core.arrays import Floats

RESAMPLES = 1000
LEVEL = 0.95
SEED = 2017
FEWEST_CASES = 5  # below this, a correlation is mostly chance, and a resample often has none


class Estimate(NamedTuple):
    """A statistic, its 95% interval, and how many matches or players it rests on."""

    value: float
    low: float
    high: float
    sample_size: int


def brier(forecasts: ArrayLike, outcomes: ArrayLike) -> Floats:
    """Each match's Brier score: the mean over the three outcomes of (chance - happened)².

    `forecasts` has three chances for each match, and `outcomes` says which happened, from 0. The
    thesis takes the mean, where some authors take the sum.
    """
    happened = np.eye(3)[np.asarray(outcomes, int)]
    return ((np.asarray(forecasts) - happened) ** 2).mean(axis=1)


def mean(values: ArrayLike) -> Estimate | None:
    """The mean of the values that are not NaN, or None if they are too few."""
    return _bootstrap(np.mean, values)


def skill(errors: ArrayLike, reference_errors: ArrayLike) -> Estimate | None:
    """The Brier skill score, 1 - mean error / mean reference error. Above 0 beats the reference.

    Both have a Brier score for each of the same matches, which are resampled together.
    """
    return _bootstrap(_skill, errors, reference_errors)


def gain(errors: ArrayLike, reference_errors: ArrayLike) -> Estimate | None:
    """How much lower a match's Brier score is than the reference's, on average."""
    return mean(np.subtract(reference_errors, errors))


def correlation(one: ArrayLike, other: ArrayLike) -> Estimate | None:
    """Pearson's correlation of paired values, or None if they are too few or one never varies."""
    return _bootstrap(_pearson, one, other)


def _skill(errors: Floats, reference_errors: Floats, axis: int) -> Floats:
    return 1 - errors.mean(axis) / reference_errors.mean(axis)


def _pearson(one: Floats, other: Floats, axis: int) -> Floats:
    one = one - one.mean(axis, keepdims=True)
    other = other - other.mean(axis, keepdims=True)
    return (one * other).sum(axis) / np.sqrt((one**2).sum(axis) * (other**2).sum(axis))


def _bootstrap(statistic: Callable[..., Any], *samples: ArrayLike) -> Estimate | None:
    """`statistic(*samples, axis=-1)` with its percentile interval, from resampling the cases.

    Each sample has a value for each case, and a case with any NaN is left out. The result is None
    if too few are left, or if the statistic is undefined.
    """
    cases = np.array(samples, float)
    cases = cases[:, ~np.isnan(cases).any(axis=0)]
    cases = cases[:, np.lexsort(cases.round(9))]  # so that ids and row order play no part
    size = cases.shape[1]
    if size < FEWEST_CASES:
        return None
    draws = np.random.default_rng(SEED).integers(size, size=(RESAMPLES, size))
    with np.errstate(invalid="ignore", divide="ignore"):
        value = statistic(*cases, axis=-1)
        resampled = statistic(*cases[:, draws], axis=-1)
    if np.isnan(value):
        return None
    low, high = np.nanquantile(resampled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return Estimate(float(value), float(low), float(high), size)
