"""NHL play-by-play, as hockey_scraper writes it."""

import re

import numpy as np

from touchline.etl.feed import FeedError
from touchline.etl.loading.deliveries import Key
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.table import InputTable
from touchline.systems.hockey.readers import game
from touchline.systems.hockey.readers.game import MAX_X, MAX_Y, Array, OnIce
from touchline.systems.hockey.vocabulary import HockeyAction as A
from touchline.systems.shared.storing import Game

SHOOT_OUT = 5  # in the play-offs, a second overtime
# By the first of Game_Id's five digits.
COMPETITIONS = {1: "NHL preseason", 2: "NHL", 3: "NHL play-offs", 4: "NHL all-star"}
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
_PEOPLE = {f"p{n}": f"p{n}_name" for n in (1, 2, 3)} | {
    s: s for side in _SLOTS.values() for s in side
}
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
    number = rows.counts("game", 49_999, 10_001)[0]
    is_playoff = bool(number // 10_000 == 3)
    period, seconds, clock = game.clock_of(rows)
    kind = np.array([text.upper() for text in rows.texts("event", True)])
    is_finished = bool((kind == "GEND").any())
    kept = np.flatnonzero(is_playoff | (period < SHOOT_OUT))
    kept = kept[np.argsort(clock[kept], kind="stable")]
    rows, period, seconds, clock, kind = (
        rows.take(kept),
        period[kept],
        seconds[kept],
        clock[kept],
        kind[kept],
    )
    is_action = np.isin(kind, list(_EVENTS))
    if not is_action.any():
        raise FeedError(f"game {number} has no action")
    is_home = game.is_home_team(rows, is_action)
    ids = {who: rows.texts(f"{who}_id") for who in _PEOPLE}
    is_goal = kind == "GOAL"
    for side, scored in (("home", is_goal & is_home), ("away", is_goal & ~is_home)):
        is_wrong = is_goal & (rows.numbers(f"{side}_score") != np.cumsum(scored) - scored)
        rows.refuse(f"{side}_score", is_wrong, "is not the count of the goals above it")

    goalie = {side: rows.texts(f"{side}_goalie") for side in _SLOTS}
    men = {side: np.nan_to_num(rows.numbers(f"{side}_men", limit=20)) for side in _SLOTS}
    # A row that lists nobody has the manpower of the one before.
    is_listed = men["home"] + men["away"] > 0
    listed = np.maximum.accumulate(np.where(is_listed, np.arange(len(rows)), is_listed.argmax()))
    x, y = rows.numbers("x", limit=MAX_X), rows.numbers("y", limit=MAX_Y)
    towards = _home_direction(rows, x, period) * np.where(is_home, 1, -1)

    row = np.repeat(np.arange(len(rows)), [len(_EVENTS.get(name, [])) for name in kind])
    action = np.array([action for name in kind for action in _EVENTS.get(name, [])])
    is_save, is_stoppage = action == A.SHOT_AGAINST, action == A.STOPPAGE
    # On a block, the team is the shooter's and p1 is the blocker. A stoppage is the home side's,
    # so that it does not tell who will win the faceoff.
    actor = np.where(kind == "BLOCK", ids["p2"], ids["p1"])[row]
    actor = np.where(is_save, np.where(is_home, goalie["away"], goalie["home"])[row], actor)
    acts_for_home = (is_home[row] ^ is_save) | is_stoppage
    towards = towards[row] * np.where(acts_for_home == is_home[row], 1, -1)
    minutes = np.array([_penalty_minutes(text) for text in rows.texts("type")])
    events = {
        "period": period[row],
        "seconds": seconds[row],
        "action_id": action,
        "is_home": acts_for_home,
        "player": np.where(is_stoppage, "", actor),
        "x": x[row] * towards,
        "y": y[row] * towards,
        "is_successful": np.ones(len(row), bool),
        "penalty_minutes": minutes[row] * (action == A.PENALTY),
    }
    for side in _SLOTS:
        is_empty = (goalie[side] == "")[listed][row]
        events[f"is_{side}_net_empty"] = is_empty
        events[f"{side}_skaters"] = np.maximum(men[side][listed][row] - ~is_empty, 0)

    home, away = (
        np.column_stack([ids[slot] for slot in slots])[is_listed] for slots in _SLOTS.values()
    )
    is_penalty_shot = np.minimum(men["home"], men["away"]) <= 1
    even = game.even_goals(is_goal & ~is_penalty_shot, is_home, men["home"], men["away"])
    names = {
        id: name.title()
        for who in _PEOPLE
        for id, name in set(zip(ids[who], rows.texts(who), strict=True))
    }
    day = rows.take([0]).dates("date", needed=True)[0]
    year = game.season_of(day, is_playoff)
    header = {
        "competition": COMPETITIONS[number // 10_000],
        "season_year": year,
        "played_on": day,
        "home_team": rows.texts("home")[0],
        "away_team": rows.texts("away")[0],
        "is_playoff": is_playoff,
        "is_finished": is_finished,
    }
    return game.build(
        Key("nhl", f"{year}0{number}"),
        header,
        events,
        OnIce(clock[is_listed], home, away, even[is_listed]),
        np.concatenate([ids["p2"][is_goal], ids["p3"][is_goal]]),
        names,
        np.concatenate(list(goalie.values())),
    )


def _home_direction(rows: InputTable, x: Array, period: Array) -> Array:
    """In each period, most events in the home side's offensive zone lie at the end it attacks."""
    zone = rows.choices("zone", {"Off": 1, "Neu": 0, "Def": -1})
    votes = np.bincount(period, np.nan_to_num(zone * np.sign(x)))
    # The sides change ends each period, which settles one without a vote of its own.
    ends = (-1) ** np.arange(len(votes))
    return np.where(np.where(votes == 0, (votes @ ends) * ends, votes) < 0, -1, 1)[period]


def _penalty_minutes(text: str) -> int:
    found = re.search(r"\((\d\d?) ?min|\((maj)", text, re.I) if "(" in text else None
    return int(found[1] or 5) if found else 0
