"""The generic event table, for feeds that are richer than the NHL's."""

import numpy as np

from touchline.core.arrays import Array
from touchline.etl.feed import FeedError
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.table import InputTable
from touchline.systems.hockey.readers import game
from touchline.systems.hockey.readers.game import MAX_X, MAX_Y, OnIce
from touchline.systems.hockey.vocabulary import REGULATION_SECONDS, HockeyAction
from touchline.systems.shared.storing import Game, key_in_table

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
    """One game, from its rows in any order."""
    _, _, clock = game.clock_of(rows)
    rows = rows.take(np.argsort(clock, kind="stable"))
    period, seconds, clock = game.clock_of(rows)
    action = rows.choices("action", ACTIONS, needed=True).astype(int)
    is_home = game.is_home_team(rows, needed=np.ones(len(rows), bool))
    player = rows.texts("player")
    x, y = rows.numbers("x", limit=MAX_X), rows.numbers("y", limit=MAX_Y)
    _check_direction(rows, x, action)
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
    men = {}
    for side in ("home", "away"):
        skaters = np.nan_to_num(rows.numbers(f"{side}_skaters", limit=MAX_ON_ICE), nan=5)
        is_net_empty = rows.flags(f"is_{side}_net_empty") == 1
        events[f"{side}_skaters"] = skaters
        events[f"is_{side}_net_empty"] = is_net_empty
        men[side] = skaters + ~is_net_empty

    first = rows.take([0])
    is_playoff = bool(first.flags("is_playoff")[0] == 1)
    header = game.game_header(rows, first.texts("competition")[0] or "unnamed", is_playoff)
    header["is_finished"] = bool(clock[-1] >= REGULATION_SECONDS - 60 * LAST_MINUTES)
    is_goal = action == HockeyAction.GOAL
    plus_minus = game.home_plus_minus(is_goal, is_home, men["home"], men["away"])
    return game.build(
        key_in_table(rows, "game"),
        header,
        events,
        OnIce(clock, _ids(rows, "home_on_ice"), _ids(rows, "away_on_ice"), plus_minus),
        assists=_ids(rows, "assist_ids")[is_goal].ravel(),
        names=dict(zip(player, rows.texts("name"), strict=True)),
        goalies=player[action == HockeyAction.SHOT_AGAINST],
    )


def _check_direction(rows: InputTable, x: Array, action: Array) -> None:
    """Refuse a game whose shots are not mostly in the +x half, or whose x is never negative."""
    shots = x[(action == HockeyAction.SHOT) & ~np.isnan(x)]
    if len(shots) >= 10 and (np.mean(shots > 10) < 0.8 or np.nanmin(x) >= 0):
        raise FeedError(
            "x must be in feet from centre ice, towards the acting team's attack", rows.place()
        )


def _ids(rows: InputTable, field: str) -> Array:
    """A field of ids with spaces between them, as (rows, MAX_ON_ICE), padded with empty ids."""
    lists = [text.split() for text in rows.texts(field)]
    rows.refuse(field, np.array(list(map(len, lists))) > MAX_ON_ICE, "lists too many players")
    return np.array([ids + [""] * (MAX_ON_ICE - len(ids)) for ids in lists], object)
