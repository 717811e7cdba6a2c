"""What the report says of players: the top tens, and the data behind each player's page."""

from typing import Any

import numpy as np
import pandas as pd

from touchline.analytics import scope
from touchline.analytics.scouting.profiles import KEY, Filters, Profiles
from touchline.analytics.scouting.similarity import SimilarityOptions, neighbours
from touchline.core.frames import records
from touchline.core.vocabulary import OUTFIELD

POSITION_NAMES = dict(
    zip(
        OUTFIELD,
        ["Central defenders", "Full backs", "Central midfielders", "Wingers", "Strikers"],
        strict=True,
    )
)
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
    """One for each row of the profiles. `cells` has players' value by part of the pitch."""
    players, is_regular = profiles.players, profiles.regulars(None)
    ratings = by_type.copy()
    ratings.insert(0, "overall", players.per90)
    percentiles = _percentiles(ratings, players.position, is_regular)
    page_of = {key: page for page, key in enumerate(players[KEY].itertuples(False, None))}

    similar: dict[int, list[list[float]]] = {}
    if is_regular.sum() > 1:
        found = neighbours(
            profiles, by_type, pd.Series(True, players.index), SimilarityOptions(), Filters()
        )
        for key, target, distance in zip(
            found[KEY].itertuples(False, None), found.index, found.distance, strict=True
        ):
            similar.setdefault(target, []).append([page_of[key], round(distance, 2)])

    form: dict[int, list[list[float]]] = {}
    played = played.assign(minutes=played.minutes.round(), value=played.value.round(3))
    for row in played[[*KEY, "match_id", "minutes", "value"]].to_numpy().tolist():
        if (page := page_of.get(tuple(row[:3]))) is not None:
            form.setdefault(page, []).append(row[3:])

    cells = cells.reindex(pd.MultiIndex.from_frame(players[cells.index.names])).fillna(0)
    maps = (1000 * cells.div(players.minutes.to_numpy() / 90, axis=0)).round()  # as short numbers
    facts = ["player", "team", "position", "age", "minutes", "foot", "height_cm", "market_value"]
    return [
        fact
        | {
            "is_regular": bool(is_regular[page]),
            "ratings": ratings.to_numpy()[page].round(3).tolist(),
            "percentiles": percentiles[page],
            "form": form.get(page, []),
            "map": maps.iloc[page].astype(int).tolist(),
            "similar": similar.get(page, []),
        }
        for page, fact in enumerate(records(players[[*facts, *scope.SEASON]].round()))
    ]


def _percentiles(
    ratings: pd.DataFrame, positions: "pd.Series[str]", is_regular: "pd.Series[bool]"
) -> list[list[int]]:
    """Among the regulars of his position, with ties counting half. None without such peers."""
    found: list[list[int]] = []
    peers = {name: rows.to_numpy() for name, rows in ratings[is_regular].groupby(positions)}
    for own, position in zip(ratings.to_numpy(), positions, strict=True):
        others = peers.get(position)
        share = [] if others is None else 50 + 50 * np.sign(own - others).mean(axis=0)
        found.append(np.round(share).astype(int).tolist())
    return found
