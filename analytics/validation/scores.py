"""Scores, each with a bootstrap interval."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

RESAMPLES = 1000
LEVEL = 0.95
SEED = 2017
FEWEST = 5  # below this, a correlation is mostly chance, and a resample often has none


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    sample_size: int


def brier(forecasts: ArrayLike, outcomes: ArrayLike) -> NDArray[np.float64]:
    """Of each match: the mean over the three outcomes, as in the thesis, and not their sum."""
    return ((np.asarray(forecasts) - np.eye(3)[np.asarray(outcomes, int)]) ** 2).mean(axis=1)


def mean(values: ArrayLike) -> Estimate | None:
    return _bootstrap(np.mean, values)


def skill(errors: ArrayLike, reference_errors: ArrayLike) -> Estimate | None:
    """The Brier skill score. Matches are resampled in pairs."""
    return _bootstrap(
        lambda ours, theirs, axis: 1 - ours.mean(axis) / theirs.mean(axis), errors, reference_errors
    )


def gain(errors: ArrayLike, reference_errors: ArrayLike) -> Estimate | None:
    """How much lower the Brier score is, match by match."""
    return mean(np.subtract(reference_errors, errors))


def correlation(one: ArrayLike, other: ArrayLike) -> Estimate | None:
    return _bootstrap(_pearson, one, other)


def _pearson(one: NDArray[Any], other: NDArray[Any], axis: int) -> NDArray[Any]:
    one, other = (x - x.mean(axis, keepdims=True) for x in (one, other))
    return (one * other).sum(axis) / np.sqrt((one**2).sum(axis) * (other**2).sum(axis))


def _bootstrap(statistic: Callable[..., Any], *samples: ArrayLike) -> Estimate | None:
    """Over the cases that every sample has. None where too few are left."""
    cases = np.array(samples, float)
    cases = cases[:, ~np.isnan(cases).any(axis=0)]
    cases = cases[:, np.lexsort(cases.round(9))]  # so that ids and row order play no part
    if cases.shape[1] < FEWEST:
        return None
    with np.errstate(invalid="ignore", divide="ignore"):
        draws = np.random.default_rng(SEED).integers(
            cases.shape[1], size=(RESAMPLES, cases.shape[1])
        )
        value, resampled = statistic(*cases, axis=-1), statistic(*cases[:, draws], axis=-1)
    if np.isnan(value):
        return None
    low, high = np.nanquantile(resampled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2])
    return Estimate(float(value), float(low), float(high), cases.shape[1])
