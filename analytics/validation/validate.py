"""Every test of every metric, as one table of scores."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Literal, get_args

import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import pick, rated_metric, rated_metrics
from touchline.analytics.studies import Answer
from touchline.analytics.validation import forecasts, scores, steadiness
from touchline.analytics.validation.ordinal import OUTCOMES
from touchline.analytics.validation.refits import refits_of
from touchline.analytics.validation.scores import Score
from touchline.models.metrics import METRICS
from touchline.sql.errors import TouchlineError
from touchline.sql.frames import frame
from touchline.sql.schema import may_write

Protocol = Literal["walk-forward", "thesis"]
# Of those that cover most matches, the first of these is the one to beat.
BOOKMAKERS = ["B365", "B365C", "AVG", "BBAV", "AVGC", "PS", "PSC"]
BASE_RATES = "base rates"
_ABOUT = ["pool", "scope", "protocol", "metric"]

# A metric, a measure, what it is measured against, and the score if there is one.
Finding = tuple[str, str, str | None, Score | None]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Trial:
    metrics: Sequence[str] = ()
    protocol: Protocol = "walk-forward"
    bookmaker: str | None = None
    first_matchday: int = forecasts.FIRST_MATCHDAY
    min_starts: int = steadiness.STARTS_IN_EACH_HALF


def validate(connection: sa.Connection, trial: Trial, within: scope.Scope) -> Answer:
    matches = within.narrow(scope.rated_matches(connection))
    return validate_matches(connection, trial, scope.leagues_if_any(matches), within.label(matches))


def validate_matches(
    connection: sa.Connection, trial: Trial, matches: pd.DataFrame, label: str
) -> Answer:
    """Each pool on its own."""
    if trial.protocol not in get_args(Protocol):
        raise TouchlineError(f"protocol must be one of {', '.join(get_args(Protocol))}")
    if trial.protocol == "walk-forward" and not may_write(connection):
        raise TouchlineError("walk-forward refits the models, which takes the owner's login")
    metrics = [rated_metric(connection, metric) for metric in trial.metrics]
    found, folds, forecast = [], [], []
    for pool, in_pool in matches.groupby("pool"):
        played = {
            metric: rated
            for metric in metrics or rated_metrics(connection)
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
            found, None, [*_ABOUT, "measure", "against", *Score._fields]
        ),
        "validation_folds": pd.DataFrame(folds),
        "validation_forecasts": pd.concat(forecast)[columns] if forecast else pd.DataFrame(),
    }
    options = {"first_matchday": trial.first_matchday, "min_starts": trial.min_starts}
    return Answer(tables, ["scope", "protocol"], options)


def _forecast(
    connection: sa.Connection, trial: Trial, matches: pd.DataFrame, played: dict[str, pd.DataFrame]
) -> tuple[dict[str, pd.DataFrame], list[dict[str, object]]]:
    """Each metric's forecasts, and every fold's regression."""
    starters = {metric: rows[rows.is_starter] for metric, rows in played.items()}
    if trial.protocol == "thesis":
        is_settled, leads = pd.Series(True, matches.index), _thesis_leads(matches, starters)
    else:
        is_settled = matches.earlier_matches >= forecasts.MATCHES_TO_SETTLE
        leads = _walk_forward_leads(connection, matches, starters, trial.first_matchday)
    parts: dict[str, list[pd.DataFrame]] = {metric: [] for metric in played}
    regressions = []
    for metric, fold, lead in leads:
        if result := forecasts.forecast(matches, fold, lead, is_settled):
            parts[metric].append(result[0].assign(metric=metric))
            regressions.append({"metric": metric} | result[1])
    regressions.sort(key=lambda row: list(played).index(str(row["metric"])))
    return {metric: pd.concat(rows) for metric, rows in parts.items() if rows}, regressions


_Leads = Iterator[tuple[str, forecasts.Fold, "pd.Series[float]"]]


def _thesis_leads(matches: pd.DataFrame, starters: dict[str, pd.DataFrame]) -> _Leads:
    for metric, rows in starters.items():
        for fold in forecasts.random_folds(matches):
            ratings = forecasts.mean_of_known_starts(rows, matches.match_id[fold.is_known])
            yield metric, fold, forecasts.home_lead(matches, rows, ratings)


def _walk_forward_leads(
    connection: sa.Connection,
    matches: pd.DataFrame,
    starters: dict[str, pd.DataFrame],
    first_matchday: int,
) -> _Leads:
    """Each month, the models learn again from the matches that are over."""
    folds = list(forecasts.months(matches, first_matchday))
    for model in dict.fromkeys(METRICS[metric].model for metric in starters if folds):
        refits = refits_of(connection, matches.pool.iloc[0], model, matches.match_id.tolist())
        for fold in folds:
            rated = refits.rate(matches.match_id[fold.is_known])
            for metric in rated.columns.intersection(list(starters)):
                rows = starters[metric].drop(columns="value")
                rows["value"] = rows.join(rated[metric], on=["match_id", "player_id"])[
                    metric
                ].fillna(0)
                ratings = forecasts.mean_of_earlier_starts(rows)
                yield metric, fold, forecasts.home_lead(matches, rows, ratings)


def _accuracy(
    connection: sa.Connection, trial: Trial, forecast: dict[str, pd.DataFrame]
) -> Iterator[Finding]:
    if not forecast:
        return
    every = pd.concat(forecast.values()).drop_duplicates("match_id").set_index("match_id")
    errors = scores.brier(every[forecasts.BASE_RATES], every.result)
    references = {BASE_RATES: pd.Series(errors, every.index)}
    odds = frame(
        connection, "select * from odds where match_id = any(:ids)", ids=every.index.tolist()
    )
    if len(odds) or trial.bookmaker:
        offers = odds.bookmaker.value_counts()
        most = offers.index[offers >= 0.95 * offers.max()]
        usual = next((name for name in [*BOOKMAKERS, *sorted(most)] if name in most), "")
        bookmaker = pick("bookmaker", trial.bookmaker or usual, offers.index)
        odds = odds[odds.bookmaker == bookmaker].set_index("match_id")
        errors = scores.brier(odds[OUTCOMES], every.result[odds.index])
        references[bookmaker] = pd.Series(errors, odds.index)
    for name, reference in references.items():
        yield name, "brier", None, scores.mean(reference)
    for metric, rows in forecast.items():
        yield metric, "brier", None, scores.mean(rows.brier)
        for name, reference in references.items():
            yield (
                metric,
                "brier_skill",
                name,
                scores.skill(rows.brier, rows.match_id.map(reference)),
            )


def _correlations(
    connection: sa.Connection, trial: Trial, played: dict[str, pd.DataFrame]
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
