"""Appearances: the line-ups, squared with who really touched the ball."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from touchline.core.vocabulary import Restart
from touchline.etl.match.columns import NOBODY
from touchline.etl.match.involvements import Involvements
from touchline.etl.match.lineups import Lineups, Member


def admit_unlisted(lineups: Lineups, involvements: Involvements, player_ids: list[str]) -> None:
    """A player whom no line-up names still played: from his first involvement to his last."""
    for number in np.unique(involvements["player"]):
        if number == NOBODY or (
            (known := lineups.members.get(player_ids[number])) and known.has_played
        ):
            continue
        first, last = np.flatnonzero(involvements["player"] == number)[[0, -1]]
        member = lineups.member(player_ids[number], bool(involvements["is_home"][first]))
        member.is_listed = False
        for row, change in ((first, member.come_on), (last, member.go_off)):
            change(lineups.time.at(involvements["period"][row], involvements["clock_seconds"][row]))


def to_appearances(
    played: Mapping[str, Member], involvements: Involvements, player_ids: list[str]
) -> dict[str, Any]:
    """The columns of store.appearances, but for the ids."""
    # Taking corners says little of where a player plays.
    is_telling = (involvements["player"] != NOBODY) & (involvements["restart_id"] != Restart.CORNER)
    player = involvements["player"][is_telling]
    counts = np.bincount(player, minlength=len(player_ids))

    def means(values: Any) -> Any:
        sums = np.bincount(player, values[is_telling], len(player_ids))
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
        "mean_x": means(involvements["x"]),
        "mean_width": means(np.abs(involvements["y"] - 50)),
    }
