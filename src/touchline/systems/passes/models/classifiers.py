"""The chance that a pass fails, or leads to a shot: logistic, with trees where they help."""

from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from touchline.core.arrays import Array
from touchline.systems.passes.models.features import LOCATION
from touchline.systems.shared.training import HeldOutScore

MAX_FOLDS = 10
LONE_MATCH_FOLDS = 4
MIN_CASES = 5  # of each outcome, in what every fold learns from
INVERSE_RIDGE = 0.03  # scikit-learn's C, on standardised features
TREES = 150
_BOOSTING = {
    "objective": "binary",
    "learning_rate": 0.02,
    "min_data_in_leaf": 30,
    "feature_fraction": 0.5,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbose": -1,
}


@dataclass
class Classifier:
    """A logistic regression on a pass's features, with or without boosted trees on top."""

    constant: float
    coefficients: "pd.Series[float]"  # in log odds for each unit of a feature
    trees: lightgbm.Booster | None = None  # which add to the log odds

    @classmethod
    def fit(cls, features: pd.DataFrame, labels: Array) -> "Classifier":
        """The ridge regression alone. `labels` says whether the outcome followed each pass."""
        centre = features.mean()
        spread = features.std().replace(0, 1)
        regression = LogisticRegression(C=INVERSE_RIDGE, solver="newton-cholesky")
        regression.fit((features - centre) / spread, labels)
        coefficients = regression.coef_[0] / spread
        return cls(regression.intercept_[0] - coefficients @ centre, coefficients)

    def boosted(self, features: pd.DataFrame, labels: Array) -> "Classifier":
        """This regression, with trees fitted to what it leaves unexplained."""
        data = lightgbm.Dataset(features, labels, init_score=self.log_odds(features))
        leaves = int(np.clip(np.sqrt(len(features)) / 15, 4, 31))  # more data bears larger trees
        trees = lightgbm.train(_BOOSTING | {"num_leaves": leaves}, data, TREES)
        return Classifier(self.constant, self.coefficients, trees)

    def log_odds(self, features: pd.DataFrame) -> Array:
        """The log odds of the outcome, for each row of `features`."""
        linear = features[self.coefficients.index].to_numpy() @ self.coefficients.to_numpy()
        extra = self.trees.predict(features, raw_score=True) if self.trees and len(features) else 0
        return self.constant + linear + extra


@dataclass
class CrossFit:
    """A classifier for each fold, so that no pass is valued by one that saw how it ended."""

    fold_by_game: dict[int, int]
    models: list[Classifier]  # each leaves its fold out, and one more was trained on them all
    learned: dict[str, Any]  # which candidate was chosen, and the regression's terms
    scores: list[HeldOutScore]

    def predict(self, features: pd.DataFrame, game_id: int, share_played: Array) -> Array:
        """The chance of the outcome, for passes of one game. See `cross_fit` for the arguments."""
        fold = _folds(self.fold_by_game, np.full(len(features), game_id), share_played)
        return _predict_by_fold(self.models, features, fold)


def cross_fit(
    features: pd.DataFrame, labels: Array, game_id: Array, share_played: Array
) -> CrossFit | None:
    """Fit each candidate to each fold's complement, and keep the best by held-out log loss.

    Every argument has a row for each pass. A fold is one match, or a tenth of many. A lone match
    is split by `share_played`, the share of its actions that came before the pass. Returns None if
    either outcome is too rare.
    """
    fold_by_game = {int(id): place % MAX_FOLDS for place, id in enumerate(pd.unique(game_id))}
    fold = _folds(fold_by_game, game_id, share_played)
    training_sets = [fold != number for number in range(fold.max(initial=0) + 1)]
    if any(np.bincount(labels[rows], minlength=2).min() < MIN_CASES for rows in training_sets):
        return None
    training_sets.append(np.ones(len(features), bool))

    candidates: dict[str, list[Classifier]] = {"location": [], "logistic": [], "boosted": []}
    for rows in training_sets:
        logistic = Classifier.fit(features[rows], labels[rows])
        candidates["location"].append(Classifier.fit(features.loc[rows, LOCATION], labels[rows]))
        candidates["logistic"].append(logistic)
        candidates["boosted"].append(logistic.boosted(features[rows], labels[rows]))

    scores, losses = [], {}
    for name, models in candidates.items():
        chances = _predict_by_fold(models, features, fold)
        losses[name] = float(log_loss(labels, chances))
        auc = float(roc_auc_score(labels, chances))
        scores.append(HeldOutScore(name, "log_loss", losses[name], len(features)))
        scores.append(HeldOutScore(name, "auc", auc, len(features)))
    chosen = "boosted" if losses["boosted"] < losses["logistic"] else "logistic"

    on_all_passes = candidates["logistic"][-1]
    terms = pd.DataFrame({"per_unit": on_all_passes.coefficients, "spread": features.std()})
    terms.loc["constant"] = on_all_passes.constant, 0
    learned = {"chosen": chosen, "terms": terms.to_dict("index")}
    return CrossFit(fold_by_game, candidates[chosen], learned, scores)


def _predict_by_fold(models: list[Classifier], features: pd.DataFrame, fold: Array) -> Array:
    chances = np.empty(len(features))
    for number in np.unique(fold):
        rows = fold == number
        chances[rows] = expit(models[number].log_odds(features[rows]))
    return chances


def _folds(fold_by_game: dict[int, int], game_id: Array, share_played: Array) -> Array:
    """Each pass's fold. It is -1, and so the last model, in a game that none was trained on."""
    fold = pd.Series(game_id).map(fold_by_game).fillna(-1).to_numpy(int)
    is_lone_match = (len(fold_by_game) == 1) & (fold == 0)
    return np.where(is_lone_match, (share_played * LONE_MATCH_FOLDS).astype(int), fold)
