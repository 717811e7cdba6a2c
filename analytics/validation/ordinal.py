"""The thesis's equation 5.7: logit P(Y <= j) = alpha_j - beta X, for away win < draw < home win."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import special
from statsmodels.miscmodels.ordinal_model import OrderedModel

OUTCOMES = ["away_win", "draw", "home_win"]
FEWEST_MATCHES = 20

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Regression:
    alphas: Floats
    betas: Floats
    p_values: Floats  # of the alphas, then the betas

    def predict(self, x: ArrayLike) -> Floats:
        lead = np.reshape(x, (-1, len(self.betas))) @ self.betas
        return np.diff(special.expit(self.alphas - lead[:, None]), prepend=0, append=1)


def regress(x: ArrayLike, outcomes: ArrayLike) -> Regression | None:
    """X has a column for each predictor. None if these matches are too few, or too alike."""
    outcomes = np.asarray(outcomes)
    if len(outcomes) < FEWEST_MATCHES or len(set(outcomes)) < len(OUTCOMES):
        return None
    x = np.reshape(x, (len(outcomes), -1))
    scale = x.std(axis=0)  # metrics differ a hundredfold in size, which upsets the optimiser
    if not scale.all():
        return None
    model = OrderedModel(outcomes, x / scale, distr="logit", hasconst=False)
    with warnings.catch_warnings(action="ignore"):
        fit = model.fit(method="bfgs", disp=False, gtol=1e-8)
    if fit.normalized_cov_params is None or np.abs(model.score(fit.params)).max() > 1e-3:
        return None
    *betas, first, log_gap = fit.params
    alphas = np.array([first, first + np.exp(log_gap)])
    # statsmodels fits the log of the gap between thresholds; the thesis tests each threshold.
    jacobian = np.eye(len(fit.params))
    jacobian[-1, -2:] = 1, np.exp(log_gap)
    errors = np.sqrt(np.diag(jacobian @ fit.cov_params() @ jacobian.T))
    p_values = 2 * special.ndtr(-np.abs(np.array([*betas, *alphas]) / errors))
    return Regression(alphas, np.array(betas) / scale, np.roll(p_values, 2))
