"""Every test of every metric, as one table of scores."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Literal, NamedTuple, get_args

import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import rated_metric, rated_metrics
from touchline.analytics.studies import Answer
from touchline.analytics.validation import forecasts, protocols, scores, steadiness
from touchline.analytics.validation.ordinal import OUTCOMES
from touchline.analytics.validation.scores import Estimate
from touchline.core.errors import TouchlineError
from touchline.core.names import pick
from touchline.models.metrics import METRICS
from touchline.sql.frames import frame
from touchline.sql.schema import may_write

ProtocolName = Literal["walk-forward", "thesis"]
# The bookmaker to beat is the first of these that has odds on nearly as many matches as any has.
BOOKMAKERS = ["B365", "B365C", "AVG", "BBAV", "AVGC", "PS", "PSC"]
NEARLY_AS_MANY = 0.95
BASE_RATES_NAME = "base rates"  # of the forecast that knows nothing of the teams

_KEYS = ["pool", "scope", "protocol", "metric"]
_SCORE_COLUMNS = [*_KEYS, "measure", "against", *Estimate._fields]
_FORECAST_COLUMNS = [*_KEYS, "match_id", "fold", "rating_lead", *reversed(OUTCOMES), "brier"]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ValidationOptions:
    """What to validate, and how."""

    metrics: Sequence[str] = ()  # by default, every rated one that is not part of another
    protocol: ProtocolName = "walk-forward"
    bookmaker: str | None = None
    first_matchday: int = forecasts.FIRST_MATCHDAY  # the first that walk-forward forecasts
    min_starts: int = steadiness.STARTS_IN_EACH_HALF  # in each half, for reliability


class _Measurement(NamedTuple):
    """What becomes a row of validation_scores, unless there was too little to estimate it."""

    metric: str  # or a baseline, a blend, a bookmaker or a source of outside ratings
    measure: str
    against: str | None
    estimate: Estimate | None


def validate(connection: sa.Connection, options: ValidationOptions, within: scope.Scope) -> Answer:
    """Validate the metrics on the rated matches `within` a scope, as validate_matches does."""
    matches = within.narrow(scope.rated_matches(connection))
    return validate_matches(connection, options, matches, within.label(matches))


def validate_matches(
    connection: sa.Connection, options: ValidationOptions, matches: pd.DataFrame, label: str
) -> Answer:
    """Validate the metrics on these rows of scope.rated_matches, a pool at a time.

    The answer has every score, each fold's regression, and each match's forecasts. `label` is
    what their `scope` column says. A pool's cups are left out if it has leagues.
    """
    _check_protocol(connection, options.protocol)
    metrics = _metrics_to_validate(connection, options.metrics)
    if options.bookmaker:
        known = connection.scalars(sa.text("select distinct bookmaker from odds"))
        options = replace(options, bookmaker=pick("bookmaker", options.bookmaker, known))

    score_rows, fold_rows, forecast_tables = [], [], []
    for pool, pool_matches in matches.groupby("pool"):
        in_pool = scope.leagues_if_any(pool_matches)
        played = _appearances_by_metric(connection, metrics, in_pool)
        forecasts_by_name, regressions = _forecast(connection, options, in_pool, played)
        measurements = [
            *_accuracy(connection, options.bookmaker, forecasts_by_name),
            *_correlations(connection, options.min_starts, played),
        ]
        keys = {"pool": pool, "scope": label, "protocol": options.protocol}
        for metric, measure, against, estimate in measurements:
            if estimate is not None:
                score_rows.append([*keys.values(), metric, measure, against, *estimate])
        fold_rows += [keys | regression for regression in regressions]
        forecast_tables += [rows.assign(**keys) for rows in forecasts_by_name.values()]
        if not forecasts_by_name:
            log.warning("Pool %s has too few matches to forecast.", pool)

    tables = {
        "validation_scores": pd.DataFrame(score_rows, columns=_SCORE_COLUMNS),
        "validation_folds": pd.DataFrame(fold_rows),
        "validation_forecasts": (
            pd.concat(forecast_tables)[_FORECAST_COLUMNS] if forecast_tables else pd.DataFrame()
        ),
    }
    stored_options = {"first_matchday": options.first_matchday, "min_starts": options.min_starts}
    is_plain = options == ValidationOptions(options.metrics, options.protocol)
    return Answer(tables, ["scope", "protocol"], stored_options, is_plain)


def _check_protocol(connection: sa.Connection, protocol: str) -> None:
    """Raise if the protocol is unknown, or if this login cannot run it."""
    if protocol not in get_args(ProtocolName):
        raise TouchlineError(f"protocol must be one of {', '.join(get_args(ProtocolName))}")
    if protocol == "walk-forward" and not may_write(connection):
        raise TouchlineError("walk-forward refits the models, which takes the owner's login")


def _metrics_to_validate(connection: sa.Connection, wanted: Sequence[str]) -> list[str]:
    if wanted:
        return [rated_metric(connection, metric) for metric in wanted]
    return [metric for metric in rated_metrics(connection) if not METRICS[metric].is_part]


def _appearances_by_metric(
    connection: sa.Connection, metrics: list[str], matches: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """The matches' scope.appearances, for each of the metrics that their pool is rated by."""
    played = {metric: scope.appearances(connection, metric, matches) for metric in metrics}
    return {metric: rows for metric, rows in played.items() if len(rows)}


def _forecast(
    connection: sa.Connection,
    options: ValidationOptions,
    matches: pd.DataFrame,
    played: dict[str, pd.DataFrame],
) -> tuple[dict[str, pd.DataFrame], list[dict[str, object]]]:
    """The forecasts of each metric, baseline and blend, by name, and every fold's regression."""
    if options.protocol == "thesis":
        named_forecasts = protocols.ten_folds(matches, played)
    else:
        named_forecasts = protocols.walk_forward(
            connection, matches, played, options.first_matchday
        )
    folds_by_name: dict[str, list[pd.DataFrame]] = {metric: [] for metric in played}
    regressions = []
    for name, forecast in named_forecasts:
        if forecast is None:
            continue
        folds_by_name.setdefault(name, []).append(forecast.rows.assign(metric=name))
        if forecast.regression:
            regressions.append({"metric": name} | forecast.regression)
    names = list(folds_by_name)
    regressions.sort(key=lambda row: names.index(str(row["metric"])))
    return {name: pd.concat(folds) for name, folds in folds_by_name.items() if folds}, regressions


def _accuracy(
    connection: sa.Connection, bookmaker: str | None, forecasts_by_name: dict[str, pd.DataFrame]
) -> Iterator[_Measurement]:
    """Each forecast's Brier score, its skill on the references, and the protocols.GAINS."""
    if not forecasts_by_name:
        return
    references = _reference_errors(connection, bookmaker, pd.concat(forecasts_by_name.values()))
    for reference, errors in references.items():
        yield _Measurement(reference, "brier", None, scores.mean(errors))
    for name, rows in forecasts_by_name.items():
        yield _Measurement(name, "brier", None, scores.mean(rows.brier))
        for reference, errors in references.items():
            skill = scores.skill(rows.brier, rows.match_id.map(errors))
            yield _Measurement(name, "brier_skill", reference, skill)
    for name, baseline in protocols.GAINS:
        if name in forecasts_by_name and baseline in forecasts_by_name:
            ours, theirs = forecasts_by_name[name].brier.align(forecasts_by_name[baseline].brier)
            yield _Measurement(name, "brier_gain", baseline, scores.gain(ours, theirs))


def _reference_errors(
    connection: sa.Connection, bookmaker: str | None, forecast_rows: pd.DataFrame
) -> dict[str, "pd.Series[float]"]:
    """The Brier scores, by match_id, of the base rates, and of a bookmaker if there are odds."""
    matches = forecast_rows.drop_duplicates("match_id").set_index("match_id")
    errors = scores.brier(matches[forecasts.BASE_RATES], matches.result)
    references = {BASE_RATES_NAME: pd.Series(errors, matches.index)}
    odds = frame(
        connection, "select * from odds where match_id = any(:ids)", ids=matches.index.tolist()
    )
    if len(odds):
        bookmaker = bookmaker or _default_bookmaker(odds)
        odds = odds[odds.bookmaker == bookmaker].set_index("match_id")
        errors = scores.brier(odds[OUTCOMES], matches.result[odds.index])
        references[bookmaker] = pd.Series(errors, odds.index)
    return references


def _default_bookmaker(odds: pd.DataFrame) -> str:
    """Of those with the widest coverage, the first of BOOKMAKERS, or else the first by name."""
    coverage = odds.bookmaker.value_counts()
    widest = sorted(coverage.index[coverage >= NEARLY_AS_MANY * coverage.max()])
    preferred = [bookmaker for bookmaker in BOOKMAKERS if bookmaker in widest]
    return (preferred or widest)[0]


def _correlations(
    connection: sa.Connection, min_starts: int, played: dict[str, pd.DataFrame]
) -> Iterator[_Measurement]:
    """Each metric's steadiness within and between seasons, and its agreement with other ratings."""
    imported = frame(connection, "select * from outside_ratings order by source")
    outside = {
        str(source): rows.set_index(steadiness.PLAYER_YEAR).rating
        for source, rows in imported.groupby("source")
    }
    for metric, rows in played.items():
        starts = rows[rows.is_starter]
        reliability = steadiness.reliability(starts, min_starts)
        yield _Measurement(metric, "reliability", None, reliability)
        net_reliability = steadiness.net_reliability(starts, min_starts)
        yield _Measurement(metric, "net_reliability", None, net_reliability)
        for source, theirs in outside.items():
            agreement = steadiness.agreement(steadiness.mean_in_starts(starts), theirs)
            yield _Measurement(metric, "agreement", source, agreement)

    seasons = _season_ratings(played, outside)
    for name, ratings in seasons.items():
        for years, correlation in steadiness.inter_season(ratings).items():
            yield _Measurement(name, "inter_season", years, correlation)
    for one, other in permutations(seasons, 2):
        correlation = steadiness.agreement(seasons[one], seasons[other])
        yield _Measurement(one, "correlation", other, correlation)


def _season_ratings(
    played: dict[str, pd.DataFrame], outside: dict[str, "pd.Series[float]"]
) -> dict[str, "pd.Series[float]"]:
    """The regulars' ratings by player and year, from each metric and each outside source."""
    seasons = {metric: steadiness.per90(rows) for metric, rows in played.items()}
    regulars = next(iter(seasons.values()), pd.Series()).index  # any metric has the same ones
    for source, ratings in outside.items():
        name = f"{source} (imported)" if source in played else source
        seasons[name] = ratings[ratings.index.isin(regulars)]
    return seasons
