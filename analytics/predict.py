"""Win, draw and loss from the starters' ratings and the teams' results. Odds play no part."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.history import History
from touchline.analytics.lookup import find_player, find_team, rated_metric
from touchline.analytics.studies import Answer
from touchline.analytics.validation import forecasts
from touchline.analytics.validation.ordinal import FEWEST_MATCHES, OUTCOMES, Regression
from touchline.core.arrays import Floats
from touchline.core.errors import TouchlineError

RECENT_LINE_UPS = 3
# Results and ratings start with an equal say. This holds them there as about 100 matches would.
EQUAL_SAY = 60

log = logging.getLogger(__name__)


def chances(
    regression: Regression,
    matches: pd.DataFrame,
    fold: forecasts.Fold,
    strength: "pd.Series[float]",
    lead: "pd.Series[float]",
) -> Floats:
    """`regression` turns a lead in strength into chances, and is given a blend of the two leads.

    The blend is fitted to margins, which say more than wins and draws do.
    """
    is_lesson = (
        fold.is_known & (matches.earlier_matches >= forecasts.MATCHES_TO_SETTLE) & lead.notna()
    )
    if is_lesson.sum() < FEWEST_MATCHES or not lead[is_lesson].std():
        return regression.predict(strength[fold.is_forecast])
    in_goals = lead * strength[is_lesson].std() / lead[is_lesson].std()
    guesses = np.column_stack([strength, in_goals.fillna(strength)])
    known = guesses[is_lesson] - guesses[is_lesson].mean(axis=0)
    misses = (matches.home_goals - matches.away_goals)[is_lesson] - known.mean(axis=1)
    say = 0.5 + np.linalg.solve(known.T @ known + EQUAL_SAY * np.eye(2), known.T @ misses)
    return regression.predict(guesses[fold.is_forecast] @ say)


def recent_line_ups(matches: pd.DataFrame, line_ups: pd.DataFrame) -> pd.DataFrame:
    """What each side's last few line-ups were worth, for a match whose own are not known yet."""
    sides = line_ups.stack(future_stack=True)
    teams = matches[["home_team_id", "away_team_id"]].to_numpy().ravel()
    recent = sides.groupby(teams).transform(lambda s: s.shift().rolling(RECENT_LINE_UPS, 1).mean())
    return pd.DataFrame(recent.unstack())


def predict(
    connection: sa.Connection,
    home: str | int,
    away: str | int,
    metric: str,
    home_line_up: Sequence[str | int] | None = None,
    away_line_up: Sequence[str | int] | None = None,
) -> Answer:
    """For a match played after every stored one."""
    metric, matches = rated_metric(connection, metric), scope.rated_matches(connection)
    ids, names = (
        [find_team(connection, team) for team in (home, away)],
        scope.names(connection, "team"),
    )
    if ids[0] == ids[1]:
        raise TouchlineError(f"{names[ids[0]]} cannot play itself")
    own = [matches[(matches.home_team_id == id) | (matches.away_team_id == id)] for id in ids]
    shared = own[0].pool[own[0].pool.isin(own[1].pool)]
    if shared.empty:
        raise TouchlineError("these teams are rated in separate pools, which cannot be compared")
    pool = shared.iloc[-1]
    last = [scope.leagues_if_any(rows[rows.pool == pool]).iloc[-1] for rows in own]
    matches = matches[(matches.pool == pool) & (matches.is_league | (not last[0].is_league))]
    starters = scope.appearances(connection, metric, matches).query("is_starter")
    line_ups = forecasts.line_ups(matches, starters, forecasts.mean_of_earlier_starts(starters))

    fixture = {"home_team_id": ids[0], "away_team_id": ids[1], "match_id": 0, "earlier_matches": 0}
    matches = pd.concat([matches, pd.DataFrame([fixture], [matches.index[-1] + 1])])
    line_ups = line_ups.reindex(matches.index)
    line_ups.iloc[-1] = recent_line_ups(matches, line_ups).iloc[-1]
    for side, given in enumerate([home_line_up, away_line_up]):
        if given is not None:
            line_ups.iloc[-1, side] = _worth(connection, given, ids[side], starters)

    history = History(connection, pool, to_come=(ids[0], ids[1]))
    regression = history.regression(history.strength)
    if regression is None:
        raise TouchlineError(
            "too few matches have been played; `touchline import odds` adds results"
        )
    strength, lead = history.of(history.strength, matches), line_ups.home - line_ups.away
    fold = forecasts.Fold("", matches.match_id > 0, matches.match_id == 0)
    [found] = chances(regression, matches, fold, strength, lead)
    row = {
        "pool": pool,
        "metric": metric,
        "home_team_id": ids[0],
        "home_team": names[ids[0]],
        "away_team_id": ids[1],
        "away_team": names[ids[1]],
        **dict(zip(OUTCOMES[::-1], found[::-1], strict=True)),
        "strength_lead": strength.iloc[-1],
        "rating_lead": lead.iloc[-1],
        "has_line_ups": None not in (home_line_up, away_line_up),
        "between_leagues": last[0].competition != last[1].competition,
    }
    if row["between_leagues"]:
        log.warning("These teams are in different leagues, whose strengths may differ unseen.")
    is_plain = home_line_up is None and away_line_up is None
    subject = ["home_team_id", "away_team_id"]
    return Answer({"match_predictions": pd.DataFrame([row])}, subject, is_plain=is_plain)


def _worth(
    connection: sa.Connection, given: Sequence[str | int], team_id: int, starters: pd.DataFrame
) -> float:
    """The mean rating of a line-up's outfield players, with or without its goalkeeper named."""
    ids = {find_player(connection, name, team_id) for name in given}
    if len(ids) != len(given) or len(ids) not in (10, 11):
        raise TouchlineError(f"a line-up is 10 or 11 different players, and this has {len(ids)}")
    ratings = starters[starters.player_id.isin(ids)].groupby("player_id").value.mean()
    if len(ratings) < 10:
        log.warning("Only %d of a line-up have started in the outfield before.", len(ratings))
    return ratings.mean()
