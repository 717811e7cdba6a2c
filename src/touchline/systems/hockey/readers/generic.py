"""The generic event table, for feeds that are richer than the NHL's."""

import numpy as np

from touchline.etl.feed import FeedError
from touchline.etl.loading.deliveries import Key
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.table import InputTable
from touchline.systems.hockey.readers import game
from touchline.systems.hockey.readers.game import MAX_X, MAX_Y, Array, OnIce
from touchline.systems.hockey.vocabulary import PERIOD_SECONDS, HockeyAction
from touchline.systems.shared.storing import Game

ACTIONS = {action.name.lower(): action.value for action in HockeyAction}
ACTIONS["lpr"] = HockeyAction.LOOSE_PUCK_RECOVERY
LAST_MINUTES = 2  # a game with no event in them has not finished
MAX_ON_ICE = 8

_NAMED = {"game": "game_id", "home": "home_team", "away": "away_team", "player": "player_id"}
_REQUIRED = [
    "game",
    "date",
    "home",
    "away",
    "period",
    "seconds",
    "team",
    "player",
    "action",
    "x",
    "y",
]
_OPTIONAL = [
    *["provider", "competition", "is_playoff", "name", "is_successful", "penalty_minutes"],
    *["home_skaters", "away_skaters", "is_home_net_empty", "is_away_net_empty", "assist_ids"],
    *["home_on_ice", "away_on_ice"],
]
TABLE = TableFormat(
    "an event table", {f: [_NAMED.get(f, f)] for f in _REQUIRED + _OPTIONAL}, _REQUIRED
)


def read_game(rows: InputTable) -> Game:
    rows = rows.take(np.argsort(game.clock_of(rows)[2], kind="stable"))
    period, seconds, clock = game.clock_of(rows)
    action = rows.choices("action", ACTIONS, True).astype(int)
    is_home, player = game.is_home_team(rows, np.ones(len(rows), bool)), rows.texts("player")
    x, y = rows.numbers("x", limit=MAX_X), rows.numbers("y", limit=MAX_Y)
    shots = x[(action == HockeyAction.SHOT) & ~np.isnan(x)]
    if len(shots) >= 10 and (np.mean(shots > 10) < 0.8 or np.nanmin(x) >= 0):
        raise FeedError(
            "x must be in feet from centre ice, towards the acting team's attack", rows.place()
        )
    events = {
        "period": period,
        "seconds": seconds,
        "action_id": action,
        "is_home": is_home,
        "player": player,
        "x": x,
        "y": y,
        "is_successful": rows.flags("is_successful") != 0,
        "penalty_minutes": np.nan_to_num(rows.numbers("penalty_minutes", limit=60)),
    }
    men = []
    for side in ("home", "away"):
        events[f"{side}_skaters"] = np.nan_to_num(
            rows.numbers(f"{side}_skaters", limit=MAX_ON_ICE), nan=5
        )
        events[f"is_{side}_net_empty"] = rows.flags(f"is_{side}_net_empty") == 1
        men.append(events[f"{side}_skaters"] + ~events[f"is_{side}_net_empty"])
    is_goal = action == HockeyAction.GOAL
    first = rows.take([0])
    day, is_playoff = first.dates("date", needed=True)[0], bool(first.flags("is_playoff")[0] == 1)
    header = {
        "competition": first.texts("competition")[0] or "unnamed",
        "season_year": game.season_of(day, is_playoff),
        "played_on": day,
        "home_team": first.texts("home")[0],
        "away_team": first.texts("away")[0],
        "is_playoff": is_playoff,
        "is_finished": bool(clock[-1] >= 3 * PERIOD_SECONDS - 60 * LAST_MINUTES),
    }
    home, away = (_ids(rows, f"{side}_on_ice") for side in ("home", "away"))
    return game.build(
        Key(first.texts("provider")[0].lower() or "table", first.texts("game")[0]),
        header,
        events,
        OnIce(clock, home, away, game.even_goals(is_goal, is_home, *men)),
        _ids(rows, "assist_ids")[is_goal].ravel(),
        dict(zip(player, rows.texts("name"), strict=True)),
        player[action == HockeyAction.SHOT_AGAINST],
    )


def _ids(rows: InputTable, field: str) -> Array:
    lists = [text.split() for text in rows.texts(field)]
    rows.refuse(field, np.array(list(map(len, lists))) > MAX_ON_ICE, "lists too many players")
    return np.array([ids + [""] * (MAX_ON_ICE - len(ids)) for ids in lists], object)
