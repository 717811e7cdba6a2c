"""Win, draw and loss from the starters' ratings and the teams' results. Odds play no part."""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.history import FIXTURE_ID, History
from touchline.analytics.lookup import find_player, find_team, rated_metric
from touchline.analytics.studies import Answer
from touchline.analytics.validation import forecasts
from touchline.analytics.validation.ordinal import FEWEST_MATCHES, Regression
from touchline.core.arrays import Floats
from touchline.core.errors import TouchlineError

RECENT_LINE_UPS = 3
OUTFIELD_PLAYERS = 10
# Results and ratings start with equal weights in the blend. The ridge penalty holds them there
# about as firmly as 100 matches would.
PRIOR_WEIGHT = 0.5
RIDGE_PENALTY = 60

log = logging.getLogger(__name__)

LineUp = Sequence[str | int]  # names or player_ids


def predict(
    connection: sa.Connection,
    home: str | int,
    away: str | int,
    metric: str,
    home_line_up: LineUp | None = None,
    away_line_up: LineUp | None = None,
) -> Answer:
    """The chances of a home win, a draw and an away win, in a match after every stored one.

    A side without a line-up is taken to be as good as its last three were. The row also has the
    home side's leads, in goals: `strength_lead` by results, and `rating_lead` for each starter.
    """
    metric = rated_metric(connection, metric)
    matches = scope.rated_matches(connection)
    home_id, away_id = find_team(connection, home), find_team(connection, away)
    names = scope.names(connection, "team")
    if home_id == away_id:
        raise TouchlineError(f"{names[home_id]} cannot play itself")
    home_latest, away_latest = _latest_matches(matches, home_id, away_id)
    matches = scope.comparable_with(matches, home_latest)

    starters = scope.appearances(connection, metric, matches).query("is_starter")
    matches, line_ups = _add_fixture(matches, starters, home_id, away_id)
    fixture = matches.index[-1]
    if home_line_up is not None:
        line_ups.loc[fixture, "home"] = _line_up_rating(connection, home_line_up, home_id, starters)
    if away_line_up is not None:
        line_ups.loc[fixture, "away"] = _line_up_rating(connection, away_line_up, away_id, starters)
    lead = forecasts.home_lead(line_ups)

    history = History(connection, home_latest.pool, to_come=(home_id, away_id))
    regression = history.regression(history.strength)
    if regression is None:
        raise TouchlineError(
            "too few matches have been played; `touchline import odds` adds results"
        )
    strength = history.for_matches(history.strength, matches)
    is_fixture = matches.match_id == FIXTURE_ID
    fold = forecasts.Fold("", is_known=~is_fixture, is_forecast=is_fixture)
    away_win, draw, home_win = chances(regression, matches, fold, strength, lead)[0]

    row = {
        "pool": home_latest.pool,
        "metric": metric,
        "home_team_id": home_id,
        "home_team": names[home_id],
        "away_team_id": away_id,
        "away_team": names[away_id],
        "home_win": home_win,
        "draw": draw,
        "away_win": away_win,
        "strength_lead": strength[fixture],
        "rating_lead": lead[fixture],
        "has_line_ups": home_line_up is not None and away_line_up is not None,
        "between_leagues": home_latest.competition != away_latest.competition,
    }
    if row["between_leagues"]:
        log.warning("These teams are in different leagues, whose strengths may differ unseen.")
    is_plain = home_line_up is None and away_line_up is None
    subject = ["home_team_id", "away_team_id"]
    return Answer({"match_predictions": pd.DataFrame([row])}, subject, is_plain=is_plain)


def chances(
    regression: Regression,
    matches: pd.DataFrame,
    fold: forecasts.Fold,
    strength: "pd.Series[float]",
    lead: "pd.Series[float]",
) -> Floats:
    """The chances of an away win, a draw and a home win in each match that the fold forecasts.

    `strength` is the home side's lead by results, in goals, and `regression` turns such a lead
    into chances. `lead` is its lead in line-up ratings, or NaN. The regression is given a blend,

        w1 x strength + w2 x lead,

    with the lead scaled to the spread of strength, or replaced by it where unknown. The weights
    are a ridge regression, drawn towards a half each, on the known matches' margins, which say
    more than wins and draws do. With too few known leads, strength is used alone.
    """
    is_training = fold.is_known & forecasts.settled(matches) & lead.notna()
    if is_training.sum() < FEWEST_MATCHES or not lead[is_training].std():
        return regression.predict(strength[fold.is_forecast])
    scaled_lead = lead * strength[is_training].std() / lead[is_training].std()
    features = np.column_stack([strength, scaled_lead.fillna(strength)])

    centred = features[is_training] - features[is_training].mean(axis=0)
    residuals = forecasts.margins(matches)[is_training] - centred.mean(axis=1)  # of equal weights
    penalised = centred.T @ centred + RIDGE_PENALTY * np.eye(2)
    weights = PRIOR_WEIGHT + np.linalg.solve(penalised, centred.T @ residuals)
    return regression.predict(features[fold.is_forecast] @ weights)


def recent_line_ups(matches: pd.DataFrame, line_ups: pd.DataFrame) -> pd.DataFrame:
    """For each match, the mean rating of each side's last three line-ups before it.

    It stands in for a line-up that is not known yet. `line_ups` is from forecasts.line_ups, and
    the result has the same shape.
    """
    sides = line_ups.stack(future_stack=True)  # each match's home side, and then its away side
    teams = matches[["home_team_id", "away_team_id"]].to_numpy().ravel()
    recent = sides.groupby(teams).transform(
        lambda ratings: ratings.shift().rolling(RECENT_LINE_UPS, min_periods=1).mean()
    )
    return pd.DataFrame(recent.unstack())


def _latest_matches(
    matches: pd.DataFrame, home_id: int, away_id: int
) -> tuple[pd.Series, pd.Series]:
    """Each team's latest match in a pool that both are rated in, in a league if it has one.

    If they share several pools, it is the one that the home team played in last.
    """
    of_home = matches[(matches.home_team_id == home_id) | (matches.away_team_id == home_id)]
    of_away = matches[(matches.home_team_id == away_id) | (matches.away_team_id == away_id)]
    shared_pools = of_home.pool[of_home.pool.isin(of_away.pool)]
    if shared_pools.empty:
        raise TouchlineError("these teams are rated in separate pools, which cannot be compared")
    pool = shared_pools.iloc[-1]
    home_latest = scope.leagues_if_any(of_home[of_home.pool == pool]).iloc[-1]
    away_latest = scope.leagues_if_any(of_away[of_away.pool == pool]).iloc[-1]
    return home_latest, away_latest


def _add_fixture(
    matches: pd.DataFrame, starters: pd.DataFrame, home_id: int, away_id: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The matches with the fixture after them, and the ratings of every one's line-ups.

    The fixture's are those of each side's recent line-ups.
    """
    line_ups = forecasts.line_ups(matches, starters, forecasts.mean_of_earlier_starts(starters))
    fixture = {
        "home_team_id": home_id,
        "away_team_id": away_id,
        "match_id": FIXTURE_ID,
        "earlier_matches": 0,
    }
    matches = pd.concat([matches, pd.DataFrame([fixture], index=[matches.index[-1] + 1])])
    line_ups = line_ups.reindex(matches.index)
    line_ups.iloc[-1] = recent_line_ups(matches, line_ups).iloc[-1]
    return matches, line_ups


def _line_up_rating(
    connection: sa.Connection, line_up: LineUp, team_id: int, starters: pd.DataFrame
) -> float:
    """The mean rating of a line-up's outfield players, with or without its goalkeeper named.

    A player's rating here is his mean over his starts, in goals.
    """
    ids = {find_player(connection, name, team_id) for name in line_up}
    if len(ids) != len(line_up) or len(ids) not in (OUTFIELD_PLAYERS, OUTFIELD_PLAYERS + 1):
        raise TouchlineError(f"a line-up is 10 or 11 different players, and this has {len(ids)}")
    ratings = starters[starters.player_id.isin(ids)].groupby("player_id").value.mean()
    if len(ratings) < OUTFIELD_PLAYERS:
        log.warning("Only %d of a line-up have started in the outfield before.", len(ratings))
    return ratings.mean()
