"""stats.nba.com's play-by-play, cut down to terminal actions, points and fouls."""

import re
from collections.abc import Iterator

import numpy as np

from touchline.etl.feed import MAX_EVENTS, FeedError
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.table import InputTable
from touchline.systems.basketball import tables
from touchline.systems.basketball.readers.sportvu import game_key
from touchline.systems.basketball.vocabulary import Terminal
from touchline.systems.shared.storing import Game

MADE, MISSED, FREE_THROW, REBOUND, TURNOVER, FOUL = range(1, 7)
# By EVENTMSGACTIONTYPE. An offensive foul also has a turnover row, and a technical is no play.
SHOOTING_FOULS, OTHER_FOULS, OFFENSIVE_FOULS = [2, 29], [1, 3, 5, 6, 9, 14, 15, 27, 28], [4, 26]

_HEADINGS = {
    "game": "GAME_ID", "type": "EVENTMSGTYPE", "kind": "EVENTMSGACTIONTYPE", "period": "PERIOD",
    "clock": "PCTIMESTRING", "home": "HOMEDESCRIPTION", "away": "VISITORDESCRIPTION",
    "player": "PLAYER1_ID", "team": "PLAYER1_TEAM_ID",
}  # fmt: skip
TABLE = TableFormat(
    "NBA play-by-play", {field: [name] for field, name in _HEADINGS.items()}, list(_HEADINGS)
)


def read_games(table: InputTable) -> Iterator[Game]:
    return map(_game, table.split(table.texts("game", True)))


def _game(rows: InputTable) -> Game:
    if len(rows) > MAX_EVENTS:
        raise FeedError(f"has more than {MAX_EVENTS} plays in one game", rows.place())
    # A spreadsheet takes 11:47 for a time of day, and adds :00.
    times = [
        re.fullmatch(r"(\d\d?):(\d\d(?:\.\d+)?)(?::00)?", t) for t in rows.texts("clock", True)
    ]
    rows.refuse("clock", np.array([not time for time in times]), "is not minutes:seconds")
    clock = np.array([60 * int(time[1]) + float(time[2]) for time in times if time])
    period, type, kind = (
        rows.counts("period", 12, 1),
        rows.counts("type", 99),
        rows.counts("kind", 999),
    )
    said = [text.upper() for text in rows.texts("home") + " " + rows.texts("away")]
    is_three, is_miss = (
        np.array([word in text.split() for text in said]) for word in ("3PT", "MISS")
    )
    is_foul = type == FOUL
    endings = {
        Terminal.FIELD_GOAL_ATTEMPT: (type == MADE) | (type == MISSED),
        Terminal.SHOOTING_FOUL: is_foul & np.isin(kind, SHOOTING_FOULS),
        Terminal.NON_SHOOTING_FOUL: is_foul & np.isin(kind, OTHER_FOULS),
        Terminal.TURNOVER: type == TURNOVER,
    }
    player, team = rows.texts("player"), rows.texts("team")
    plays = {
        "period": period,
        "game_clock": clock,
        "terminal_id": np.select(list(endings.values()), list(map(int, endings))),
        "provider_player_id": player,
        "provider_team_id": np.where(
            team == "", player, team
        ),  # a team's own play names it as the player
        "points": (type == MADE) * (2 + is_three) + ((type == FREE_THROW) & ~is_miss),
        "is_foul": is_foul & np.isin(kind, SHOOTING_FOULS + OTHER_FOULS + OFFENSIVE_FOULS),
    }
    order = np.lexsort([-clock, period])
    plays = {name: column[order] for name, column in plays.items()} | {"seq": np.arange(len(rows))}
    return Game(tables.logs, game_key(rows.texts("game")[0]), {}, {tables.plays: plays})
