"""VAEP (Decroos et al., 2019): how an action changes the chances of scoring and of conceding."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from touchline.core.arrays import Floats, Mask, soonest
from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import METRES_PER_X, METRES_PER_Y, Ending, Restart
from touchline.models.actions import Actions, ActionValues, to_goal
from touchline.models.xg import penalty_rate

ACTIONS_SEEN, ACTIONS_AHEAD = 3, 10
LABELS = ("scores", "concedes")
# Nearly every action leads to no goal. A share of those teaches as much, in a fraction of the time.
SHARE_OF_QUIET_ACTIONS = 0.25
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
    random = np.random.default_rng(2019)
    rows, outcomes, penalties = [], [], []
    for actions in batches:
        happened = np.column_stack(labels(actions))
        is_kept = happened.any(axis=1) | (random.random(len(actions)) < SHARE_OF_QUIET_ACTIONS)
        # What a goal is worth needs no learning.
        is_kept &= ~_is_scored(actions)
        names, features = _features(actions)
        rows.append(features[is_kept])
        outcomes.append(happened[is_kept])
        penalties += actions.is_goal[actions.restart_id == Restart.PENALTY].tolist()
    if not any(part.any() for part in outcomes):
        raise TouchlineError("VAEP needs matches with goals in them to learn from")
    x, y = np.vstack(rows), np.vstack(outcomes)
    weight = np.where(y.any(axis=1), 1, 1 / SHARE_OF_QUIET_ACTIONS)
    learned: dict[str, Any] = {"penalty": penalty_rate(penalties)}
    for label, happened in zip(LABELS, y.T, strict=True):
        lessons = lightgbm.Dataset(x, happened, weight=weight, feature_name=names)
        learned[label] = lightgbm.train(_PARAMETERS, lessons, TREES).model_to_string()
    return learned


def rate(learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]:
    scores, concedes = chances(learned, actions)
    last = actions.earlier(1)
    is_ours = actions.is_home[last] == actions.is_home
    # Nothing carries over a goal or a period's end. A penalty starts from its own chance, however
    # little the foul foretold it, so that missing one costs.
    is_penalty = actions.restart_id == Restart.PENALTY
    carries = (last < np.arange(len(actions))) & ~is_penalty
    scored_before = carries * np.where(is_ours, scores[last], concedes[last])
    scored_before += is_penalty * learned["penalty"]
    conceded_before = carries * np.where(is_ours, concedes[last], scores[last])
    return {
        "vaep": ActionValues(scored_before - conceded_before, scores - concedes),
        "vaep_offensive": ActionValues(scored_before, scores),
        "vaep_defensive": ActionValues(-conceded_before, -concedes),
    }


def chances(learned: dict[str, Any], actions: Actions) -> tuple[Floats, Floats]:
    """That the acting team scores, and concedes, within ten actions, this one included."""
    features, is_scored = _features(actions)[1], _is_scored(actions)
    scores, concedes = (np.asarray(_trees(learned[label]).predict(features)) for label in LABELS)
    return (
        np.where(is_scored, actions.is_goal, scores),
        np.where(is_scored, ~actions.is_goal, concedes),
    )


def labels(actions: Actions) -> tuple[Mask, Mask]:
    """Whether it did. The ten stop at a goal, and at the end of a period."""
    index = np.arange(len(actions))
    end = soonest(actions.is_last)
    is_near = _is_scored(actions)[end] & (end - index < ACTIONS_AHEAD)
    is_ours = (actions.is_home[end] == actions.is_home) == actions.is_goal[end]
    return is_near & is_ours, is_near & ~is_ours


def _is_scored(actions: Actions) -> Mask:
    return actions.is_goal | (actions.ending_id == Ending.OWN_GOAL)


@lru_cache(len(LABELS))
def _trees(text: str) -> lightgbm.Booster:
    return lightgbm.Booster(model_str=text)


def _features(actions: Actions) -> tuple[list[str], NDArray[np.float32]]:
    """The last three actions, all as the team of the latest sees the pitch."""
    has_end = ~np.isnan(actions.end_x + actions.end_y)
    end_x = np.where(has_end, actions.end_x, actions.x)
    end_y = np.where(has_end, actions.end_y, actions.y)
    lead = np.where(actions.is_home, actions.home_lead, -actions.home_lead)
    columns: dict[str, NDArray[Any]] = {"clock": actions.clock_seconds, "lead": lead}
    for back in range(ACTIONS_SEEN):
        then = actions.earlier(back)
        is_ours = actions.is_home[then] == actions.is_home
        x, y, to_x, to_y = (
            np.where(is_ours, place[then], 100 - place[then])
            for place in (actions.x, actions.y, end_x, end_y)
        )
        seen = {
            "type": actions.type_id[then],
            "restart": actions.restart_id[then],
            "is_successful": actions.is_successful[then],
            "x": x,
            "width": np.abs(y - 50),
            "end_x": to_x,
            "end_width": np.abs(to_y - 50),
            "forward": to_x - x,
            "length": np.hypot((to_x - x) * METRES_PER_X, (to_y - y) * METRES_PER_Y),
        }
        seen["end_metres"], seen["end_angle"] = to_goal(to_x, to_y)
        if back:
            seen["is_ours"] = is_ours
            seen["seconds_ago"] = actions.clock_seconds - actions.clock_seconds[then]
            seen["progress"] = actions.x - x
        else:
            seen["metres"], seen["angle"] = to_goal(x, y)
            seen["own_goal_metres"] = to_goal(100 - to_x, to_y)[0]
        columns |= {f"{name}_{back}": column for name, column in seen.items()}
    return list(columns), np.stack(list(columns.values()), axis=1, dtype=np.float32)
