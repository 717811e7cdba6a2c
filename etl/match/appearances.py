"""Appearances: the line-ups, reconciled with who really touched the ball."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from touchline.core.arrays import Floats
from touchline.core.vocabulary import Restart
from touchline.etl.match.columns import NOBODY
from touchline.etl.match.involvements import Involvements
from touchline.etl.match.lineups import Lineups, Member
from touchline.etl.match.plays import MIDDLE


def admit_unlisted(lineups: Lineups, involvements: Involvements, player_ids: list[str]) -> None:
    """Add to `lineups` each player who has involvements but whom no line-up brought on.

    He counts as playing from his first involvement to his last. `player_ids` are the provider's
    ids that the `player` column indexes.
    """
    for number in np.unique(involvements["player"]):
        if number == NOBODY:
            continue
        listed = lineups.members.get(player_ids[number])
        if listed and listed.has_played:
            continue
        rows = np.flatnonzero(involvements["player"] == number)
        first, last = rows[0], rows[-1]
        period, clock = involvements["period"], involvements["clock_seconds"]
        member = lineups.member(player_ids[number], bool(involvements["is_home"][first]))
        member.is_listed = False
        member.come_on(lineups.time.at(period[first], clock[first]))
        member.go_off(lineups.time.at(period[last], clock[last]))


def to_appearances(
    played: Mapping[str, Member], involvements: Involvements, player_ids: list[str]
) -> dict[str, Any]:
    """The columns of store.appearances, without the ids. There is a row for each of `played`.

    `mean_x` is the mean x of his involvements, on the 0 to 100 scale. `mean_width` is their mean
    distance from the middle of the pitch in y, from 0 to 50. Both are NaN if he has none.
    """
    # Taking corners says little of where a player plays.
    is_counted = (involvements["player"] != NOBODY) & (involvements["restart_id"] != Restart.CORNER)
    player = involvements["player"][is_counted]
    counts = np.bincount(player, minlength=len(player_ids))

    def means(values: Floats) -> Floats:
        sums = np.bincount(player, values[is_counted], len(player_ids))
        by_id = {id: sums[n] / counts[n] for n, id in enumerate(player_ids) if counts[n]}
        return np.array([by_id.get(id) for id in played], float)

    members = played.values()
    return {
        "is_home": [member.is_home for member in members],
        "is_starter": [member.is_starter for member in members],
        "minutes": [member.seconds / 60 for member in members],
        "shirt_number": np.array([member.shirt_number for member in members], float),
        "formation_position": [member.main_position for member in members],
        "role": [member.role for member in members],
        "provider_rating": np.array([member.provider_rating for member in members], float),
        "mean_x": means(involvements["x"]),
        "mean_width": means(np.abs(involvements["y"] - MIDDLE)),
    }
