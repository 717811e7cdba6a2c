"""Expected goals: a logistic regression on what is known as the shot is struck."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy import special

from touchline.core.arrays import Floats
from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import SHOTS, Restart, Type
from touchline.models.actions import Actions, ActionValues, to_goal

# Few pools have many penalties, so their rate starts from the usual one, worth this many.
USUAL_PENALTY, USUAL_PENALTIES = 0.76, 20
MOVE_SECONDS = 5  # an action earlier than this did not set the shot up


def train(batches: Iterable[Actions]) -> dict[str, Any]:
    from sklearn.linear_model import LogisticRegression  # scoring has no need of it

    parts, goals, penalties = [], [], []
    for actions in batches:
        is_penalty = actions.restart_id == Restart.PENALTY
        is_shot, features = actions.is_shot & ~is_penalty, _features(actions)
        parts.append(np.column_stack([column[is_shot] for column in features.values()]))
        goals += actions.is_goal[is_shot].tolist()
        penalties += actions.is_goal[is_penalty].tolist()
    if len(set(goals)) < 2:
        raise TouchlineError("expected goals need a shot that scored, and one that did not")
    fit = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(np.vstack(parts), goals)
    return {
        "constant": float(fit.intercept_[0]),
        "coefficients": dict(zip(features, fit.coef_[0].tolist(), strict=True)),
        "penalty": penalty_rate(penalties),
    }


def rate(learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]:
    terms = (learned["coefficients"][name] * column for name, column in _features(actions).items())
    chance = special.expit(learned["constant"] + sum(terms))
    chance = np.where(actions.restart_id == Restart.PENALTY, learned["penalty"], chance)
    chance = np.where(actions.is_shot, chance, np.nan)
    return {
        "xg": ActionValues(0 * chance, chance),
        "finishing": ActionValues(chance, 1.0 * actions.is_goal),
    }


def penalty_rate(scored: list[bool]) -> float:
    return (sum(scored) + USUAL_PENALTY * USUAL_PENALTIES) / (len(scored) + USUAL_PENALTIES)


def _features(actions: Actions) -> dict[str, Floats]:
    metres, angle = to_goal(actions.x.astype(float), actions.y.astype(float))
    last = actions.earlier(1)
    is_recent = actions.clock_seconds - actions.clock_seconds[last] <= MOVE_SECONDS
    is_recent &= last < np.arange(len(actions))
    is_ours = is_recent & (actions.is_home[last] == actions.is_home)
    is_header = actions.type_id == Type.HEADED_SHOT

    def after(*types: Type) -> Floats:
        return 1.0 * (is_ours & np.isin(actions.type_id[last], types))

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
