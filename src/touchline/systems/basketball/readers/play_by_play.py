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

MADE, MISSED, FREE_THROW, REBOUND, TURNOVER, FOUL = range(1, 7)  # by EVENTMSGTYPE
# By EVENTMSGACTIONTYPE. An offensive foul also has a turnover row, and a technical is no play.
SHOOTING_FOULS = [2, 29]
OTHER_FOULS = [1, 3, 5, 6, 9, 14, 15, 27, 28]
OFFENSIVE_FOULS = [4, 26]
# A spreadsheet takes 11:47 for a time of day, and adds :00.
_CLOCK = re.compile(r"(\d\d?):(\d\d(?:\.\d+)?)(?::00)?")

_HEADINGS = {
    "game": "GAME_ID", "type": "EVENTMSGTYPE", "kind": "EVENTMSGACTIONTYPE", "period": "PERIOD",
    "clock": "PCTIMESTRING", "home": "HOMEDESCRIPTION", "away": "VISITORDESCRIPTION",
    "player": "PLAYER1_ID", "team": "PLAYER1_TEAM_ID",
}  # fmt: skip
TABLE = TableFormat(
    "NBA play-by-play", {field: [name] for field, name in _HEADINGS.items()}, list(_HEADINGS)
)


def read_games(table: InputTable) -> Iterator[Game]:
    """Each game's log of plays, which is stored apart from its tracking."""
    return map(_game, table.split(table.texts("game", True)))


def _game(rows: InputTable) -> Game:
    if len(rows) > MAX_EVENTS:
        raise FeedError(f"has more than {MAX_EVENTS} plays in one game", rows.place())
    times = [_CLOCK.fullmatch(text) for text in rows.texts("clock", True)]
    rows.refuse("clock", np.array([not time for time in times]), "is not minutes:seconds")
    clock = np.array([60 * int(time[1]) + float(time[2]) for time in times if time])
    period = rows.counts("period", most=12, least=1)
    type = rows.counts("type", most=99)
    kind = rows.counts("kind", most=999)
    descriptions = [text.upper().split() for text in rows.texts("home") + " " + rows.texts("away")]
    is_three = np.array(["3PT" in words for words in descriptions])
    is_miss = np.array(["MISS" in words for words in descriptions])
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
        # A team's own play names it as the player.
        "provider_team_id": np.where(team == "", player, team),
        "points": (type == MADE) * (2 + is_three) + ((type == FREE_THROW) & ~is_miss),
        "is_foul": is_foul & np.isin(kind, SHOOTING_FOULS + OTHER_FOULS + OFFENSIVE_FOULS),
    }
    order = np.lexsort([-clock, period])
    plays = {name: column[order] for name, column in plays.items()} | {"seq": np.arange(len(rows))}
    return Game(tables.logs, game_key(rows.texts("game")[0]), {}, {tables.plays: plays})
