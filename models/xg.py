"""Expected goals: a logistic regression on what is known as the shot is struck."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import special

from touchline.core.arrays import Floats
from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import SHOTS, Restart, Type
from touchline.models.actions import Actions, ActionValues, to_goal

# Few pools have many penalties, so their rate starts from the usual one, as if from this many.
PRIOR_PENALTY_RATE = 0.76
PRIOR_PENALTIES = 20
MOVE_SECONDS = 5  # an action earlier than this did not set the shot up


def train(batches: Iterable[Actions]) -> dict[str, Any]:
    """Fit logit P(goal) = constant + coefficients . features to every shot but the penalties.

    The result has the `constant`, the `coefficients` by feature, and a penalty's chance.
    """
    from sklearn.linear_model import LogisticRegression  # slow to import, and `rate` needs none

    feature_parts, goals, penalties = [], [], []
    for actions in batches:
        is_shot = actions.is_shot & ~actions.is_penalty
        features = _features(actions)
        feature_parts.append(np.column_stack([column[is_shot] for column in features.values()]))
        goals += actions.is_goal[is_shot].tolist()
        penalties += actions.is_goal[actions.is_penalty].tolist()
    if len(set(goals)) < 2:
        raise TouchlineError("expected goals need a shot that scored, and one that did not")
    regression = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    fit = regression.fit(np.vstack(feature_parts), goals)
    return {
        "constant": float(fit.intercept_[0]),
        "coefficients": dict(zip(features, fit.coef_[0].tolist(), strict=True)),
        "penalty": penalty_rate(penalties),
    }


def rate(learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]:
    """Each shot's `xg` and `finishing`, in goals, given what `train` returned.

    A shot's xg is its chance of scoring. Its finishing is 1 if it scored and 0 if not, less its xg.
    An action that is no shot has neither.
    """
    terms = (learned["coefficients"][name] * column for name, column in _features(actions).items())
    chance = special.expit(learned["constant"] + sum(terms))
    chance = np.where(actions.is_penalty, learned["penalty"], chance)
    chance = np.where(actions.is_shot, chance, np.nan)
    return {
        "xg": ActionValues(0 * chance, chance),
        "finishing": ActionValues(chance, 1.0 * actions.is_goal),
    }


def penalty_rate(scored: list[bool]) -> float:
    """A penalty's chance of scoring, from whether each that was seen did, and from the prior."""
    prior_goals = PRIOR_PENALTY_RATE * PRIOR_PENALTIES
    return (sum(scored) + prior_goals) / (len(scored) + PRIOR_PENALTIES)


def _features(actions: Actions) -> dict[str, Floats]:
    """Each feature's column, with a row for every action: where it is from, and what led to it."""
    metres, angle = to_goal(actions.x.astype(float), actions.y.astype(float))
    is_header = actions.type_id == Type.HEADED_SHOT
    previous = actions.earlier(1)
    seconds_since = actions.clock_seconds - actions.clock_seconds[previous]
    is_recent = (seconds_since <= MOVE_SECONDS) & ~actions.is_first
    is_ours = is_recent & actions.is_same_team(previous)

    def after(*types: Type) -> Floats:
        return 1.0 * (is_ours & np.isin(actions.type_id[previous], types))

    return {
        "metres": metres,
        "log_metres": np.log1p(metres),
        "angle": angle,
        "header": 1.0 * is_header,
        "header_metres": is_header * metres,
        "free_kick": 1.0 * (actions.restart_id == Restart.FREE_KICK),
        "after_cross": after(Type.CROSS),
        "after_set_piece": after(Type.CORNER, Type.FREE_KICK_PASS, Type.THROW_IN),
        "after_pass": after(Type.PASS, Type.LONG_PASS),
        "after_run": after(Type.BALL_CARRY, Type.TAKE_ON),
        "after_aerial_duel": after(Type.AERIAL_DUEL),
        "after_shot": after(*SHOTS),
        "after_opponent": 1.0 * (is_recent & ~is_ours),
    }
