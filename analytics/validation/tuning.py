"""Chapter 8's question: which states are worth having, judged on matches that a fit has not seen.

The score is how much of the variance in how episodes end is foreseen by Q. Unlike a forecast of
results it rests on every action, so small differences show.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from msgspec.structs import replace

from touchline.analytics.validation.subsets import SubsetFitter
from touchline.core.arrays import soonest
from touchline.models.markov.encoding import Absorbing
from touchline.models.markov.settings import REWARDS, ModelSettings, Variable, Zones

FOLDS = 5
GRIDS = [Zones(6, 3, 4), Zones(12, 8, 8), Zones(16, 12, 12), Zones(24, 16, 16)]
PERIODS = [(0, 45), (0, 23, 45, 68), (0, 15, 30, 45, 60, 75)]
SMOOTHINGS = [0, 30, 100, 300]
_ORDER: tuple[Variable, ...] = ("team", "match_status", "period", "zone", "restart")


def held_out_errors(subsets: SubsetFitter, match_ids: list[int]) -> pd.DataFrame:
    """By match: the squared `error` of Q, and the `baseline` error of expecting no goal."""
    steps = subsets.counted
    end = soonest(np.isin(steps.next_state, list(Absorbing)))
    view = steps.next_sign.cumprod() * steps.next_sign
    reward = np.select([steps.next_state == goal for goal in REWARDS], list(REWARDS.values()))
    came_of_it, expected = reward[end] * view[end] * view * steps.actor_sign, np.zeros(len(end))
    for fold in range(FOLDS):
        is_held_out = np.isin(steps.match_id, match_ids[fold::FOLDS])
        value_function = subsets.fit(set(match_ids) - set(match_ids[fold::FOLDS]))
        expected[is_held_out] = np.nan_to_num(value_function.terms(steps.where(is_held_out))[0])
    errors = pd.DataFrame({"error": (came_of_it - expected) ** 2, "baseline": came_of_it**2})
    return errors.groupby(steps.match_id).sum()


def search(start: ModelSettings, judge: Callable[[ModelSettings], pd.DataFrame]) -> pd.DataFrame:
    """One setting at a time. A change must win by a standard error, unless it drops a variable."""
    best, errors = start, {start: judge(start)}
    rows = [_row("start", start, errors[start], errors[start])]
    for setting in ("context", "zones", "periods", "directions", "smoothing"):
        for change in _changes(setting, best):
            tried = change(best)
            if tried in errors:
                continue
            errors[tried] = judge(tried)
            rows.append(_row(setting, tried, errors[tried], errors[best]))
            is_simpler = len(tried.context) < len(best.context)
            if rows[-1]["gain"] > (0 if is_simpler else rows[-1]["gain_error"]):
                best = tried
    return pd.DataFrame(rows).assign(is_best=[settings == best for settings in errors])


def _changes(
    setting: str, now: ModelSettings
) -> Iterator[Callable[[ModelSettings], ModelSettings]]:
    def setting_to(value: object) -> Callable[[ModelSettings], ModelSettings]:
        return lambda settings: replace(settings, **{setting: value})

    def toggling(variable: Variable) -> Callable[[ModelSettings], ModelSettings]:
        def toggled(settings: ModelSettings) -> ModelSettings:
            chosen = set(settings.context) ^ {variable}
            return replace(settings, context=tuple(v for v in _ORDER if v in chosen) or (variable,))

        return toggled

    # The score would help the folded model foresee goals, and let every touch earn the lead.
    barred = (
        {"match_status"} if now.view == "actor" else {"restart"} if now.kind == "chain" else set()
    )
    options: dict[str, list[Any]] = {
        "zones": GRIDS if "zone" in now.context else [],
        "periods": PERIODS if "period" in now.context else [],
        "directions": [False, True],
        "smoothing": SMOOTHINGS,
    }
    if setting == "context":
        yield from map(toggling, [v for v in _ORDER if v not in {"team", "zone", *barred}])
    else:
        yield from map(setting_to, options[setting])


def _row(
    changed: str, settings: ModelSettings, errors: pd.DataFrame, rival: pd.DataFrame
) -> dict[str, Any]:
    scale = 100 / max(errors.baseline.mean(), 1e-300)
    gain, zones = scale * (rival.error - errors.error), settings.zones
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
