"""The best skaters, the cheapest for what they do, and where one's GIM comes from."""

from typing import Literal

import sqlalchemy as sa

from touchline.analytics.lookup import find_among
from touchline.core.errors import TouchlineError
from touchline.core.results import ResultSet
from touchline.sql.results import fetch
from touchline.systems.shared.listing import Minimum, Ranking, Selection

MEASURES = "gim", "gim_per_game", "gim_per60"
Detail = Literal["season", "game", "action"]
_WHO = "player, team, position, competition, season, games"
_SEASON_COLUMNS = f"{_WHO}, minutes, goals, points, {', '.join(MEASURES)}"
_DETAILS = {
    "season": f"{_SEASON_COLUMNS} from hockey_ratings",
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


_BEST = Ranking("hockey_ratings", _SEASON_COLUMNS, MEASURES)
_CHEAPEST = Ranking(
    "hockey_bargains",
    f"{_WHO}, points, gim_per_game, salary, expected_salary, surplus",
    ["surplus"],
)


def top(
    connection: sa.Connection, by: str, selection: Selection, min_games: int, limit: int
) -> ResultSet:
    """The best `limit` skaters by one of MEASURES."""
    return _BEST.rows(connection, by, selection, Minimum("games", min_games), limit)


def bargains(
    connection: sa.Connection, selection: Selection, min_games: int, limit: int
) -> ResultSet:
    """The `limit` skaters who are paid least for their GIM."""
    has_salaries = sa.text("select exists (select from hockey_ratings where salary > 0)")
    if not connection.scalar(has_salaries):
        raise TouchlineError("no skater has a salary; see `touchline hockey salaries`")
    return _CHEAPEST.rows(connection, "surplus", selection, Minimum("games", min_games), limit)


def player(connection: sa.Connection, name: str | int, by: Detail = "season") -> ResultSet:
    """One player's GIM in goals, with a row for each season, game or kind of action."""
    if by not in _DETAILS:
        raise TouchlineError(f"by must be one of {', '.join(_DETAILS)}")
    id = find_among("player", str(name), connection.execute(sa.text(_PLAYERS)).all())
    return fetch(
        connection,
        f"select {_DETAILS[by]} where provider_player_id = :id order by {_ORDERS[by]}",
        id=id,
    )
