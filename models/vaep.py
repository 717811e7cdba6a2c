"""VAEP (Decroos et al., 2019): how an action changes the chances of scoring and of conceding."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import lightgbm
import numpy as np

from touchline.core.arrays import Array, Floats, Mask, soonest
from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import METRES_PER_X, METRES_PER_Y
from touchline.models.actions import Actions, ActionValues, to_goal
from touchline.models.xg import penalty_rate

ACTIONS_SEEN = 3  # the features describe an action and the two before it
ACTIONS_AHEAD = 10  # the labels look at an action and the nine after it
LABELS = ("scores", "concedes")
# Nearly every action leads to no goal. A sample of those trains as well, in far less time.
NEGATIVE_SAMPLE_RATE = 0.25
SEED = 2019
TREES = 80
_PARAMETERS = {
    "objective": "binary",
    "learning_rate": 0.08,
    "num_leaves": 12,
    "min_data_in_leaf": 200,
    "lambda_l2": 50,
    "feature_fraction": 0.5,
    "max_bin": 63,
    "deterministic": True,
    "force_row_wise": True,
    "verbosity": -1,
}


def train(batches: Iterable[Actions]) -> dict[str, Any]:
    """Fit a gradient-boosted classifier for each of the LABELS.

    The result has each classifier as text under its label, and a penalty's chance as `penalty`.
    """
    random = np.random.default_rng(SEED)
    feature_parts, label_parts, penalties = [], [], []
    for actions in batches:
        batch_labels = np.column_stack(labels(actions))
        is_sampled = random.random(len(actions)) < NEGATIVE_SAMPLE_RATE
        # An action that is itself a goal has known chances, so there is nothing to learn from it.
        is_kept = (batch_labels.any(axis=1) | is_sampled) & ~actions.is_any_goal
        names, features = _features(actions)
        feature_parts.append(features[is_kept])
        label_parts.append(batch_labels[is_kept])
        penalties += actions.is_goal[actions.is_penalty].tolist()
    if not any(part.any() for part in label_parts):
        raise TouchlineError("VAEP needs matches with goals in them to learn from")

    x, y = np.vstack(feature_parts), np.vstack(label_parts)
    weight = np.where(y.any(axis=1), 1, 1 / NEGATIVE_SAMPLE_RATE)  # which undoes the sampling
    learned: dict[str, Any] = {"penalty": penalty_rate(penalties)}
    for label, target in zip(LABELS, y.T, strict=True):
        training_set = lightgbm.Dataset(x, target, weight=weight, feature_name=names)
        learned[label] = lightgbm.train(_PARAMETERS, training_set, TREES).model_to_string()
    return learned


def rate(learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]:
    """Each action's VAEP and its two parts, in goals, given what `train` returned.

    The offensive part is the rise in the acting team's chance of scoring since the previous action,
    and the defensive part is the fall in its chance of conceding. VAEP is their sum.
    """
    scores, concedes = chances(learned, actions)
    previous = actions.earlier(1)
    is_same_team = actions.is_same_team(previous)
    # Nothing carries over a goal or a period's end. A penalty starts from its own chance, however
    # little the foul foretold it, so that missing one costs.
    carries_over = ~actions.is_first & ~actions.is_penalty
    scores_before = np.where(is_same_team, scores[previous], concedes[previous]) * carries_over
    scores_before += actions.is_penalty * learned["penalty"]
    concedes_before = np.where(is_same_team, concedes[previous], scores[previous]) * carries_over
    return {
        "vaep": ActionValues(scores_before - concedes_before, scores - concedes),
        "vaep_offensive": ActionValues(scores_before, scores),
        "vaep_defensive": ActionValues(-concedes_before, -concedes),
    }


def chances(learned: dict[str, Any], actions: Actions) -> tuple[Floats, Floats]:
    """The chances that the acting team scores, and that it concedes, within ten actions.

    The ten include the action itself, so the chances of a goal or an own goal are 1 and 0.
    """
    _, features = _features(actions)
    scores = np.asarray(_classifier(learned["scores"]).predict(features))
    concedes = np.asarray(_classifier(learned["concedes"]).predict(features))
    return (
        np.where(actions.is_any_goal, actions.is_goal, scores),
        np.where(actions.is_any_goal, ~actions.is_goal, concedes),
    )


def labels(actions: Actions) -> tuple[Mask, Mask]:
    """Whether the acting team did score, and whether it did concede, within ten actions.

    The ten are cut short by a goal, and by the end of a period.
    """
    last = soonest(actions.is_last)
    actions_to_go = last - np.arange(len(actions))
    is_goal_near = actions.is_any_goal[last] & (actions_to_go < ACTIONS_AHEAD)
    # A goal is ours if we scored it, or if the opponents put it in their own net.
    is_ours = actions.is_same_team(last) == actions.is_goal[last]
    return is_goal_near & is_ours, is_goal_near & ~is_ours


@lru_cache(len(LABELS))
def _classifier(text: str) -> lightgbm.Booster:
    return lightgbm.Booster(model_str=text)


def _features(actions: Actions) -> tuple[list[str], Floats]:
    """The features' names, and a matrix with a row for each action and a column for each name."""
    lead = np.where(actions.is_home, actions.home_lead, -actions.home_lead)
    columns: dict[str, Array] = {"clock": actions.clock_seconds, "lead": lead}
    for back in range(ACTIONS_SEEN):
        for name, column in _features_of_earlier(actions, back).items():
            columns[f"{name}_{back}"] = column
    return list(columns), np.stack(list(columns.values()), axis=1, dtype=np.float32)


def _features_of_earlier(actions: Actions, back: int) -> dict[str, Array]:
    """What describes the action `back` before each, as the team that acts now sees the pitch."""
    then = actions.earlier(back)
    x, y = actions.in_our_view(actions.x, then), actions.in_our_view(actions.y, then)
    end_x = actions.in_our_view(np.where(actions.has_end, actions.end_x, actions.x), then)
    end_y = actions.in_our_view(np.where(actions.has_end, actions.end_y, actions.y), then)
    features: dict[str, Array] = {
        "type": actions.type_id[then],
        "restart": actions.restart_id[then],
        "is_successful": actions.is_successful[then],
        "x": x,
        "width": np.abs(y - 50),
        "end_x": end_x,
        "end_width": np.abs(end_y - 50),
        "forward": end_x - x,
        "length": np.hypot((end_x - x) * METRES_PER_X, (end_y - y) * METRES_PER_Y),
    }
    features["end_metres"], features["end_angle"] = to_goal(end_x, end_y)
    if back:
        features["is_ours"] = actions.is_same_team(then)
        features["seconds_ago"] = actions.clock_seconds - actions.clock_seconds[then]
        features["progress"] = actions.x - x
    else:
        features["metres"], features["angle"] = to_goal(x, y)
        features["own_goal_metres"], _ = to_goal(100 - end_x, end_y)
    return features
