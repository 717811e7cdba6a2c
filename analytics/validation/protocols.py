"""Who may know what when a match is forecast: the thesis's ten folds, and walk-forward."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import sqlalchemy as sa
from scipy import sparse

from touchline.analytics import predict
from touchline.analytics.history import History
from touchline.analytics.validation import forecasts
from touchline.analytics.validation.forecasts import Fold, Forecast
from touchline.analytics.validation.refits import refits_of
from touchline.core.errors import TouchlineError
from touchline.models.metrics import DEFAULT_METRIC, METRICS
from touchline.models.plus_minus import plus_minus

RIVALS = ELO, STRENGTH, PLUS_MINUS, ELO_AND_RATING, PREDICT, WITHOUT_LINE_UPS = (
    "elo",
    "team strength",
    "plus-minus",
    "elo and rating",
    "predict",
    "predict without line-ups",
)
# Each forecast that ratings are part of, and the one that it should improve on.
GAINS = [
    (DEFAULT_METRIC, PLUS_MINUS),
    (ELO_AND_RATING, ELO),
    (PREDICT, ELO),
    (PREDICT, STRENGTH),
    (PREDICT, WITHOUT_LINE_UPS),
]

Made = Iterator[tuple[str, Forecast | None]]


def ten_folds(matches: pd.DataFrame, played: dict[str, pd.DataFrame]) -> Made:
    every = pd.Series(True, matches.index)
    for metric, rows in played.items():
        starters = rows[rows.is_starter]
        for fold in forecasts.random_folds(matches):
            ratings = forecasts.mean_of_known_starts(starters, matches.match_id[fold.is_known])
            sides = forecasts.line_ups(matches, starters, ratings)
            yield metric, forecasts.forecast(matches, fold, sides.home - sides.away, every)


def walk_forward(
    connection: sa.Connection,
    matches: pd.DataFrame,
    played: dict[str, pd.DataFrame],
    first_matchday: int,
) -> Made:
    """Each month the models learn again, from the matches that are over."""
    folds, pool = list(forecasts.months(matches, first_matchday)), matches.pool.iloc[0]
    is_settled = matches.earlier_matches >= forecasts.MATCHES_TO_SETTLE
    default_line_ups = {}
    for model in dict.fromkeys(METRICS[metric].model for metric in played if folds):
        refits = refits_of(connection, pool, model, matches.match_id.tolist())
        for fold in folds:
            try:
                rated = refits.rate(matches.match_id[fold.is_known].tolist())
            except TouchlineError:  # no goal to learn from yet
                continue
            for metric in rated.columns.intersection(list(played)):
                starters = played[metric].query("is_starter").drop(columns="value")
                starters["value"] = starters.join(rated, ["match_id", "player_id"])[metric].fillna(
                    0
                )
                ratings = forecasts.mean_of_earlier_starts(starters)
                sides = forecasts.line_ups(matches, starters, ratings)
                yield metric, forecasts.forecast(matches, fold, sides.home - sides.away, is_settled)
                if metric == DEFAULT_METRIC:
                    default_line_ups[fold.name] = sides
    if default_line_ups:
        history, lead = (
            History(connection, pool),
            _plus_minus_leads(matches, played[DEFAULT_METRIC]),
        )
        for fold in folds:
            yield PLUS_MINUS, forecasts.forecast(matches, fold, lead, is_settled)
            yield from _with_results(history, matches, fold, default_line_ups[fold.name])


def _with_results(history: History, matches: pd.DataFrame, fold: Fold, sides: pd.DataFrame) -> Made:
    """`predict`, and what it would be with a part left out or swapped for Elo."""
    recent = predict.recent_line_ups(matches, sides)
    lead, usual_lead = sides.home - sides.away, recent.home - recent.away
    contenders = [
        (history.elo, {ELO: np.nan * lead, ELO_AND_RATING: lead}),
        (history.strength, {STRENGTH: np.nan * lead, PREDICT: lead, WITHOUT_LINE_UPS: usual_lead}),
    ]
    for strength, blends in contenders:
        if regression := history.regression(strength, pd.Timestamp(fold.name, tz="UTC")):
            for name, ratings in blends.items():
                found = predict.chances(
                    regression, matches, fold, history.of(strength, matches), ratings
                )
                yield name, Forecast(forecasts.judged(matches, fold, ratings, found), {})


def _plus_minus_leads(matches: pd.DataFrame, played: pd.DataFrame) -> "pd.Series[float]":
    """The starters' plus-minus, fitted each week to the weeks before."""
    cells = pd.Index(matches.match_id).get_indexer(played.match_id), played.player_id.factorize()[0]
    shape, side = (len(matches), played.player_id.nunique()), np.where(played.is_home, 1, -1)
    length = played.groupby("match_id").minutes.transform("max")
    shares = sparse.csr_array((side * played.minutes / length, cells), shape)
    starting = sparse.csr_array((side * played.is_starter, cells), shape)
    margins = (matches.home_goals - matches.away_goals).to_numpy(float)
    week = ((matches.kickoff_at - matches.kickoff_at.iloc[0].floor("D")).dt.days // 7).to_numpy()
    leads = np.full(len(matches), np.nan)
    for now in np.unique(week)[1:]:
        leads[week == now] = starting[week == now] @ plus_minus(
            shares[week < now], margins[week < now]
        )
    return pd.Series(leads, matches.index)
