"""Names for NumPy's arrays, and ways to look along one without a loop."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_KNUTHS_MULTIPLIER = np.int64(0x61C8864680B583EB)  # which spreads keys evenly over a hash table


def is_any(column: Array, *values: int) -> Mask:
    """Which rows hold one of `values`. On one match, np.isin's set-up outweighs its work."""
    column = np.ascontiguousarray(column)  # a field of records is slow to compare in place
    found = np.zeros(len(column), bool)
    for value in values:
        found |= column == int(value)
    return found


def following(column: Array) -> Array:
    """Each row's successor. The last row gets itself."""
    return column.take(np.arange(1, len(column) + 1), mode="clip")


def preceding(column: Array) -> Array:
    """Each row's predecessor. The first row gets itself."""
    return column.take(np.arange(-1, len(column) - 1), mode="clip")


def latest(is_marked: Array) -> Integers:
    """For each row, the index of the last marked row up to it, or else of the first row."""
    return np.maximum.accumulate(np.where(is_marked, np.arange(len(is_marked)), 0))


def soonest(is_marked: Array) -> Integers:
    """For each row, the index of the first marked row from it on, or else of the last row."""
    return len(is_marked) - 1 - latest(is_marked[::-1])[::-1]


def pair(match_id: Integers, number: Integers) -> Integers:
    """One number for both, in order of match and then of `number`, such as a seq or a player."""
    return (match_id.astype(np.int64) << 32) | number


def find_sorted(known: Integers, wanted: Integers) -> Integers:
    """The index of each of `wanted` in `known`, which is in rising order, or else len(known).

    A night looks up every step of every match. A hash table finds nine in ten, and a binary search
    the rest. The search alone, or importing pandas for its table, would slow the night measurably.
    """
    not_there, bits = len(known), (8 * len(known) + 1).bit_length()

    def slot(keys: Integers) -> Integers:
        return (keys.astype(np.int64) * _KNUTHS_MULTIPLIER) >> (64 - bits)

    table = np.full(1 << bits, not_there)
    table[slot(known)] = np.arange(len(known))
    place = table[slot(wanted)]

    padded = np.append(known, -1)
    missed = np.flatnonzero(padded[place] != wanted)
    found = np.searchsorted(known, wanted[missed])
    place[missed] = np.where(padded[found] == wanted[missed], found, not_there)
    return place
