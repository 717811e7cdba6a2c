"""What a player's rating would be at another club."""

import logging
from statistics import NormalDist
from typing import Any

import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope, team_impact
from touchline.analytics.lookup import find_player, find_team, rated_metric
from touchline.analytics.scouting.profiles import own_spells
from touchline.analytics.studies import Answer
from touchline.core.errors import TouchlineError

USUAL_LEVEL = 0.8
NEXT_SEASON_MINUTES = 1800  # what the interval is for: a regular's season

log = logging.getLogger(__name__)


def transfer(
    connection: sa.Connection,
    player: str | int,
    to: str | int,
    metric: str,
    *,
    season: str | None = None,
    level: float = USUAL_LEVEL,
) -> Answer:
    """What a player's rating would be at the club `to`, in goals per 90 minutes, with an interval.

    predicted = his rating + slope x ΔT, where ΔT is the rating of that club's players in its
    latest season less that of his own teammates, and the slope is team_impact.estimate's. The
    interval should hold his rating over a regular's season with the probability `level`.
    """
    if not 0 < level < 1:
        raise TouchlineError("the interval's level must be between 0 and 1, such as 0.8")
    metric = rated_metric(connection, metric)
    matches = scope.rated_matches(connection)
    player_id = find_player(connection, player)
    team_id = find_team(connection, to)
    to_team = scope.names(connection, "team")[team_id]
    now = _spell_to_go_by(own_spells(connection, player_id, metric, matches, season))
    if now.team_id == team_id:
        raise TouchlineError(f"{now.player} is rated at {to_team} already")

    scope.refuse_small_pool(matches, now.pool)
    played = scope.appearances(connection, metric, scope.comparable_with(matches, now))
    new_teammates = _in_latest_season(
        played[(played.team_id == team_id) & (played.player_id != player_id)]
    )
    if new_teammates.empty:
        raise TouchlineError(
            f"{to_team} has no league match in {now.player}'s pool, {now.pool}; "
            "ratings from separate fits cannot be compared"
        )
    new_league = new_teammates.competition.iloc[-1]
    keys = team_impact.CLUB_SEASON
    spell = team_impact.spells(played, keys).set_index(keys).loc[tuple(now[keys])]

    impact = team_impact.estimate(played)
    delta_t = 90 * new_teammates.value.sum() / new_teammates.minutes.sum() - spell.teammates
    predicted = spell.own + impact.slope * delta_t
    margin = _interval_margin(impact, spell, delta_t, level)
    row = {
        "pool": now.pool,
        "metric": metric,
        "player_id": player_id,
        "player": now.player,
        "position": spell.position,
        "season": now.season,
        "minutes": spell.minutes,
        "from_team": now.team,
        "to_team": to_team,
        "to_team_id": team_id,
        "per90": spell.own,
        "delta_t": delta_t,
        "predicted": predicted,
        "low": predicted - margin,
        "high": predicted + margin,
        "level": level,
        "slope": impact.slope,
        "slope_error": impact.slope_error,
        "movers": impact.movers,
        "between_leagues": now.competition != new_league,
    }
    if row["between_leagues"]:
        log.warning(
            "This is a move from %s to %s. Their strengths cannot be compared, and neither the "
            "prediction nor its interval allows for a gap between them.",
            now.competition,
            new_league,
        )
    log.info(
        "The thesis's slope, %.3f ± %.3f, is updated with %d movers.",
        team_impact.THESIS_SLOPE,
        team_impact.THESIS_ERROR,
        impact.movers,
    )
    is_plain = season is None and level == USUAL_LEVEL
    subject = ["player_id", "to_team_id"]
    return Answer({"transfer_predictions": pd.DataFrame([row])}, subject, is_plain=is_plain)


def _spell_to_go_by(spells: pd.DataFrame) -> pd.Series:
    """The latest of a player's spells that is long enough, or else the longest."""
    long_spells = spells[spells.minutes > team_impact.MIN_MINUTES]
    if long_spells.empty:
        return spells.sort_values("minutes").iloc[-1]
    return long_spells.iloc[-1]


def _in_latest_season(played: pd.DataFrame) -> pd.DataFrame:
    """The appearances that are of the same competition and season as the last of them."""
    if played.empty:
        return played
    last = played.iloc[-1]
    return played[(played.competition == last.competition) & (played.season == last.season)]


def _interval_margin(
    impact: team_impact.TeamImpact, spell: Any, delta_t: float, level: float
) -> float:
    """Half the width of the interval, in goals per 90, for a row of team_impact.spells.

    It is z x sqrt(the variance of ΔP about the line + (ΔT x the slope's standard error)²).
    """
    move = {
        "position_a": spell.position,
        "minutes_a": spell.minutes,
        "minutes_b": NEXT_SEASON_MINUTES,
    }
    variance = impact.variance(pd.DataFrame([move])).iloc[0]
    error = (variance + (delta_t * impact.slope_error) ** 2) ** 0.5
    return NormalDist().inv_cdf(0.5 + level / 2) * error
