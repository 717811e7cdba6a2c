"""A baseline: ridge plus-minus, which explains each match's margin by who played how much of it."""

from scipy import sparse
from sklearn.linear_model import Ridge

from touchline.core.arrays import Floats

# A match's margin varies about this many times as much as players' effects on it do.
PENALTY = 50


def plus_minus(shares: sparse.csr_array, margins: Floats) -> Floats:
    """`shares` has a row for each match: a player's share of it, negative for the away side."""
    return Ridge(PENALTY, solver="sparse_cg", tol=1e-9).fit(shares, margins).coef_
