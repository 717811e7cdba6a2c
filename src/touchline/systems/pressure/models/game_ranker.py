"""LambdaMART over pairs of games, each with the one that somebody judged the more pressing."""

import lightgbm
import numpy as np

from touchline.core.arrays import Floats, Integers

FOLDS = 5
TREES = 200
_PARAMETERS = {
    "objective": "lambdarank",
    "learning_rate": 0.05,
    "num_leaves": 6,
    "min_data_in_leaf": 10,
    "min_data_in_bin": 1,
    "deterministic": True,
    "force_row_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}


def scores(features: Floats, pairs: Integers) -> Floats:
    """A score for each row of `features`, on no fixed scale. Higher is more pressing.

    `pairs` is (pairs, 2). Each holds two row numbers of `features`, the more pressing first.
    """
    relevance = np.tile([1, 0], len(pairs))
    training = lightgbm.Dataset(features[pairs.ravel()], relevance, group=[2] * len(pairs))
    return np.asarray(lightgbm.train(_PARAMETERS, training, TREES).predict(features))


def held_out_agreement(features: Floats, pairs: Integers) -> float:
    """The share of pairs put in order by a ranker that has not seen them. A tie counts half."""
    agreed = np.zeros(len(pairs))
    for fold in range(FOLDS):
        is_held_out = np.arange(len(pairs)) % FOLDS == fold
        predicted = scores(features, pairs[~is_held_out])
        more, less = predicted[pairs[is_held_out].T]
        agreed[is_held_out] = (np.sign(more - less) + 1) / 2
    return float(agreed.mean())
