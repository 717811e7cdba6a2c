"""Sum what happened in matches: by player, or by side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask, find_sorted, pair
from touchline.models.stats.play import Deeds, Play

Worth = Floats | Mask  # for each action, what it adds to a statistic


@dataclass(frozen=True)
class Tally:
    """Sums for players' appearances, or for whole sides. Every result has a row for each of them.

    They are in order of match_id and then of `who`. Each was on the pitch for the involvements from
    `first_seq` to `last_seq`.
    """

    play: Play
    match_id: Integers
    who: Integers  # a player_record_id; or for sides, 1 at home and 0 away
    is_home: Mask
    first_seq: Integers
    last_seq: Integers
    is_by_side: bool = False

    @classmethod
    def by_side(cls, play: Play, match_ids: Integers) -> "Tally":
        """For the away and then the home side of each match. `match_ids` must be in order."""
        is_home = np.tile([False, True], len(match_ids))
        first, last = np.full(len(is_home), 1), np.full(len(is_home), np.iinfo(np.int32).max)
        return cls(play, np.repeat(match_ids, 2), 1 * is_home, is_home, first, last, True)

    def own(self, worth: Worth) -> Floats:
        """The worth of his own actions."""
        return self._sum(self._actor_rows, worth)

    def received(self, worth: Worth) -> Floats:
        """The worth of the passes that reached him."""
        actions = self.play.actions
        rows = self._rows(actions.match_id, actions.receiver_record_id, actions.is_home)
        return self._sum(rows, worth)

    def deeds(self, deeds: Deeds, *kinds: int) -> Floats:
        """How many of these `deeds` were his, and of one of these kinds."""
        rows = self._rows(deeds.match_id, deeds.player_record_id, deeds.is_home)
        return self._sum(rows, np.isin(deeds.kind, kinds))

    def side(self, worth: Worth) -> Floats:
        """The worth of his side's actions while he was on the pitch."""
        return self._while_on(worth, self.is_home)

    def opponents(self, worth: Worth) -> Floats:
        """The worth of the opponents' actions while he was on the pitch."""
        return self._while_on(worth, ~self.is_home)

    def swap_sides(self, sums: Floats) -> Floats:
        """Each side's opponents' row of `sums`. This is only for a tally `by_side`."""
        return sums.reshape(-1, 2)[:, ::-1].ravel()

    @cached_property
    def _actor_rows(self) -> Integers:
        actions = self.play.actions
        return self._rows(actions.match_id, actions.player_record_id, actions.is_home)

    def _rows(self, match_id: Integers, player_record_id: Integers, is_home: Mask) -> Integers:
        """The row that each deed belongs to. What nobody did goes to a spare row at the end."""
        who = 1 * is_home if self.is_by_side else player_record_id
        return find_sorted(pair(self.match_id, self.who), pair(match_id, who))

    def _sum(self, rows: Integers, worth: Worth) -> Floats:
        counted = np.flatnonzero(worth)
        return 1.0 * np.bincount(rows[counted], worth[counted], len(self.who) + 1)[:-1]

    def _while_on(self, worth: Worth, is_home: Mask) -> Floats:
        actions, sums = self.play.actions, np.zeros(len(self.who))
        for side in (True, False):
            counted = np.flatnonzero((worth != 0) & (actions.is_home == side))
            moments = pair(actions.match_id[counted], actions.seq[counted])
            first = np.searchsorted(moments, pair(self.match_id, self.first_seq))
            beyond = np.searchsorted(moments, pair(self.match_id, self.last_seq), side="right")
            # Each stretch is summed alone, so that no other match leaves a rounding error in it.
            bounds = np.column_stack([first, beyond]).ravel()
            stretches = np.add.reduceat(np.append(worth[counted], 0.0), bounds)[::2]
            sums += np.where((is_home == side) & (first < beyond), stretches, 0)
        return sums
