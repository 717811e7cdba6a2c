"""Possessions: each team's spells with the ball, and each player's minutes with and without it."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from touchline.core.arrays import Floats, following, is_any, latest
from touchline.core.vocabulary import Ending, Restart, Type
from touchline.etl.match.involvements import Involvements
from touchline.etl.match.lineups import MatchTime, Member
from touchline.etl.match.plays import IN_CONTROL, STOPPAGE_SECONDS


class Possessions:
    """A match's involvements, cut into possessions. docs/involvements.md gives the rules.

    `ids` has each involvement's possession, from 1.
    """

    def __init__(self, involvements: Involvements) -> None:
        self._rows = rows = involvements
        type_id, ending = rows["type_id"], rows["ending_id"]
        is_last = is_any(ending, Ending.GOAL, Ending.OWN_GOAL, Ending.PERIOD_END)
        is_first = np.roll(is_last, 1)
        is_won = (type_id == Type.INTERCEPTION) & rows["is_successful"]
        takes_ball = is_first | is_won | is_any(type_id, *IN_CONTROL)
        is_homes = rows["is_home"][latest(takes_ball)]
        is_new = is_first | (is_homes != np.roll(is_homes, 1))
        self.ids = np.cumsum(is_new)
        self._firsts = np.flatnonzero(is_new)

        # The seconds from each involvement to the next, unless the ball was dead.
        wait = following(rows["clock_seconds"]) - rows["clock_seconds"]
        is_live = ~is_last & (following(rows["restart_id"]) == Restart.OPEN_PLAY)
        self._seconds = np.where(is_live & (wait <= STOPPAGE_SECONDS), wait.clip(0), 0)
        # While a keeper holds the ball it is his side's, though no involvement shows that yet.
        is_held = ending == Ending.KEEPER_CONTROL
        self._owners = np.where(is_held, following(self.ids), self.ids) - 1

    def columns(self) -> dict[str, Any]:
        """The columns of store.possessions, without match_id."""
        starts = {n: self._rows[n][self._firsts] for n in ("period", "clock_seconds", "is_home")}
        seconds = np.bincount(self._owners, self._seconds, len(self._firsts))
        return starts | {"possession_id": self.ids[self._firsts], "seconds": seconds}

    def minutes_of(self, members: Iterable[Member], time: MatchTime) -> dict[str, Floats]:
        """For each player, his minutes on the pitch while each side had the ball in play."""
        at = np.maximum.accumulate(time.at_each(self._rows["period"], self._rows["clock_seconds"]))
        is_homes = self._rows["is_home"][self._firsts][self._owners]
        # By is_home, the minutes that the side has had before each involvement, and in all.
        so_far = {
            is_home: np.append(0, np.cumsum(self._seconds * (is_homes == is_home))) / 60
            for is_home in (True, False)
        }
        own, theirs = [], []
        for member in members:
            on, off = np.searchsorted(at, member.spells).reshape(-1, 2).T
            own.append((so_far[member.is_home][off] - so_far[member.is_home][on]).sum())
            theirs.append((so_far[not member.is_home][off] - so_far[not member.is_home][on]).sum())
        return {
            "minutes_in_possession": np.array(own),
            "minutes_out_of_possession": np.array(theirs),
        }
