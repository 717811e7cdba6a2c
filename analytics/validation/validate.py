"""Every test of every metric, as one table of scores."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from typing import Literal, get_args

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

Protocol = Literal["walk-forward", "thesis"]
# Of those that cover most matches, the first of these is the one to beat.
BOOKMAKERS = ["B365", "B365C", "AVG", "BBAV", "AVGC", "PS", "PSC"]
BASE_RATES = "base rates"
_ABOUT = ["pool", "scope", "protocol", "metric"]

# A metric, a measure, what it is measured against, and the score if there is one.
Finding = tuple[str, str, str | None, Estimate | None]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ValidationOptions:
    metrics: Sequence[str] = ()
    protocol: Protocol = "walk-forward"
    bookmaker: str | None = None
    first_matchday: int = forecasts.FIRST_MATCHDAY
    min_starts: int = steadiness.STARTS_IN_EACH_HALF


def validate(connection: sa.Connection, trial: ValidationOptions, within: scope.Scope) -> Answer:
    matches = within.narrow(scope.rated_matches(connection))
    return validate_matches(connection, trial, matches, within.label(matches))


def validate_matches(
    connection: sa.Connection, trial: ValidationOptions, matches: pd.DataFrame, label: str
) -> Answer:
    """Each pool on its own."""
    if trial.protocol not in get_args(Protocol):
        raise TouchlineError(f"protocol must be one of {', '.join(get_args(Protocol))}")
    if trial.protocol == "walk-forward" and not may_write(connection):
        raise TouchlineError("walk-forward refits the models, which takes the owner's login")
    whole = [metric for metric in rated_metrics(connection) if not METRICS[metric].is_part]
    metrics = [rated_metric(connection, metric) for metric in trial.metrics] or whole
    found, folds, forecast = [], [], []
    if trial.bookmaker:
        known = connection.scalars(sa.text("select distinct bookmaker from odds"))
        trial = replace(trial, bookmaker=pick("bookmaker", trial.bookmaker, known))
    for pool, everything in matches.groupby("pool"):
        in_pool = scope.leagues_if_any(everything)
        played = {
            metric: rated
            for metric in metrics
            if len(rated := scope.appearances(connection, metric, in_pool))
        }
        about = {"pool": pool, "scope": label, "protocol": trial.protocol}
        rows, regressions = _forecast(connection, trial, in_pool, played)
        findings = [*_accuracy(connection, trial, rows), *_correlations(connection, trial, played)]
        found += [[*about.values(), *names, *score] for *names, score in findings if score]
        folds += [about | regression for regression in regressions]
        forecast += [part.assign(**about) for part in rows.values()]
        if not rows:
            log.warning("Pool %s has too few matches to forecast.", pool)
    columns = [*_ABOUT, "match_id", "fold", "rating_lead", *OUTCOMES[::-1], "brier"]
    tables = {
        "validation_scores": pd.DataFrame(
            found, None, [*_ABOUT, "measure", "against", *Estimate._fields]
        ),
        "validation_folds": pd.DataFrame(folds),
        "validation_forecasts": pd.concat(forecast)[columns] if forecast else pd.DataFrame(),
    }
    options = {"first_matchday": trial.first_matchday, "min_starts": trial.min_starts}
    is_plain = trial == ValidationOptions(trial.metrics, trial.protocol)
    return Answer(tables, ["scope", "protocol"], options, is_plain)


def _forecast(
    connection: sa.Connection,
    trial: ValidationOptions,
    matches: pd.DataFrame,
    played: dict[str, pd.DataFrame],
) -> tuple[dict[str, pd.DataFrame], list[dict[str, object]]]:
    """The forecasts of each metric and rival, and every fold's regression."""
    if trial.protocol == "thesis":
        made = protocols.ten_folds(matches, played)
    else:
        made = protocols.walk_forward(connection, matches, played, trial.first_matchday)
    parts: dict[str, list[pd.DataFrame]] = {metric: [] for metric in played}
    regressions = []
    for name, result in made:
        if result:
            parts.setdefault(name, []).append(result.rows.assign(metric=name))
            regressions += [{"metric": name} | result.regression] if result.regression else []
    regressions.sort(key=lambda row: list(parts).index(str(row["metric"])))
    return {name: pd.concat(rows) for name, rows in parts.items() if rows}, regressions


def _accuracy(
    connection: sa.Connection, trial: ValidationOptions, forecast: dict[str, pd.DataFrame]
) -> Iterator[Finding]:
    if not forecast:
        return
    every = pd.concat(forecast.values()).drop_duplicates("match_id").set_index("match_id")
    errors = scores.brier(every[forecasts.BASE_RATES], every.result)
    references = {BASE_RATES: pd.Series(errors, every.index)}
    odds = frame(
        connection, "select * from odds where match_id = any(:ids)", ids=every.index.tolist()
    )
    if len(odds):
        offers = odds.bookmaker.value_counts()
        most = offers.index[offers >= 0.95 * offers.max()]
        bookmaker = trial.bookmaker or next(b for b in [*BOOKMAKERS, *sorted(most)] if b in most)
        odds = odds[odds.bookmaker == bookmaker].set_index("match_id")
        errors = scores.brier(odds[OUTCOMES], every.result[odds.index])
        references[bookmaker] = pd.Series(errors, odds.index)
    for name, reference in references.items():
        yield name, "brier", None, scores.mean(reference)
    for metric, rows in forecast.items():
        yield metric, "brier", None, scores.mean(rows.brier)
        for name, reference in references.items():
            theirs = rows.match_id.map(reference)
            yield metric, "brier_skill", name, scores.skill(rows.brier, theirs)
    for name, baseline in protocols.GAINS:
        if name in forecast and baseline in forecast:
            ours, theirs = forecast[name].brier.align(forecast[baseline].brier)
            yield name, "brier_gain", baseline, scores.gain(ours, theirs)


def _correlations(
    connection: sa.Connection, trial: ValidationOptions, played: dict[str, pd.DataFrame]
) -> Iterator[Finding]:
    imported = frame(connection, "select * from outside_ratings order by source")
    seasons = {metric: steadiness.per90(rows) for metric, rows in played.items()}
    regulars = next(iter(seasons.values()), pd.Series()).index
    outside = {
        str(source): rows.set_index(["player_id", "season_year"]).rating
        for source, rows in imported.groupby("source")
    }
    for metric, rows in played.items():
        starts = rows[rows.is_starter]
        yield metric, "reliability", None, steadiness.reliability(starts, trial.min_starts)
        yield metric, "net_reliability", None, steadiness.net_reliability(starts, trial.min_starts)
        for source, theirs in outside.items():
            ours = steadiness.mean_in_starts(starts)
            yield metric, "agreement", source, steadiness.agreement(ours, theirs)
    seasons |= {
        f"{source} (imported)" if source in seasons else source: theirs[theirs.index.isin(regulars)]
        for source, theirs in outside.items()
    }
    for name, ratings in seasons.items():
        for years, score in steadiness.inter_season(ratings).items():
            yield name, "inter_season", years, score
    for one, other in permutations(seasons, 2):
        yield one, "correlation", other, steadiness.agreement(seasons[one], seasons[other])
