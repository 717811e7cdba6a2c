"""A game as any hockey feed gives it, with score, episodes, possessions and ice time worked out."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from touchline.core.arrays import Array, Mask
from touchline.etl.feed import MAX_EVENTS, FeedError
from touchline.etl.loading.deliveries import Key
from touchline.etl.tabular.table import InputTable
from touchline.systems.hockey import tables
from touchline.systems.hockey.vocabulary import DEFENDING, PERIOD_SECONDS, HockeyAction
from touchline.systems.shared.storing import Game

MAX_PERIODS = 12
MAX_X, MAX_Y = 105, 55  # feet from centre ice; an international rink reaches 100 and 49


@dataclass
class OnIce:
    """Who was on the ice at each row of the file that says so."""

    clock: Array  # seconds into the game
    home: Array  # player ids as (rows, slots), with "" for nobody
    away: Array
    home_plus_minus: Array  # +1 or -1 at a goal that counts for plus-minus, and otherwise 0


def clock_of(rows: InputTable) -> tuple[Array, Array, Array]:
    """Each row's period, its seconds into that period, and its seconds into the game."""
    if len(rows) > MAX_EVENTS // 2:
        raise FeedError(f"has more than {MAX_EVENTS // 2} events in one game", rows.place())
    period = rows.counts("period", MAX_PERIODS, least=1)
    seconds = rows.numbers("seconds", needed=True)
    rows.refuse("seconds", (seconds < 0) | (seconds > PERIOD_SECONDS), "is not within a period")
    return period, seconds, (period - 1) * PERIOD_SECONDS + seconds


def is_home_team(rows: InputTable, needed: Mask) -> Mask:
    """Whether each row's team is the home one. The `needed` rows must name one of the two."""
    team = rows.texts("team", needed)
    home = rows.texts("home", needed=True)
    away = rows.texts("away", needed=True)
    rows.refuse("team", needed & (team != home) & (team != away), "is neither of the game's teams")
    return team == home


def game_header(rows: InputTable, competition: str, is_playoff: bool) -> dict[str, Any]:
    """What a game's first row says of it, as columns of hockey_games."""
    first = rows.take([0])
    day = first.dates("date", needed=True)[0]
    # A season is named by the year that it began. The play-offs of 2020 ran into September.
    first_month = 10 if is_playoff else 8
    return {
        "competition": competition,
        "season_year": day.year if day.month >= first_month else day.year - 1,
        "played_on": day,
        "home_team": first.texts("home")[0],
        "away_team": first.texts("away")[0],
        "is_playoff": is_playoff,
    }


def build(
    key: Key,
    header: dict[str, Any],
    events: dict[str, Array],
    on_ice: OnIce,
    assists: Array,
    names: dict[str, str],
    goalies: Array,
) -> Game:
    """A game ready to store, with its score, episodes, possessions and players worked out.

    `events` has columns of hockey_events in order of play, with the id of the `player` in place
    of player_number. `assists` has a player's id for each assist, and `names` is by id.
    """
    actor_ids = events.pop("player")
    action, is_home = events["action_id"], events["is_home"]
    is_goal = action == HockeyAction.GOAL
    lead_change = np.where(is_home, 1, -1) * is_goal
    episode = np.cumsum(is_goal) - is_goal + 1
    is_home_puck = is_home ^ np.isin(action, DEFENDING)
    opens_possession = (
        (np.diff(episode, prepend=0) > 0)
        | (is_home_puck != np.roll(is_home_puck, 1))
        | (action == HockeyAction.STOPPAGE)
    )

    # Players are numbered in order of id, and nobody is -1.
    mentions = np.concatenate([on_ice.home.ravel(), on_ice.away.ravel(), actor_ids])
    numbers, ids = pd.factorize(np.where(mentions == "", np.array(None), mentions), sort=True)
    home, away, actor = np.split(numbers, np.cumsum([on_ice.home.size, on_ice.away.size]))
    home = home.reshape(on_ice.home.shape)
    away = away.reshape(on_ice.away.shape)
    is_for_home = np.concatenate([np.ones(home.size), np.zeros(away.size), is_home])

    def by_player(player: Array, weights: Any) -> Array:
        weights = np.broadcast_to(weights, player.shape)
        return np.bincount(player[player >= 0], weights[player >= 0], len(ids))

    # Shifts are not in a feed of events, so each change is put halfway between two of them.
    gaps = np.diff(on_ice.clock, prepend=on_ice.clock[:1], append=on_ice.clock[-1:])
    row_minutes = ((gaps[1:] + gaps[:-1]) / (2 * 60))[:, None]
    minutes = by_player(home, row_minutes) + by_player(away, row_minutes)
    goals = on_ice.home_plus_minus[:, None]
    plus_minus = by_player(home, goals) - by_player(away, goals)
    has_line_ups = (home >= 0).any()
    players = {
        "player_number": np.arange(len(ids)),
        "provider_player_id": ids,
        "player": [names.get(id) or id for id in ids],
        "is_home": by_player(numbers, 2 * is_for_home - 1) > 0,  # by a majority of his mentions
        "is_goalie": np.isin(ids, goalies),
        "minutes": np.where(has_line_ups, minutes, np.nan),
        "goals": by_player(actor, is_goal),
        "assists": by_player(pd.Index(ids).get_indexer(pd.Index(assists)), 1),
        "plus_minus": np.where(has_line_ups, plus_minus, np.nan),
    }
    events |= {
        "seq": np.arange(1, len(action) + 1),
        "player_number": actor,
        "home_lead": np.cumsum(lead_change) - lead_change,
        "episode": episode,
        "possession": np.cumsum(opens_possession),
    }
    score = {"home_goals": int((lead_change > 0).sum()), "away_goals": int((lead_change < 0).sum())}
    return Game(tables.games, key, header | score, {tables.players: players, tables.events: events})


def home_plus_minus(is_goal: Array, is_home: Array, home_men: Array, away_men: Array) -> Array:
    """For each row, +1 at a home goal and -1 at an away goal, but 0 at a power-play goal.

    A side's men include its goalie, or the skater who replaced him.
    """
    side = np.where(is_home, 1, -1)
    return side * (is_goal & (side * (home_men - away_men) <= 0))
