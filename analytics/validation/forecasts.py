"""Forecast each match from its starters' ratings, by walk-forward or by the thesis's ten folds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from touchline.analytics.validation.ordinal import OUTCOMES, outcome_of, regress
from touchline.analytics.validation.scores import SEED, brier
from touchline.core.arrays import Floats

FOLDS = 10
FIRST_MATCHDAY = 10
# Until both sides have played this many, a lead in ratings is mostly chance. Training on such a
# match would flatten the regression.
MATCHES_TO_SETTLE = 3
MATCH_LENGTH = pd.Timedelta(hours=3)  # from kick-off until the result is surely known
BASE_RATES = [f"base_{outcome}" for outcome in OUTCOMES]  # columns of a Forecast's rows


@dataclass(frozen=True)
class Fold:
    """A split of the matches into those that may be trained on, and those to forecast."""

    name: str  # a month such as 2017-03, or a number
    is_known: "pd.Series[bool]"
    is_forecast: "pd.Series[bool]"


class Forecast(NamedTuple):
    """One fold's forecasts, as `scored` gives them, and a summary of the regression behind them."""

    rows: pd.DataFrame
    regression: dict[str, object]  # empty if the fold has no regression of its own


def margins(matches: pd.DataFrame) -> "pd.Series[int]":
    """Each match's home goals less its away goals."""
    return matches.home_goals - matches.away_goals


def outcomes(matches: pd.DataFrame) -> "pd.Series[int]":
    """Each match's outcome: 0 for an away win, 1 for a draw and 2 for a home win."""
    return pd.Series(outcome_of(margins(matches)), matches.index)


def settled(matches: pd.DataFrame) -> "pd.Series[bool]":
    """Whether both sides of each match have played enough before it for it to be trained on."""
    return matches.earlier_matches >= MATCHES_TO_SETTLE


def month_start(name: str) -> pd.Timestamp:
    """The first instant of a month such as 2017-03, in UTC."""
    return pd.Timestamp(name, tz="UTC")


def months(matches: pd.DataFrame, first_matchday: int = FIRST_MATCHDAY) -> Iterator[Fold]:
    """The walk-forward folds. Each forecasts a month from the matches that ended before it.

    A match before `first_matchday` of its season is not forecast.
    """
    month = matches.kickoff_at.dt.strftime("%Y-%m")
    is_late_enough = matches["round"] >= first_matchday
    for name in month[is_late_enough].unique():
        is_over = matches.kickoff_at + MATCH_LENGTH <= month_start(name)
        if is_over.any():
            yield Fold(name, is_over, is_late_enough & (month == name))


def random_folds(matches: pd.DataFrame) -> Iterator[Fold]:
    """The thesis's ten folds. Each forecasts a random tenth of the matches from all the rest."""
    shuffled = np.random.default_rng(SEED).permutation(len(matches))
    fold = pd.Series(shuffled % FOLDS, matches.index)
    for number in range(min(FOLDS, len(matches))):
        yield Fold(str(number + 1), fold != number, fold == number)


def mean_of_earlier_starts(starters: pd.DataFrame) -> "pd.Series[float]":
    """For each start, the player's mean `value` in his starts before it, or NaN for his first.

    `starters` are rows of scope.appearances, in order of kick-off.
    """
    previous = starters.groupby("player_id").value.shift()
    by_player = previous.groupby(starters.player_id)
    return by_player.cumsum() / by_player.cumcount()


def mean_of_known_starts(starters: pd.DataFrame, known_ids: "pd.Series[int]") -> "pd.Series[float]":
    """For each start, the player's mean `value` in his starts in the matches `known_ids`."""
    known = starters[starters.match_id.isin(known_ids)]
    return starters.player_id.map(known.groupby("player_id").value.mean())


def line_ups(
    matches: pd.DataFrame, starters: pd.DataFrame, ratings: "pd.Series[float]"
) -> pd.DataFrame:
    """For each match, the mean rating of its `home` starters and of its `away` starters.

    `ratings` has a rating for each row of `starters`. A newcomer's is NaN, and is left out.
    """
    sides = ratings.groupby([starters.match_id, starters.is_home]).mean().unstack()
    sides = sides.reindex(matches.match_id).reindex(columns=[True, False])
    return sides.set_axis(matches.index).set_axis(["home", "away"], axis=1)


def home_lead(sides: pd.DataFrame) -> "pd.Series[float]":
    """The thesis's X for each row of `line_ups`: the home starters' rating less the away ones'."""
    return sides.home - sides.away


def forecast(
    matches: pd.DataFrame, fold: Fold, lead: "pd.Series[float]", is_settled: "pd.Series[bool]"
) -> Forecast | None:
    """Regress the fold's known outcomes on the home side's `lead`, and forecast its other matches.

    It trains only where `is_settled` and the lead is known. A match to forecast whose lead is
    unknown is taken as level. The result is None if the regression cannot be fitted.
    """
    is_training = fold.is_known & is_settled & lead.notna()
    regression = regress(lead[is_training], outcomes(matches)[is_training])
    if regression is None:
        return None
    chances = regression.predict(lead[fold.is_forecast].fillna(0))
    rows = scored(matches, fold, lead, chances)
    alpha1, alpha2 = regression.alphas
    alpha1_p, alpha2_p, beta_p = regression.p_values
    summary: dict[str, object] = {
        "fold": fold.name,
        "training_matches": int(is_training.sum()),
        "matches": len(rows),
        "alpha1": alpha1,
        "alpha2": alpha2,
        "beta": regression.beta,
        "alpha1_p": alpha1_p,
        "alpha2_p": alpha2_p,
        "beta_p": beta_p,
        "brier": rows.brier.mean(),
    }
    return Forecast(rows, summary)


def scored(
    matches: pd.DataFrame, fold: Fold, lead: "pd.Series[float]", chances: Floats
) -> pd.DataFrame:
    """A row for each match that the fold forecasts, with its `chances` beside what happened.

    The columns are the OUTCOMES, match_id, fold, rating_lead, result, brier, and the BASE_RATES,
    which are the outcomes' shares of the fold's known matches.
    """
    results = outcomes(matches)
    rows = pd.DataFrame(chances, matches.index[fold.is_forecast], OUTCOMES)
    rows = rows.assign(match_id=matches.match_id, fold=fold.name, rating_lead=lead, result=results)
    rows["brier"] = brier(chances, rows.result)
    known_counts = np.bincount(results[fold.is_known], minlength=len(OUTCOMES))
    rows[BASE_RATES] = known_counts / fold.is_known.sum()
    return rows
