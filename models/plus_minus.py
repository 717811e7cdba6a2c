"""A baseline: ridge plus-minus, which explains each match's margin by who played how much of it."""

from scipy import sparse
from sklearn.linear_model import Ridge

from touchline.core.arrays import Floats

# A match's margin varies about this many times as much as players' effects on it do.
PENALTY = 50


def plus_minus(shares: sparse.csr_array, margins: Floats) -> Floats:
    """What each player adds to his side's margin, in goals for a whole match.

    `shares` has a row for each match and a column for each player. It holds the share of the match
    that he played, which is negative for the away side. `margins` are home goals less away goals.
    The effects b minimise |margins - shares b - home advantage|² + PENALTY |b|².
    """
    return Ridge(PENALTY, solver="sparse_cg", tol=1e-9).fit(shares, margins).coef_
