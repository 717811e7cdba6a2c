"""The involvements behind a rating, for the scout to look up on video."""

import sqlalchemy as sa

from touchline.analytics.lookup import find_player, rated_metric
from touchline.core.names import pick, pick_season
from touchline.core.results import ResultSet
from touchline.core.vocabulary import TYPE_NAMES
from touchline.sql.queries import query
from touchline.sql.results import fetch

_PLAYED = sa.text("""
    select match_id, competition, season
    from player_match_ratings
    where player_id = :player_id and metric = :metric
""")


def explain(
    connection: sa.Connection,
    player: str | int,
    metric: str,
    *,
    competition: str | None = None,
    season: str | None = None,
    type: str | None = None,
    limit: int = 10,
) -> ResultSet:
    """The `limit` that earned most, and the `limit` that cost most."""
    about = {
        "metric": rated_metric(connection, metric),
        "player_id": find_player(connection, player),
    }
    played = connection.execute(_PLAYED, about).all()
    if competition:
        competition = pick("competition", competition, [row.competition for row in played])
        played = [row for row in played if row.competition == competition]
    if season:
        seasons = pick_season(str(season), [row.season for row in played])
        played = [row for row in played if row.season in seasons]
    return fetch(
        connection,
        query("explain"),
        **about,
        match_ids=[row.match_id for row in played],
        type=type and pick("type", type, TYPE_NAMES),
        limit=limit,
    )
