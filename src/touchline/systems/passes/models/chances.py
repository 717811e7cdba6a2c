"""The chance that a pass fails, or leads to a shot: logistic, with trees where they help."""

from dataclasses import dataclass
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

from touchline.systems.passes.models.features import LOCATION
from touchline.systems.passes.models.frames import Array
from touchline.systems.shared.learning import HeldOutScore

MAX_FOLDS = 10
LONE_MATCH_FOLDS = 4
FEWEST = 5  # of each outcome, in what every fold learns from
STRENGTH = 0.03  # of the data against the ridge, on standardised features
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
class Chance:
    constant: float
    coefficients: "pd.Series[float]"  # per unit
    trees: lightgbm.Booster | None = None  # which add to the log odds

    @classmethod
    def fit(cls, passes: pd.DataFrame, happened: Array) -> "Chance":
        centre, spread = passes.mean(), passes.std().replace(0, 1)
        fit = LogisticRegression(C=STRENGTH, solver="newton-cholesky")
        coefficients = fit.fit((passes - centre) / spread, happened).coef_[0] / spread
        return cls(fit.intercept_[0] - coefficients @ centre, coefficients)

    def boosted(self, passes: pd.DataFrame, happened: Array) -> "Chance":
        lessons = lightgbm.Dataset(passes, happened, init_score=self.log_odds(passes))
        leaves = int(np.clip(np.sqrt(len(passes)) / 15, 4, 31))
        trees = lightgbm.train(_BOOSTING | {"num_leaves": leaves}, lessons, TREES)
        return Chance(self.constant, self.coefficients, trees)

    def log_odds(self, passes: pd.DataFrame) -> Array:
        linear = passes[self.coefficients.index].to_numpy() @ self.coefficients.to_numpy()
        extra = self.trees.predict(passes, raw_score=True) if self.trees and len(passes) else 0
        return self.constant + linear + extra


@dataclass
class CrossFit:
    """A model for each fold, so that no pass is valued by one that saw how it ended."""

    folds: dict[int, int]  # by game
    models: list[Chance]  # the last learned from every fold
    learned: dict[str, Any]
    scores: list[HeldOutScore]

    def __call__(self, passes: pd.DataFrame, game_id: int, progress: Array) -> Array:
        fold = _folds(self.folds, np.full(len(passes), game_id), progress)
        chances = np.empty(len(passes))
        for number in np.unique(fold):
            chances[fold == number] = expit(self.models[number].log_odds(passes[fold == number]))
        return chances


def cross_fit(
    passes: pd.DataFrame, happened: Array, game_id: Array, progress: Array
) -> CrossFit | None:
    """Leaves out a match at a time, or a tenth of them; or of a lone match, by `progress`."""
    folds = {int(id): place % MAX_FOLDS for place, id in enumerate(pd.unique(game_id))}
    fold = _folds(folds, game_id, progress)
    trials = [fold != number for number in range(fold.max(initial=0) + 1)]
    if min(np.bincount(happened[rows], minlength=2).min() for rows in trials) < FEWEST:
        return None
    trials.append(np.ones(len(passes), bool))
    logistic = [Chance.fit(passes[rows], happened[rows]) for rows in trials]
    rivals = {
        "location": [Chance.fit(passes.loc[rows, LOCATION], happened[rows]) for rows in trials],
        "logistic": logistic,
        "boosted": [
            m.boosted(passes[r], happened[r]) for m, r in zip(logistic, trials, strict=True)
        ],
    }
    scores, losses = [], {}
    for name, models in rivals.items():
        chances = np.empty(len(passes))
        for model, rows in zip(models, trials[:-1], strict=False):
            chances[~rows] = expit(model.log_odds(passes[~rows]))
        losses[name] = log_loss(happened, chances)
        measures = {"log_loss": losses[name], "auc": roc_auc_score(happened, chances)}
        scores += [
            HeldOutScore(name, what, float(value), len(passes)) for what, value in measures.items()
        ]
    chosen = min(["logistic", "boosted"], key=losses.__getitem__)
    terms = pd.DataFrame({"per_unit": logistic[-1].coefficients, "spread": passes.std()})
    terms.loc["constant"] = logistic[-1].constant, 0
    learned = {"chosen": chosen, "terms": terms.to_dict("index")}
    return CrossFit(folds, rivals[chosen], learned, scores)


def _folds(folds: dict[int, int], game_id: Array, progress: Array) -> Array:
    """-1, and so the last model, for a game that none learned from."""
    fold = pd.Series(game_id).map(folds).fillna(-1).to_numpy(int)
    return np.where(
        (len(folds) == 1) & (fold == 0), (progress * LONE_MATCH_FOLDS).astype(int), fold
    )
