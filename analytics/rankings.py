"""Who is best, and what a rating is made of. It reads only views, so any login will do."""

import logging
from collections.abc import Sequence
from typing import Literal, get_args

import sqlalchemy as sa

from touchline.analytics.lookup import (
    find_player,
    outfield_positions,
    pools_to_rank,
    rated_metric,
    rows_within,
)
from touchline.analytics.player_stats import every_stat, usual_stats
from touchline.core.errors import TouchlineError
from touchline.core.names import pick_season
from touchline.core.results import ResultSet
from touchline.core.vocabulary import OUTFIELD
from touchline.models.stats.regulars import FEWEST_TEAM_MATCHES
from touchline.sql.queries import query
from touchline.sql.results import fetch

# Unless the user sets a floor, a player needs these minutes, or this share of his team's if that
# is less, as it is while a season is young.
MINUTES_FLOOR = 450
SHARE_OF_TEAM_MINUTES = 0.5

Detail = Literal["season", "type", "match", "stats", "percentiles"]

_SEASONS = sa.text("""
    select competition, season, pool, sum(count(*)) over (partition by pool) as pool_size
    from matches
    where not is_held
    group by competition, season, pool
""")

log = logging.getLogger(__name__)


def top(
    connection: sa.Connection,
    metric: str,
    *,
    position: Sequence[str] | str | None = None,
    competition: str | None = None,
    season: str | None = None,
    min_minutes: float | None = None,
    limit: int = 10,
    overall: bool = False,
) -> ResultSet:
    """The best `limit` outfield players in each position, or with `overall` in all together.

    Ratings are in goals per 90 minutes. Players of a pool with too few matches are left out.
    """
    positions = outfield_positions(position or OUTFIELD)
    metric = rated_metric(connection, metric)
    every_season = connection.execute(_SEASONS).all()
    chosen = rows_within(every_season, competition, season)
    if competition:
        competition = chosen[0].competition  # its full name
    seasons = sorted({row.season for row in chosen}) if season else None

    sizes = {row.pool: row.pool_size for row in every_season}
    pools = pools_to_rank([row.pool for row in chosen], sizes)
    ranked = {(row.competition, row.season) for row in chosen if row.pool in pools}
    unranked = [row for row in chosen if (row.competition, row.season) not in ranked]
    if len(pools) > 1:
        log.warning("These come from separate fits (%s), whose scales differ.", ", ".join(pools))
    return fetch(
        connection,
        query("top"),
        metric=metric,
        **positions._asdict(),
        competition=competition,
        seasons=seasons,
        unranked_competitions=[row.competition for row in unranked],
        unranked_seasons=[row.season for row in unranked],
        min_minutes=min_minutes,
        floor=MINUTES_FLOOR,
        share=SHARE_OF_TEAM_MINUTES,
        fewest_team_matches=FEWEST_TEAM_MATCHES,
        limit=limit,
        overall=overall,
    )


_OWN_SEASONS = sa.text(
    "select distinct season from player_season_ratings where player_id = :player_id"
)
_STATS = {"stats": usual_stats, "percentiles": every_stat}
_PLAYER_QUERIES: dict[Detail, str] = {
    "season": """
        select
            player, team, position, competition, season, metric, matches, team_matches, minutes,
            total, per90, shrunk_per90, low, high, detailed_position
        from player_season_ratings
        where player_id = :player_id and metric = :metric and season = any(:seasons)
        order by season, competition, team
    """,
    "type": """
        select player, team, competition, season, metric, type, involvements, total, per90
        from player_season_type_ratings
        where player_id = :player_id and metric = :metric and season = any(:seasons)
        order by season, competition, team, per90 desc
    """,
    "match": """
        select
            player, cast(r.kickoff_at at time zone 'UTC' as date) as date, home_team, away_team,
            home_goals, away_goals, position, r.minutes, metric, value, match_id, goals, assists,
            xg, xa
        from player_match_ratings as r
        left join matches using (match_id)
        left join (
            select match_id, player_id, goals, assists, xg, xa from player_match_stats
        ) as stats using (match_id, player_id)
        where player_id = :player_id and metric = :metric and r.season = any(:seasons)
        order by r.kickoff_at
    """,
}


def player(
    connection: sa.Connection,
    name: str | int,
    metric: str,
    details: Sequence[Detail],
    season: str | None = None,
) -> dict[str, ResultSet]:
    """A table for each of the `details` of a player: of his ratings, or of his statistics.

    A rating's `total` and `value` are in goals, and its `per90` in goals per 90 minutes.
    """
    if not set(details) <= set(get_args(Detail)):
        raise TouchlineError(f"by must be one of {', '.join(get_args(Detail))}")
    metric = rated_metric(connection, metric)
    player_id = find_player(connection, name)
    seasons = list(connection.scalars(_OWN_SEASONS, {"player_id": player_id}))
    seasons = pick_season(str(season), seasons) if season else seasons

    def table(detail: Detail) -> ResultSet:
        if detail in _STATS:
            return _STATS[detail](connection, player_id, season)
        query = _PLAYER_QUERIES[detail]
        return fetch(connection, query, player_id=player_id, metric=metric, seasons=seasons)

    return {detail: table(detail) for detail in details}
