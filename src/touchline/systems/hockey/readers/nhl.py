"""NHL play-by-play, as hockey_scraper writes it."""

import re
from itertools import chain

import numpy as np

from touchline.core.arrays import Array, Mask, latest
from touchline.etl.feed import FeedError
from touchline.etl.loading.deliveries import Key
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.table import InputTable
from touchline.systems.hockey.readers import game
from touchline.systems.hockey.readers.game import MAX_X, MAX_Y, OnIce
from touchline.systems.hockey.vocabulary import HockeyAction as A
from touchline.systems.shared.storing import Game

SHOOT_OUT = 5  # the period; in the play-offs it is a second overtime
MAJOR_MINUTES = 5
# By the first of Game_Id's five digits.
PLAY_OFFS = 3
COMPETITIONS = {1: "NHL preseason", 2: "NHL", PLAY_OFFS: "NHL play-offs", 4: "NHL all-star"}
# A row can be two events. A shot is valued before its result is known, and a faceoff after the
# stoppage, so that nobody is paid for where the puck is dropped.
_EVENTS = {
    "FAC": [A.STOPPAGE, A.FACEOFF],
    "SHOT": [A.SHOT, A.SHOT_AGAINST],
    "MISS": [A.SHOT, A.MISS],
    "GOAL": [A.SHOT, A.GOAL],
    "BLOCK": [A.BLOCKED_SHOT],
    "HIT": [A.CHECK],
    "GIVE": [A.GIVEAWAY],
    "TAKE": [A.TAKEAWAY],
    "PENL": [A.PENALTY],
}
_SLOTS = {side: [f"{side}Player{slot}" for slot in range(1, 7)] for side in ("home", "away")}
# The heading of each name in a row: up to three players in the event, and those on the ice.
_PEOPLE = {f"p{n}": f"p{n}_name" for n in (1, 2, 3)}
_PEOPLE |= {slot: slot for slot in _SLOTS["home"] + _SLOTS["away"]}
_HEADINGS = {
    "game": "Game_Id", "date": "Date", "period": "Period", "event": "Event",
    "seconds": "Seconds_Elapsed", "team": "Ev_Team", "zone": "Home_Zone", "home": "Home_Team",
    "away": "Away_Team", "x": "xC", "y": "yC", "type": "Type", "home_men": "Home_Players",
    "away_men": "Away_Players", "home_goalie": "Home_Goalie_Id", "away_goalie": "Away_Goalie_Id",
    "home_score": "Home_Score", "away_score": "Away_Score",
} | {f"{who}_id": f"{who}_id" for who in _PEOPLE} | _PEOPLE  # fmt: skip
TABLE = TableFormat(
    "hockey_scraper's play-by-play",
    {field: [heading] for field, heading in _HEADINGS.items()},
    [field for field in _HEADINGS if field not in _PEOPLE],
)


def read_game(rows: InputTable) -> Game:
    """One game, from its rows. A shoot-out is left out."""
    number = rows.counts("game", most=49_999, least=10_001)[0]
    game_type = number // 10_000
    is_playoff = bool(game_type == PLAY_OFFS)
    period, seconds, clock = game.clock_of(rows)
    kind = np.array([text.upper() for text in rows.texts("event", needed=True)])
    is_finished = bool((kind == "GEND").any())

    kept = np.flatnonzero(is_playoff | (period < SHOOT_OUT))
    kept = kept[np.argsort(clock[kept], kind="stable")]
    rows = rows.take(kept)
    period, seconds, clock, kind = period[kept], seconds[kept], clock[kept], kind[kept]
    is_action = np.isin(kind, list(_EVENTS))
    if not is_action.any():
        raise FeedError(f"game {number} has no action")
    is_home = game.is_home_team(rows, is_action)
    ids = {who: rows.texts(f"{who}_id") for who in _PEOPLE}
    is_goal = kind == "GOAL"
    _check_score(rows, is_goal, is_home)

    goalie = {side: rows.texts(f"{side}_goalie") for side in _SLOTS}
    men = {side: np.nan_to_num(rows.numbers(f"{side}_men", limit=20)) for side in _SLOTS}
    # A row that lists nobody has the manpower of the one before.
    is_listed = men["home"] + men["away"] > 0
    last_listed = np.maximum(latest(is_listed), is_listed.argmax())
    x, y = rows.numbers("x", limit=MAX_X), rows.numbers("y", limit=MAX_Y)
    home_direction = _home_direction(rows, x, period)

    # From here on there is a value for each event, and `row` is the row that it came from.
    actions_by_row = [_EVENTS.get(name, []) for name in kind]
    row = np.repeat(np.arange(len(rows)), list(map(len, actions_by_row)))
    action = np.array(list(chain.from_iterable(actions_by_row)))
    is_save = action == A.SHOT_AGAINST
    is_stoppage = action == A.STOPPAGE
    # On a block, the team is the shooter's and p1 is the blocker.
    actor = np.where(kind == "BLOCK", ids["p2"], ids["p1"])[row]
    facing_goalie = np.where(is_home, goalie["away"], goalie["home"])[row]
    actor = np.where(is_save, facing_goalie, actor)
    # A stoppage is the home side's, so that it does not tell who will win the faceoff.
    acts_for_home = (is_home[row] ^ is_save) | is_stoppage
    direction = home_direction[row] * np.where(acts_for_home, 1, -1)
    minutes = np.array([_penalty_minutes(text) for text in rows.texts("type")])
    events = {
        "period": period[row],
        "seconds": seconds[row],
        "action_id": action,
        "is_home": acts_for_home,
        "player": np.where(is_stoppage, "", actor),
        "x": x[row] * direction,
        "y": y[row] * direction,
        "is_successful": np.ones(len(row), bool),
        "penalty_minutes": minutes[row] * (action == A.PENALTY),
    }
    line_ups = {}
    for side, slots in _SLOTS.items():
        is_net_empty = (goalie[side] == "")[last_listed][row]
        events[f"is_{side}_net_empty"] = is_net_empty
        events[f"{side}_skaters"] = np.maximum(men[side][last_listed][row] - ~is_net_empty, 0)
        line_ups[side] = np.column_stack([ids[slot] for slot in slots])[is_listed]

    is_penalty_shot = np.minimum(men["home"], men["away"]) <= 1
    plus_minus = game.home_plus_minus(is_goal & ~is_penalty_shot, is_home, men["home"], men["away"])
    names = {}
    for who in _PEOPLE:
        for id, name in set(zip(ids[who], rows.texts(who), strict=True)):
            names[id] = name.title()
    header = game.game_header(rows, COMPETITIONS[game_type], is_playoff)
    header["is_finished"] = is_finished
    return game.build(
        Key("nhl", f"{header['season_year']}0{number}"),
        header,
        events,
        OnIce(clock[is_listed], line_ups["home"], line_ups["away"], plus_minus[is_listed]),
        assists=np.concatenate([ids["p2"][is_goal], ids["p3"][is_goal]]),
        names=names,
        goalies=np.concatenate(list(goalie.values())),
    )


def _check_score(rows: InputTable, is_goal: Mask, is_home: Mask) -> None:
    """Refuse a game that has lost a goal or has one twice. A goal's row has the score before it."""
    for side, scored in (("home", is_goal & is_home), ("away", is_goal & ~is_home)):
        goals_before: Array = np.cumsum(scored) - scored
        is_wrong = is_goal & (rows.numbers(f"{side}_score") != goals_before)
        rows.refuse(f"{side}_score", is_wrong, "is not the count of the goals above it")


def _home_direction(rows: InputTable, x: Array, period: Array) -> Array:
    """For each row, +1 if the home side attacks towards the file's +x, and otherwise -1.

    In each period, most events in the home side's offensive zone lie at the end that it attacks.
    """
    zone = rows.choices("zone", {"Off": 1, "Neu": 0, "Def": -1})
    votes = np.bincount(period, np.nan_to_num(zone * np.sign(x)))
    # The sides change ends each period, which settles one without a vote of its own.
    alternating = (-1) ** np.arange(len(votes))
    votes = np.where(votes == 0, (votes @ alternating) * alternating, votes)
    return np.where(votes < 0, -1, 1)[period]


def _penalty_minutes(text: str) -> int:
    """The length in a text such as "Hooking(2 min)" or "Fighting (maj)", or 0 if it has none."""
    if "(" not in text:  # most rows, and quicker than the search
        return 0
    found = re.search(r"\((\d\d?) ?min|\((maj)", text, re.I)
    return int(found[1] or MAJOR_MINUTES) if found else 0
