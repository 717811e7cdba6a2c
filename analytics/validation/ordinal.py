"""The thesis's equation 5.7: logit P(Y <= j) = alpha_j - beta X, for away win < draw < home win."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from statsmodels.miscmodels.ordinal_model import OrderedModel

from touchline.core.arrays import Floats, Integers

OUTCOMES = ["away_win", "draw", "home_win"]
FEWEST_MATCHES = 20
_STEEPEST_AT_OPTIMUM = 1e-3  # if the log likelihood's gradient is larger, the fit did not converge


@dataclass(frozen=True)
class Regression:
    """A fitted ordinal regression of a match's outcome Y on X, the home side's lead."""

    alphas: Floats  # the thresholds, in log odds: below a draw, and below a home win
    beta: float  # in log odds for each unit of X
    p_values: Floats  # of the alphas, then beta

    def predict(self, x: ArrayLike) -> Floats:
        """The chances of the OUTCOMES, with a row for each lead in `x`."""
        log_odds = self.alphas - self.beta * np.reshape(x, (-1, 1))
        return np.diff(special.expit(log_odds), prepend=0, append=1)


def outcome_of(margins: ArrayLike) -> Integers:
    """The place in OUTCOMES of each margin, which is home goals less away goals."""
    return np.sign(np.asarray(margins, int)) + 1


def regress(x: ArrayLike, outcomes: ArrayLike) -> Regression | None:
    """Fit by maximum likelihood to each match's lead `x`, and its outcome's place in OUTCOMES.

    The result is None if the matches are too few or too alike, or if the fit does not converge.
    """
    outcomes = np.asarray(outcomes)
    if len(outcomes) < FEWEST_MATCHES or len(set(outcomes)) < len(OUTCOMES):
        return None
    scale = np.std(np.asarray(x, float))  # metrics differ a hundredfold, which upsets the optimiser
    if not scale:
        return None
    model = OrderedModel(outcomes, np.reshape(x, (-1, 1)) / scale, distr="logit", hasconst=False)
    with warnings.catch_warnings(action="ignore"):
        fit = model.fit(method="bfgs", disp=False, gtol=1e-8)
    if fit.normalized_cov_params is None:
        return None
    if np.abs(model.score(fit.params)).max() > _STEEPEST_AT_OPTIMUM:
        return None

    # statsmodels fits the log of the gap between the thresholds, but the thesis tests each
    # threshold. The delta method carries the covariance over.
    beta, first_alpha, log_gap = fit.params
    gap = np.exp(log_gap)
    alphas = np.array([first_alpha, first_alpha + gap])
    jacobian = np.array([[1, 0, 0], [0, 1, 0], [0, 1, gap]])
    errors = np.sqrt(np.diag(jacobian @ fit.cov_params() @ jacobian.T))
    beta_p, *alpha_ps = 2 * special.ndtr(-np.abs(np.array([beta, *alphas]) / errors))
    return Regression(alphas, beta / scale, np.array([*alpha_ps, beta_p]))
