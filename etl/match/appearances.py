"""Appearances: the line-ups, reconciled with who really touched the ball."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from touchline.core.positions import POSITION_OF, DetailedPosition
from touchline.etl.match.columns import NOBODY
from touchline.etl.match.involvements import Involvements
from touchline.etl.match.lineups import Lineups, MatchTime, Member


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
    played: Mapping[str, Member], involvements: Involvements, time: MatchTime
) -> dict[str, Any]:
    """The columns of store.appearances, without the ids. There is a row for each of `played`.

    `position_minutes` has a column for each DetailedPosition. `first_seq` and `last_seq` are the
    first and the last involvement, by anyone, for which he was on the pitch.
    """
    members = played.values()
    positions = [member.main_position for member in members]
    seconds = [[member.seconds_at.get(p, 0) for p in DetailedPosition] for member in members]
    at = np.maximum.accumulate(time.at_each(involvements["period"], involvements["clock_seconds"]))
    came_on = np.array([member.spells[0][0] for member in members])
    went_off = np.array([member.spells[-1][1] for member in members], float)
    went_off[went_off >= time.total] = np.inf  # an involvement can share the whistle's second
    return {
        "is_home": [member.is_home for member in members],
        "is_starter": [member.is_starter for member in members],
        "minutes": [member.seconds / 60 for member in members],
        "shirt_number": np.array([member.shirt_number for member in members], float),
        "position": [position and POSITION_OF[position] for position in positions],
        "detailed_position": positions,
        "position_minutes": np.reshape(seconds, (-1, len(DetailedPosition))) / 60,
        "provider_rating": np.array([member.provider_rating for member in members], float),
        "first_seq": np.searchsorted(at, came_on) + 1,
        "last_seq": np.searchsorted(at, went_off),
    }
