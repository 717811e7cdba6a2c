"""Chapter 8's question: which states are worth having, tested on matches that a fit has not seen.

The score is how much of the variance in how episodes end is foreseen by Q. Unlike a forecast of
results it rests on every action, so small differences show.
"""

from collections.abc import Callable
from typing import Any, get_args

import numpy as np
import pandas as pd
from msgspec.structs import replace

from touchline.analytics.validation.subsets import SubsetFitter
from touchline.core.arrays import Floats, soonest
from touchline.models.markov.encoding import Absorbing
from touchline.models.markov.settings import REWARDS, ModelSettings, Variable, Zones
from touchline.models.markov.values import Steps

FOLDS = 5
GRIDS = [Zones(6, 3, 4), Zones(12, 8, 8), Zones(16, 12, 12), Zones(24, 16, 16)]
PERIODS = [(0, 45), (0, 23, 45, 68), (0, 15, 30, 45, 60, 75)]
SMOOTHINGS = [0, 30, 100, 300]
_VARIABLES: tuple[Variable, ...] = get_args(Variable)  # in the order that a context lists them
_TINY = 1e-300  # stands in for a baseline error of 0, which matches without goals have


def held_out_errors(subsets: SubsetFitter, match_ids: list[int]) -> pd.DataFrame:
    """How well Q foresees the end of each step's episode, by five-fold cross-validation.

    The return G of a step is 1 if its episode ends in a goal for the actor's team, -1 if in one
    against, and otherwise 0. For each match_id, `error` is the sum of (G - Q)², with Q from a fit
    to the other folds, and `baseline` is the sum of G², which is the error of expecting no goal.
    """
    steps = subsets.counted
    returns = _returns(steps)
    q_values = np.zeros(len(returns))
    for fold in range(FOLDS):
        held_out_ids = match_ids[fold::FOLDS]
        is_held_out = np.isin(steps.match_id, held_out_ids)
        value_function = subsets.fit(set(match_ids) - set(held_out_ids))
        q_value, *_ = value_function.terms(steps.where(is_held_out))
        q_values[is_held_out] = np.nan_to_num(q_value)  # a pair that was never seen expects no goal
    errors = pd.DataFrame({"error": (returns - q_values) ** 2, "baseline": returns**2})
    return errors.groupby(steps.match_id).sum()


def _returns(steps: Steps) -> Floats:
    """The reward that ends each step's episode, as the acting player's team sees it."""
    last_step = soonest(np.isin(steps.next_state, list(Absorbing)))
    reward = np.select([steps.next_state == goal for goal in REWARDS], list(REWARDS.values()))
    # The product of the signs before each step. Two steps with the same are valued from one view.
    view = steps.next_sign.cumprod() * steps.next_sign
    return reward[last_step] * view[last_step] * view * steps.actor_sign


def search(
    start: ModelSettings, errors_of: Callable[[ModelSettings], pd.DataFrame]
) -> pd.DataFrame:
    """Try changing one setting at a time from `start`, and keep each change that does better.

    `errors_of` gives the held_out_errors of some settings. A change must gain more than a standard
    error, unless it drops a variable, when any gain will do. The result has a row for each of the
    `settings` that were tried, and `is_best` marks the one that was kept last.
    """
    best = start
    errors = {start: errors_of(start)}
    rows = [_row("start", start, errors[start], errors[start])]
    for setting in ("context", "zones", "periods", "directions", "smoothing"):
        for option in _options(setting, best):
            candidate = _changed(best, setting, option)
            if candidate in errors:
                continue
            errors[candidate] = errors_of(candidate)
            row = _row(setting, candidate, errors[candidate], errors[best])
            rows.append(row)
            is_simpler = len(candidate.context) < len(best.context)
            gain_needed = 0 if is_simpler else row["gain_error"]
            if row["gain"] > gain_needed:
                best = candidate
    return pd.DataFrame(rows).assign(is_best=[settings == best for settings in errors])


def _options(setting: str, settings: ModelSettings) -> list[Any]:
    """The values to try for one setting. For the context they are variables to add or to drop."""
    fixed = {"team", "zone"}
    if settings.view == "actor":
        # The score would help the folded model foresee goals, and let every touch earn the lead.
        fixed.add("match_status")
    elif settings.kind == "chain":
        fixed.add("restart")  # which its types hold already
    options: dict[str, list[Any]] = {
        "context": [variable for variable in _VARIABLES if variable not in fixed],
        "zones": GRIDS if "zone" in settings.context else [],
        "periods": PERIODS if "period" in settings.context else [],
        "directions": [False, True],
        "smoothing": SMOOTHINGS,
    }
    return options[setting]


def _changed(settings: ModelSettings, setting: str, option: Any) -> ModelSettings:
    """The settings with one of the `_options` applied."""
    if setting != "context":
        return replace(settings, **{setting: option})
    toggled = set(settings.context) ^ {option}
    context = tuple(variable for variable in _VARIABLES if variable in toggled)
    return replace(settings, context=context or (option,))  # the only variable cannot be dropped


def _row(
    changed: str, settings: ModelSettings, errors: pd.DataFrame, best_errors: pd.DataFrame
) -> dict[str, Any]:
    """A row of the search's table. Its gain on the best so far is in points of the percentage."""
    scale = 100 / max(errors.baseline.mean(), _TINY)
    gain = scale * (best_errors.error - errors.error)
    zones = settings.zones
    return {
        "changed": changed,
        "context": ",".join(settings.context),
        "zones": f"{zones.columns},{zones.own_rows},{zones.attacking_rows}",
        "periods": ",".join(map(str, settings.periods)) if "period" in settings.context else None,
        "directions": settings.directions,
        "smoothing": settings.smoothing,
        "percent_explained": scale * (errors.baseline - errors.error).mean(),
        "gain": gain.mean(),
        "gain_error": gain.sem(),
        "settings": settings,
    }
