"""Looking back and ahead along a sequence, without a loop."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def latest(is_marked: NDArray[Any]) -> NDArray[np.int64]:
    """For each row, the last marked row up to it, or else the first row."""
    return np.maximum.accumulate(np.where(is_marked, np.arange(len(is_marked)), 0))


def soonest(is_marked: NDArray[Any]) -> NDArray[np.int64]:
    """For each row, the first marked row from it on, or else the last row."""
    return len(is_marked) - 1 - latest(is_marked[::-1])[::-1]
