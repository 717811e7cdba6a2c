"""LambdaMART over pairs of games, each with the one that somebody judged the more pressing."""

import lightgbm
import numpy as np

from touchline.core.arrays import Floats, Integers

FOLDS = 5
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
    """For every game. A pair holds two rows of the features, the more pressing first."""
    lessons = lightgbm.Dataset(
        features[pairs.ravel()], np.tile([1, 0], len(pairs)), group=[2] * len(pairs)
    )
    return np.asarray(lightgbm.train(_PARAMETERS, lessons, 200).predict(features))


def held_out_agreement(features: Floats, pairs: Integers) -> float:
    """The share of pairs put in order by a ranker that has not seen them. A tie counts half."""
    fold, agreed = np.arange(len(pairs)) % FOLDS, np.zeros(len(pairs))
    for held_out in range(FOLDS):
        more, less = scores(features, pairs[fold != held_out])[pairs[fold == held_out].T]
        agreed[fold == held_out] = (np.sign(more - less) + 1) / 2
    return float(agreed.mean())
