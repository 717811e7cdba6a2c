"""Who is best, and what one player's rating is made of."""

import logging
from typing import Literal

import sqlalchemy as sa

from touchline.analytics.lookup import find_player, pick, pick_season
from touchline.sql.errors import TouchlineError
from touchline.sql.results import Table, fetch
from touchline.sql.vocabulary import Position

OUTFIELD = [position for position in Position if position != Position.GK]
# Without a floor from the user: five matches' worth, or less while a season is young.
MINUTES_FLOOR = 450
SHARE_OF_TEAM_MINUTES = 0.5

Detail = Literal["season", "type", "match"]

log = logging.getLogger(__name__)


def top(
    connection: sa.Connection,
    metric: str,
    position: str | None = None,
    competition: str | None = None,
    season: str | None = None,
    min_minutes: float | None = None,
    limit: int = 10,
    by_position: bool = False,
) -> Table:
    """The best outfield players per 90 minutes; with `by_position`, `limit` of each position."""
    metric = _rated_metric(connection, metric)
    if position and position.upper() not in OUTFIELD:
        raise TouchlineError(
            f"position must be one of {', '.join(OUTFIELD)}; goalkeepers are not ranked"
        )
    rated = connection.execute(
        sa.text(
            "select distinct competition, season from store.season_ratings where metric = :metric"
        ),
        {"metric": metric},
    ).all()
    if competition:
        competition = pick("competition", competition, [row.competition for row in rated])
        rated = [row for row in rated if row.competition == competition]
    seasons = [row.season for row in rated]
    seasons = pick_season(season, seasons) if season else seasons
    _warn_of_mixed_pools(connection, competition, seasons)
    return fetch(
        connection,
        """
        select * from (
            select
                row_number() over (
                    partition by case when :by_position then position end order by per90 desc, player
                ) as rank,
                player, team, position, competition, season, matches, minutes, per90, player_id
            from outfield_ratings
            where metric = :metric
                and position = any(:positions)
                and competition = coalesce(:competition, competition)
                and season = any(:seasons)
                and minutes >= coalesce(:min_minutes, least(:floor, :share * 90 * team_matches))
        ) as ranked
        where rank <= :limit
        order by case when :by_position then array_position(:positions, position) end, rank
        """,
        metric=metric,
        positions=[position.upper()] if position else list(map(str, OUTFIELD)),
        competition=competition,
        seasons=seasons,
        min_minutes=min_minutes,
        floor=MINUTES_FLOOR,
        share=SHARE_OF_TEAM_MINUTES,
        limit=limit,
        by_position=by_position,
    )


_PLAYER_QUERIES: dict[Detail, str] = {
    "season": """
        select player, team, position, competition, season, metric, matches, team_matches, minutes, total, per90
        from player_season_ratings
        where player_id = :player_id and metric = :metric
        order by season, competition, team
    """,
    "type": """
        select player, team, competition, season, metric, type, cast(involvements as integer), total, per90
        from player_season_type_ratings
        where player_id = :player_id and metric = :metric
        order by season, competition, team, per90 desc
    """,
    "match": """
        select
            player, cast(r.kickoff_at at time zone 'UTC' as date) as date, home_team, away_team, home_goals, away_goals,
            position, r.minutes, metric, value, match_id
        from player_match_ratings as r
        left join matches using (match_id)
        where player_id = :player_id and metric = :metric
        order by r.kickoff_at
    """,
}


def player(connection: sa.Connection, name: str | int, metric: str, by: Detail = "season") -> Table:
    metric = _rated_metric(connection, metric)
    return fetch(
        connection, _PLAYER_QUERIES[by], player_id=find_player(connection, name), metric=metric
    )


def _rated_metric(connection: sa.Connection, wanted: str) -> str:
    rated = connection.scalars(
        sa.text("select distinct metric from store.fit_metrics join store.fits using (edition_id)")
    ).all()
    if not rated:
        raise TouchlineError("nothing is rated yet; run `touchline run PATH` first")
    if wanted.lower() not in rated:
        raise TouchlineError(
            f"no ratings have the metric {wanted!r}; there are: {', '.join(sorted(rated))}"
        )
    return wanted.lower()


def _warn_of_mixed_pools(
    connection: sa.Connection, competition: str | None, seasons: list[str]
) -> None:
    pools = connection.scalars(
        sa.text("""
            select distinct pool from store.counted_matches
            where is_finished and competition = coalesce(:competition, competition) and season = any(:seasons)
            order by pool
        """),
        {"competition": competition, "seasons": seasons},
    ).all()
    if len(pools) > 1:
        log.warning(
            "These ratings come from separate fits (%s), whose scales differ.", ", ".join(pools)
        )
