"""What the report says of players: the top tens, and the data behind each player's page."""

from typing import Any

import numpy as np
import pandas as pd

from touchline.analytics import scope
from touchline.analytics.scouting.filters import Filters
from touchline.analytics.scouting.profiles import KEY, Profiles, peer_groups
from touchline.analytics.scouting.similarity import SimilarityOptions, neighbours
from touchline.core.frames import records
from touchline.models.stats.regulars import SMALLEST_GROUP

POSITION_NAMES = {
    "CD": "Central defenders",
    "FB": "Full backs",
    "CM": "Central midfielders",
    "W": "Wingers",
    "ST": "Strikers",
}
PEER_NAMES = POSITION_NAMES | {"DM": "Defensive midfielders", "AM": "Attacking midfielders"}
_FACTS = [
    *("player", "team", "position", "peer_group", "age", "minutes", "foot", "height_cm"),
    "market_value",
]
_MAP_UNITS_PER_GOAL = 1000  # whole thousandths keep the file small, and report.js divides them back
# The columns of the thesis's Tables 6.9 to 6.13.
_ATTACKING = ["shot", "headed_shot", "pass", "long_pass", "cross", "ball_carry", "take_on"]
TYPES_SHOWN = {
    "CD": ["pass", "long_pass", "ball_carry", "tackle", "aerial_duel", "clearance", "shot_blocked"],
    "FB": ["pass", "long_pass", "cross", "ball_carry", "take_on", "tackle", "shot"],
    "CM": ["shot", "pass", "long_pass", "cross", "ball_carry", "take_on", "tackle"],
    "W": _ATTACKING,
    "ST": _ATTACKING,
}


def top_tens(profiles: Profiles, by_type: pd.DataFrame) -> list[dict[str, Any]]:
    """For each position its `name`, the `types` to show, and its ten best regulars as `players`.

    `by_type` is from Profiles.by_type. A player's `page` is his row of the profiles.
    """
    regulars = profiles.players[profiles.regulars(None)].join(by_type).reset_index(names="page")
    return [
        {
            "name": POSITION_NAMES[position],
            "types": [type for type in types if type in by_type],
            "players": records(regulars[regulars.position == position].nlargest(10, "per90")),
        }
        for position, types in TYPES_SHOWN.items()
    ]


def pages(
    profiles: Profiles, by_type: pd.DataFrame, played: pd.DataFrame, cells: pd.DataFrame
) -> list[dict[str, Any]]:
    """The data of each player's page, in the order of the profiles, as report.js reads it.

    `by_type` is from Profiles.by_type, and `played` is the season's scope.appearances. `cells` has
    the goals earned in each cell of the pitch, by player_id and competition.
    """
    players = profiles.players
    is_regular = profiles.regulars(None)
    players = players.assign(peer_group=peer_groups(players, is_regular, SMALLEST_GROUP))
    ratings = by_type.copy()
    ratings.insert(0, "overall", players.per90)
    percentiles = _percentiles(ratings, players.peer_group, is_regular)
    rounded_ratings = ratings.to_numpy().round(3)

    page_of = {key: page for page, key in enumerate(_keys(players))}
    similar = _similar(profiles, by_type, page_of) if is_regular.sum() > 1 else {}
    form = _form(played, page_of)
    cells = cells.reindex(pd.MultiIndex.from_frame(players[cells.index.names])).fillna(0)
    cells_per90 = cells.div(players.minutes.to_numpy() / 90, axis=0)
    maps = (_MAP_UNITS_PER_GOAL * cells_per90).round()

    facts = records(players[[*_FACTS, *scope.SEASON]].round())
    return [
        {
            **own_facts,
            "is_regular": bool(is_regular[page]),
            "ratings": rounded_ratings[page].tolist(),
            "percentiles": percentiles[page],
            "form": form.get(page, []),
            "map": maps.iloc[page].astype(int).tolist(),
            "similar": similar.get(page, []),
        }
        for page, own_facts in enumerate(facts)
    ]


def _keys(rows: pd.DataFrame) -> list[tuple[Any, ...]]:
    """The player_id, competition and season of each row, which say whose page it is on."""
    return list(rows[KEY].itertuples(index=False, name=None))


def _similar(
    profiles: Profiles, by_type: pd.DataFrame, page_of: dict[tuple[Any, ...], int]
) -> dict[int, list[list[float]]]:
    """By page, the page and the distance of each of the most similar regulars."""
    everyone = pd.Series(True, profiles.players.index)
    nearest = neighbours(profiles, by_type, everyone, SimilarityOptions(), Filters())
    similar: dict[int, list[list[float]]] = {}
    for page, key, distance in zip(nearest.index, _keys(nearest), nearest.distance, strict=True):
        similar.setdefault(page, []).append([page_of[key], round(distance, 2)])
    return similar


def _form(
    played: pd.DataFrame, page_of: dict[tuple[Any, ...], int]
) -> dict[int, list[list[float]]]:
    """By page, the match_id, minutes and match rating of each appearance."""
    rounded = zip(played.match_id, played.minutes.round(), played.value.round(3), strict=True)
    form: dict[int, list[list[float]]] = {}
    for key, appearance in zip(_keys(played), rounded, strict=True):
        if key in page_of:
            form.setdefault(page_of[key], []).append(list(appearance))
    return form


def _percentiles(
    ratings: pd.DataFrame, positions: "pd.Series[str]", is_regular: "pd.Series[bool]"
) -> list[list[int]]:
    """Each player's percentile in each column among the regulars of his position.

    A tie counts as half. His list is empty if his position has no regulars.
    """
    peers = {name: rows.to_numpy() for name, rows in ratings[is_regular].groupby(positions)}
    percentiles: list[list[int]] = []
    for own, position in zip(ratings.to_numpy(), positions, strict=True):
        if position in peers:
            net_share_beaten = np.sign(own - peers[position]).mean(axis=0)  # from -1 to 1
            percentiles.append(np.round(50 + 50 * net_share_beaten).astype(int).tolist())
        else:
            percentiles.append([])
    return percentiles
