"""Forecast each match from its starters' ratings, by walk-forward or by the thesis's ten folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from touchline.analytics.validation.ordinal import OUTCOMES, regress
from touchline.analytics.validation.scores import SEED, brier
from touchline.core.arrays import Floats

FOLDS = 10
FIRST_MATCHDAY = 10
# Before this, a lead in ratings is mostly chance, and would flatten the regression.
MATCHES_TO_SETTLE = 3
MATCH_LENGTH = pd.Timedelta(hours=3)
BASE_RATES = [f"base_{outcome}" for outcome in OUTCOMES]


@dataclass(frozen=True)
class Fold:
    """Masks over the matches."""

    name: str
    is_known: "pd.Series[bool]"
    is_forecast: "pd.Series[bool]"


def outcomes(matches: pd.DataFrame) -> "pd.Series[int]":
    """0 for an away win, 1 for a draw and 2 for a home win."""
    return (matches.home_goals - matches.away_goals).clip(-1, 1) + 1


def months(matches: pd.DataFrame, first_matchday: int = FIRST_MATCHDAY) -> Iterator[Fold]:
    month = matches.kickoff_at.dt.strftime("%Y-%m")
    is_due = matches["round"] >= first_matchday
    for name in month[is_due].unique():
        is_over = matches.kickoff_at + MATCH_LENGTH <= pd.Timestamp(name, tz="UTC")
        if is_over.any():
            yield Fold(name, is_over, is_due & (month == name))


def random_folds(matches: pd.DataFrame) -> Iterator[Fold]:
    fold = pd.Series(np.random.default_rng(SEED).permutation(len(matches)) % FOLDS, matches.index)
    for number in range(min(FOLDS, len(matches))):
        yield Fold(str(number + 1), fold != number, fold == number)


def mean_of_earlier_starts(starters: pd.DataFrame) -> "pd.Series[float]":
    """The starters are in order of kick-off."""
    earlier = starters.groupby("player_id").value.shift().groupby(starters.player_id)
    return earlier.cumsum() / earlier.cumcount()


def mean_of_known_starts(starters: pd.DataFrame, known_ids: "pd.Series[int]") -> "pd.Series[float]":
    known = starters[starters.match_id.isin(known_ids)]
    return starters.player_id.map(known.groupby("player_id").value.mean())


def line_ups(
    matches: pd.DataFrame, starters: pd.DataFrame, ratings: "pd.Series[float]"
) -> pd.DataFrame:
    """The home and the away starters' mean rating. A newcomer is left out."""
    sides = ratings.groupby([starters.match_id, starters.is_home]).mean().unstack()
    sides = sides.reindex(matches.match_id).reindex(columns=[True, False])
    return sides.set_axis(matches.index).set_axis(["home", "away"], axis=1)


class Forecast(NamedTuple):
    rows: pd.DataFrame
    regression: dict[str, object]


def forecast(
    matches: pd.DataFrame, fold: Fold, lead: "pd.Series[float]", is_settled: "pd.Series[bool]"
) -> Forecast | None:
    """From X, the home side's lead. With a side that is all new, the two are taken as level."""
    is_lesson = fold.is_known & is_settled & lead.notna()
    regression = regress(lead[is_lesson], outcomes(matches)[is_lesson])
    if regression is None:
        return None
    rows = judged(matches, fold, lead, regression.predict(lead[fold.is_forecast].fillna(0)))
    names = ["alpha1", "alpha2", "beta"]
    summary: dict[str, object] = {
        "fold": fold.name,
        "training_matches": int(is_lesson.sum()),
        "matches": len(rows),
        **dict(zip(names, [*regression.alphas, regression.beta], strict=True)),
        **dict(zip([f"{name}_p" for name in names], regression.p_values, strict=True)),
        "brier": rows.brier.mean(),
    }
    return Forecast(rows, summary)


def judged(
    matches: pd.DataFrame, fold: Fold, lead: "pd.Series[float]", chances: Floats
) -> pd.DataFrame:
    """The fold's forecasts beside what happened, and beside the base rates known at the time."""
    rows, results = (
        pd.DataFrame(chances, matches.index[fold.is_forecast], OUTCOMES),
        outcomes(matches),
    )
    rows = rows.assign(match_id=matches.match_id, fold=fold.name, rating_lead=lead, result=results)
    rows["brier"] = brier(chances, rows.result)
    rows[BASE_RATES] = np.bincount(results[fold.is_known], minlength=3) / fold.is_known.sum()
    return rows
