"""The thesis's equation 5.7: logit P(Y <= j) = alpha_j - beta X, for away win < draw < home win."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from statsmodels.miscmodels.ordinal_model import OrderedModel

from touchline.core.arrays import Floats

OUTCOMES = ["away_win", "draw", "home_win"]
FEWEST_MATCHES = 20


@dataclass(frozen=True)
class Regression:
    alphas: Floats
    beta: float
    p_values: Floats  # of the alphas, then beta

    def predict(self, x: ArrayLike) -> Floats:
        lead = self.beta * np.reshape(x, (-1, 1))
        return np.diff(special.expit(self.alphas - lead), prepend=0, append=1)


def regress(x: ArrayLike, outcomes: ArrayLike) -> Regression | None:
    """None if these matches are too few, or too alike."""
    outcomes = np.asarray(outcomes)
    if len(outcomes) < FEWEST_MATCHES or len(set(outcomes)) < len(OUTCOMES):
        return None
    scale = np.std(np.asarray(x, float))  # metrics differ a hundredfold, which upsets the optimiser
    if not scale:
        return None
    model = OrderedModel(outcomes, np.reshape(x, (-1, 1)) / scale, distr="logit", hasconst=False)
    with warnings.catch_warnings(action="ignore"):
        fit = model.fit(method="bfgs", disp=False, gtol=1e-8)
    if fit.normalized_cov_params is None or np.abs(model.score(fit.params)).max() > 1e-3:
        return None
    beta, first, log_gap = fit.params
    alphas = np.array([first, first + np.exp(log_gap)])
    # statsmodels fits the log of the gap between thresholds; the thesis tests each threshold.
    jacobian = np.eye(len(fit.params))
    jacobian[-1, -2:] = 1, np.exp(log_gap)
    errors = np.sqrt(np.diag(jacobian @ fit.cov_params() @ jacobian.T))
    p_values = 2 * special.ndtr(-np.abs(np.array([beta, *alphas]) / errors))
    return Regression(alphas, beta / scale, np.roll(p_values, 2))
