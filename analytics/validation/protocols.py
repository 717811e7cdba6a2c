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

# Walk-forward also makes these forecasts, whose names stand where a metric's would.
# The baselines use no rating.
ELO = "elo"
STRENGTH = "team strength"
PLUS_MINUS = "plus-minus"
BASELINES = (ELO, STRENGTH, PLUS_MINUS)
# The blends use the default metric's ratings together with results.
ELO_AND_RATING = "elo and rating"
PREDICT = "predict"
WITHOUT_LINE_UPS = "predict without line-ups"
BLENDS = (ELO_AND_RATING, PREDICT, WITHOUT_LINE_UPS)
# Each forecast that ratings are part of, and the one that it should improve on.
GAINS = [
    (DEFAULT_METRIC, PLUS_MINUS),
    (ELO_AND_RATING, ELO),
    (PREDICT, ELO),
    (PREDICT, STRENGTH),
    (PREDICT, WITHOUT_LINE_UPS),
]

# A fold's forecasts, or None if none could be made, with the name of what made them.
NamedForecasts = Iterator[tuple[str, Forecast | None]]


def ten_folds(matches: pd.DataFrame, played: dict[str, pd.DataFrame]) -> NamedForecasts:
    """The thesis's protocol, which forecasts each tenth of the matches from the other nine.

    `played` has the matches' scope.appearances, by metric. It flatters a metric, since players
    are rated on later matches too, and by a model that has seen every match.
    """
    every_match = pd.Series(True, matches.index)
    for metric, appearances in played.items():
        starters = appearances[appearances.is_starter]
        for fold in forecasts.random_folds(matches):
            ratings = forecasts.mean_of_known_starts(starters, matches.match_id[fold.is_known])
            lead = forecasts.home_lead(forecasts.line_ups(matches, starters, ratings))
            yield metric, forecasts.forecast(matches, fold, lead, every_match)


def walk_forward(
    connection: sa.Connection,
    matches: pd.DataFrame,
    played: dict[str, pd.DataFrame],
    first_matchday: int,
) -> NamedForecasts:
    """Forecast each month of one pool, with every model refitted to the matches before it.

    `played` has the matches' scope.appearances, by metric. If the default metric is among them,
    the BASELINES and the BLENDS forecast the same months.
    """
    folds = list(forecasts.months(matches, first_matchday))
    if not folds:
        return
    is_settled = forecasts.settled(matches)
    default_line_ups = {}
    for metric, fold, sides in _refitted_line_ups(connection, matches, played, folds):
        yield metric, forecasts.forecast(matches, fold, forecasts.home_lead(sides), is_settled)
        if metric == DEFAULT_METRIC:
            default_line_ups[fold.name] = sides
    if not default_line_ups:
        return

    history = History(connection, matches.pool.iloc[0])
    plus_minus_lead = _plus_minus_leads(matches, played[DEFAULT_METRIC])
    for fold in folds:
        yield PLUS_MINUS, forecasts.forecast(matches, fold, plus_minus_lead, is_settled)
        yield from _from_results(history, matches, fold, default_line_ups[fold.name])


def _refitted_line_ups(
    connection: sa.Connection,
    matches: pd.DataFrame,
    played: dict[str, pd.DataFrame],
    folds: list[Fold],
) -> Iterator[tuple[str, Fold, pd.DataFrame]]:
    """For each metric and fold, forecasts.line_ups by a model fitted to the known matches only."""
    models = dict.fromkeys(METRICS[metric].model for metric in played)  # each once, in order
    for model in models:
        refits = refits_of(connection, matches.pool.iloc[0], model, matches.match_id.tolist())
        for fold in folds:
            try:
                rated = refits.rate(matches.match_id[fold.is_known].tolist())
            except TouchlineError:  # no goal to learn from yet
                continue
            for metric in rated.columns.intersection(list(played)):
                starters = played[metric].query("is_starter").drop(columns="value")
                values = starters.join(rated, on=["match_id", "player_id"])[metric]
                starters["value"] = values.fillna(0)
                ratings = forecasts.mean_of_earlier_starts(starters)
                yield metric, fold, forecasts.line_ups(matches, starters, ratings)


def _from_results(
    history: History, matches: pd.DataFrame, fold: Fold, sides: pd.DataFrame
) -> NamedForecasts:
    """A month's forecasts by `predict`, and by the same with a part left out or swapped for Elo."""
    lead = forecasts.home_lead(sides)
    recent_lead = forecasts.home_lead(predict.recent_line_ups(matches, sides))
    no_lead = pd.Series(np.nan, matches.index)
    # Each measure of strength, and the leads in ratings that are blended with it.
    variants = [
        (history.elo, {ELO: no_lead, ELO_AND_RATING: lead}),
        (history.strength, {STRENGTH: no_lead, PREDICT: lead, WITHOUT_LINE_UPS: recent_lead}),
    ]
    for strength_leads, rating_leads in variants:
        regression = history.regression(strength_leads, before=forecasts.month_start(fold.name))
        if regression is None:
            continue
        strength = history.for_matches(strength_leads, matches)
        for name, rating_lead in rating_leads.items():
            chances = predict.chances(regression, matches, fold, strength, rating_lead)
            yield name, Forecast(forecasts.scored(matches, fold, rating_lead, chances), {})


def _plus_minus_leads(matches: pd.DataFrame, played: pd.DataFrame) -> "pd.Series[float]":
    """For each match, the home starters' total plus-minus less the away starters', in goals.

    It is fitted each week to the weeks before, so the first week's leads are NaN.
    """
    match = pd.Index(matches.match_id).get_indexer(played.match_id)
    player, player_ids = played.player_id.factorize()
    shape = (len(matches), len(player_ids))
    sign = np.where(played.is_home, 1, -1)
    match_minutes = played.groupby("match_id").minutes.transform("max")
    shares = sparse.csr_array((sign * played.minutes / match_minutes, (match, player)), shape)
    starters = sparse.csr_array((sign * played.is_starter, (match, player)), shape)
    margins = forecasts.margins(matches).to_numpy(float)

    first_day = matches.kickoff_at.iloc[0].floor("D")
    week = ((matches.kickoff_at - first_day).dt.days // 7).to_numpy()
    leads = np.full(len(matches), np.nan)
    for this_week in np.unique(week)[1:]:
        is_earlier, is_now = week < this_week, week == this_week
        effects = plus_minus(shares[is_earlier], margins[is_earlier])
        leads[is_now] = starters[is_now] @ effects
    return pd.Series(leads, matches.index)
