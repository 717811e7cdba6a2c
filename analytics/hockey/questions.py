"""The best skaters, the cheapest for what they do, and where one's GIM comes from."""

from typing import Literal

import sqlalchemy as sa

from touchline.analytics.listing import listing
from touchline.analytics.lookup import find_among
from touchline.sql.errors import TouchlineError
from touchline.sql.results import Table, fetch

MEASURES = "gim", "gim_per_game", "gim_per60"
Detail = Literal["season", "game", "action"]
_WHO = "player, team, position, competition, season, games"
_DETAILS = {
    "season": f"{_WHO}, minutes, goals, points, {', '.join(MEASURES)} from hockey_ratings",
    "game": """player, team, competition, season, played_on, game_id, minutes, goals, assists, gim
        from hockey_game_ratings""",
    "action": "player, competition, season, action, occurrences, gim from hockey_action_ratings",
}
_ORDERS = {"season": "season", "game": "played_on", "action": "season, competition, gim desc"}
_PLAYERS = """
    select provider_player_id as id, max(player) as name, null as full_name,
        string_agg(distinct team, ', ') as about
    from hockey_game_ratings
    group by provider_player_id
"""


def top(
    connection: sa.Connection,
    by: str = "gim",
    *,
    min_games: int = 10,
    limit: int = 20,
    **within: str | None,
) -> Table:
    columns = f"{_WHO}, minutes, goals, points, {', '.join(MEASURES)}"
    return listing(
        connection, "hockey_ratings", columns, MEASURES, by, ("games", min_games), limit, within
    )


def bargains(
    connection: sa.Connection, *, min_games: int = 40, limit: int = 20, **within: str | None
) -> Table:
    if not connection.scalar(
        sa.text("select exists (select from hockey_ratings where salary > 0)")
    ):
        raise TouchlineError("no skater has a salary; see `touchline hockey salaries`")
    columns = f"{_WHO}, points, gim_per_game, salary, expected_salary, surplus"
    floor = "games", min_games
    return listing(
        connection, "hockey_bargains", columns, ["surplus"], "surplus", floor, limit, within
    )


def player(connection: sa.Connection, name: str | int, by: Detail = "season") -> Table:
    if by not in _DETAILS:
        raise TouchlineError(f"by must be one of {', '.join(_DETAILS)}")
    id = find_among("player", str(name), connection.execute(sa.text(_PLAYERS)).all())
    return fetch(
        connection,
        f"select {_DETAILS[by]} where provider_player_id = :id order by {_ORDERS[by]}",
        id=id,
    )
