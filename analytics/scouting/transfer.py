"""What a player's rating would be at another club."""

import logging
from statistics import NormalDist

import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope, team_impact
from touchline.analytics.lookup import find_player, find_team, rated_metric
from touchline.analytics.scouting.profiles import own_seasons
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
    if not 0 < level < 1:
        raise TouchlineError("the interval's level must be between 0 and 1, such as 0.8")
    metric, matches = rated_metric(connection, metric), scope.rated_matches(connection)
    player_id, team_id = find_player(connection, player), find_team(connection, to)
    teams = scope.names(connection, "team")
    own = own_seasons(connection, player_id, metric, matches, season)
    # The latest spell that is long enough to go by, or else the longest.
    is_long = own.minutes > team_impact.MIN_MINUTES
    now = own[is_long].iloc[-1] if is_long.any() else own.sort_values("minutes").iloc[-1]
    if now.team_id == team_id:
        raise TouchlineError(f"{now.player} is rated at {teams[team_id]} already")

    scope.refuse_small_pool(matches, now.pool)
    matches = matches[(matches.pool == now.pool) & (matches.is_league | (not now.is_league))]
    played = scope.appearances(connection, metric, matches)
    hosts = played[(played.team_id == team_id) & (played.player_id != player_id)]
    if hosts.empty:
        raise TouchlineError(
            f"{teams[team_id]} has no league match in {now.player}'s pool, {now.pool}; "
            "ratings from separate fits cannot be compared"
        )
    latest = hosts.iloc[-1]
    hosts = hosts[(hosts.competition == latest.competition) & (hosts.season == latest.season)]
    keys = [*team_impact.CLUB, *scope.SEASON]
    spell = team_impact.spells(played, keys).set_index(keys).loc[tuple(now[keys])]

    impact = team_impact.estimate(played)
    delta_t = 90 * hosts.value.sum() / hosts.minutes.sum() - spell.teammates
    move = {"position_a": spell.position, "minutes_a": spell.minutes}
    variance = impact.variance(pd.DataFrame([move | {"minutes_b": NEXT_SEASON_MINUTES}])).iloc[0]
    error = (variance + (delta_t * impact.slope_error) ** 2) ** 0.5
    predicted, margin = spell.own + impact.slope * delta_t, NormalDist().inv_cdf(0.5 + level / 2)
    row = {
        "pool": now.pool,
        "metric": metric,
        "player_id": player_id,
        "player": now.player,
        "position": spell.position,
        "season": now.season,
        "minutes": spell.minutes,
        "from_team": now.team,
        "to_team": teams[team_id],
        "to_team_id": team_id,
        "per90": spell.own,
        "delta_t": delta_t,
        "predicted": predicted,
        "low": predicted - margin * error,
        "high": predicted + margin * error,
        "level": level,
        "slope": impact.slope,
        "slope_error": impact.slope_error,
        "movers": impact.movers,
        "between_leagues": now.competition != latest.competition,
    }
    if row["between_leagues"]:
        log.warning(
            "This is a move from %s to %s. Their strengths cannot be compared, and neither the "
            "prediction nor its interval allows for a gap between them.",
            now.competition,
            latest.competition,
        )
    thesis = team_impact.THESIS_SLOPE, team_impact.THESIS_ERROR
    log.info("The thesis's slope, %.3f ± %.3f, is updated with %d movers.", *thesis, impact.movers)
    is_plain = season is None and level == USUAL_LEVEL
    subject = ["player_id", "to_team_id"]
    return Answer({"transfer_predictions": pd.DataFrame([row])}, subject, is_plain=is_plain)
