"""A game as any hockey feed gives it, with score, episodes, possessions and ice time worked out."""

from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from touchline.etl.feed import MAX_EVENTS, FeedError
from touchline.etl.loading.deliveries import Key
from touchline.etl.tabular.table import InputTable
from touchline.systems.hockey import tables
from touchline.systems.hockey.vocabulary import DEFENDING, PERIOD_SECONDS, HockeyAction
from touchline.systems.shared.storing import Game

Array = NDArray[Any]
MAX_PERIODS = 12
MAX_X, MAX_Y = 105, 55  # feet; an international rink is 100 by 49


@dataclass
class OnIce:
    """Who was on at each row of the file, as ids with "" for nobody."""

    clock: Array
    home: Array
    away: Array
    is_even_goal: Array  # +1 or -1, for the home side, at a goal that counts for plus-minus


def clock_of(rows: InputTable) -> tuple[Array, Array, Array]:
    """Period, seconds into it, and seconds into the game."""
    if len(rows) > MAX_EVENTS // 2:
        raise FeedError(f"has more than {MAX_EVENTS // 2} events in one game", rows.place())
    period, seconds = rows.counts("period", MAX_PERIODS, 1), rows.numbers("seconds", True)
    rows.refuse("seconds", (seconds < 0) | (seconds > PERIOD_SECONDS), "is not within a period")
    return period, seconds, (period - 1) * PERIOD_SECONDS + seconds


def is_home_team(rows: InputTable, needed: Array) -> Array:
    team, home, away = (
        rows.texts("team", needed),
        rows.texts("home", True),
        rows.texts("away", True),
    )
    rows.refuse("team", needed & (team != home) & (team != away), "is neither of the game's teams")
    return team == home


def season_of(day: date, is_playoff: bool) -> int:
    """The year that it began. The play-offs of 2020 ran into September."""
    return day.year - (day.month < (10 if is_playoff else 8))


def build(
    key: Key,
    header: dict[str, Any],
    events: dict[str, Array],
    on_ice: OnIce,
    assists: Array,
    names: dict[str, str],
    goalies: Array,
) -> Game:
    """`events` are in order, and have a `player` in place of player_number."""
    action, is_home, actor = events["action_id"], events["is_home"], events.pop("player")
    is_goal = action == HockeyAction.GOAL
    swing = np.where(is_home, 1, -1) * is_goal
    episode = np.cumsum(is_goal) - is_goal + 1
    owner = is_home ^ np.isin(action, DEFENDING)
    begins = (np.diff(episode, prepend=0) > 0) | (owner != np.roll(owner, 1))
    begins |= action == HockeyAction.STOPPAGE

    everyone = np.concatenate([on_ice.home.ravel(), on_ice.away.ravel(), actor])
    at_home = np.concatenate([np.ones(on_ice.home.size), np.zeros(on_ice.away.size), is_home])
    number, ids = pd.factorize(np.where(everyone == "", np.array(None), everyone), sort=True)
    actor_number = number[len(number) - len(actor) :]

    def total(numbers: Array, weights: Any) -> Array:
        weights = np.broadcast_to(weights, numbers.shape)
        return np.bincount(numbers[numbers >= 0], weights[numbers >= 0], len(ids))

    # Shifts are not in a feed of events, so each change is put halfway between two of them.
    gaps = np.diff(on_ice.clock, prepend=on_ice.clock[:1], append=on_ice.clock[-1:])
    share = ((gaps[1:] + gaps[:-1]) / 120)[:, None]
    home = number[: on_ice.home.size].reshape(on_ice.home.shape)
    away = number[on_ice.home.size : len(number) - len(actor)].reshape(on_ice.away.shape)
    known = 1 if (home >= 0).any() else np.nan
    goals = on_ice.is_even_goal[:, None]
    players = {
        "player_number": np.arange(len(ids)),
        "provider_player_id": ids,
        "player": [names.get(id) or id for id in ids],
        "is_home": total(number, 2 * at_home - 1) > 0,
        "is_goalie": np.isin(ids, goalies),
        "minutes": known * (total(home, share) + total(away, share)),
        "goals": total(actor_number, is_goal),
        "assists": total(pd.Index(ids).get_indexer(pd.Index(assists)), 1),
        "plus_minus": known * (total(home, goals) - total(away, goals)),
    }
    events |= {
        "seq": np.arange(1, len(action) + 1),
        "player_number": actor_number,
        "home_lead": np.cumsum(swing) - swing,
        "episode": episode,
        "possession": np.cumsum(begins),
    }
    score = {"home_goals": int((swing > 0).sum()), "away_goals": int((swing < 0).sum())}
    return Game(tables.games, key, header | score, {tables.players: players, tables.events: events})


def even_goals(is_goal: Array, is_home: Array, home_men: Array, away_men: Array) -> Array:
    """Plus-minus leaves out power-play goals. Men include the goalie, or his replacement."""
    side = np.where(is_home, 1, -1)
    return side * (is_goal & (side * (home_men - away_men) <= 0))
