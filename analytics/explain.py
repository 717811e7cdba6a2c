"""The involvements behind a rating, for the scout to look up on video."""

import sqlalchemy as sa

from touchline.analytics.lookup import find_player, rated_metric, rows_within
from touchline.core.names import pick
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
    """A player's `limit` involvements that earned most, and the `limit` that cost most.

    Their values are in goals. `competition`, `season` and `type` narrow the search.
    """
    parameters = {
        "metric": rated_metric(connection, metric),
        "player_id": find_player(connection, player),
    }
    played = rows_within(connection.execute(_PLAYED, parameters).all(), competition, season)
    return fetch(
        connection,
        query("explain"),
        **parameters,
        match_ids=[row.match_id for row in played],
        type=type and pick("type", type, TYPE_NAMES),
        limit=limit,
    )
