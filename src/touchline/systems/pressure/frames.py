"""A match in 100 frames: 50 to a half, with added and extra time in the last of each."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.core.arrays import Floats, Integers
from touchline.core.vocabulary import Ending, Type
from touchline.models.actions import Actions
from touchline.sql.frames import frame
from touchline.systems.pressure.models.win_probability import FRAMES, States

FRAME_MINUTES = 90 / FRAMES
RECENT_FRAMES = 10
FINAL_THIRD = 200 / 3  # x, on a pitch that is 100 long
_HALF = FRAMES // 2
_PASSES = [Type.PASS, Type.LONG_PASS, Type.CROSS]
_DUELS = [Type.TACKLE, Type.AERIAL_DUEL, Type.TAKE_ON]


def frame_of(period: Any, clock_seconds: Any) -> Integers:
    """The frame, from 0, of each moment. `clock_seconds` runs on from 45:00 in the second half."""
    by_clock = (np.asarray(clock_seconds, float) / 60 / FRAME_MINUTES).astype(int)
    first_half = by_clock.clip(0, _HALF - 1)
    second_half = by_clock.clip(_HALF, FRAMES - 1)
    return np.where(np.asarray(period) == 1, first_half, second_half)


class FrameIndex(NamedTuple):
    """Indexes an array by match, side (home first) and frame."""

    match: Integers
    side: Integers
    frame: Integers


class Timeline:
    """Counts what happened in each frame of these matches, as their actions are added."""

    def __init__(self, connection: sa.Connection, match_ids: list[int]) -> None:
        self.match_ids = pd.Index(match_ids)
        shape = len(match_ids), 2, FRAMES
        self.goals, self.passes, self.duels, self.yellows, self.reds = np.zeros((5, *shape), int)
        self.first_half_minutes = np.full(len(match_ids), 45.0)
        cards = frame(connection, "select * from cards where match_id = any(:ids)", ids=match_ids)
        index = self.index_of(cards)
        is_red = cards.is_dismissal.to_numpy(int)
        np.add.at(self.reds, index, is_red)
        np.add.at(self.yellows, index, 1 - is_red)

    def index_of(self, rows: Actions | pd.DataFrame) -> FrameIndex:
        """The match, side and frame of each of these actions or cards."""
        return FrameIndex(
            match=self.match_ids.get_indexer(pd.Index(rows.match_id)),
            side=1 - np.asarray(rows.is_home, int),
            frame=frame_of(rows.period, rows.clock_seconds),
        )

    def add(self, actions: Actions) -> None:
        """Count these actions' goals, duels won, and passes completed up into the final third."""
        index = self.index_of(actions)
        other_side = index._replace(side=1 - index.side)
        np.add.at(self.goals, index, actions.is_goal)
        np.add.at(self.goals, other_side, actions.ending_id == Ending.OWN_GOAL)

        is_pass = np.isin(actions.type_id, _PASSES)
        is_attacking = actions.end_x > np.maximum(actions.x, FINAL_THIRD)
        np.add.at(self.passes, index, actions.is_successful & is_pass & is_attacking)
        np.add.at(self.duels, index, actions.is_successful & np.isin(actions.type_id, _DUELS))
        first_half_minute = (actions.period == 1) * actions.clock_seconds / 60
        np.maximum.at(self.first_half_minutes, index.match, first_half_minute)

    @property
    def final_goals(self) -> Integers:
        """The goals of each side, as (matches, 2)."""
        return self.goals.sum(axis=-1)

    def states(self, elo_leads: Floats) -> States:
        """How each match stood as each frame began. `elo_leads` is (matches, 2), in goals."""
        reds, yellows = _so_far(self.reds), _so_far(self.yellows)
        passes, duels = _recent_mean(self.passes), _recent_mean(self.duels)
        # Reversing the axis of sides gives the opponents' figure.
        others = [
            np.broadcast_to(elo_leads[..., None], reds.shape),
            reds - reds[:, ::-1],
            yellows[:, ::-1],
            passes,
            passes[:, ::-1],
            duels - duels[:, ::-1],
        ]
        return States(_so_far(self.goals), np.stack(others, axis=-1))

    def minutes_on(self, played: pd.DataFrame) -> Floats:
        """The minutes that each appearance in `played` spent in each frame, as (rows, FRAMES).

        A substitute is taken to have stayed to the end.
        """
        match = self.match_ids.get_indexer(pd.Index(played.match_id))
        length = played.groupby("match_id").minutes.transform("max").to_numpy()[:, None]
        # Each frame's edges in minutes played, of which added time lengthens a half's last frame.
        edges = np.arange(FRAMES + 1) * FRAME_MINUTES
        edges = edges + (edges >= 45) * (self.first_half_minutes[match, None] - 45)
        edges[:, -1:] = np.maximum(length, edges[:, -2:-1])
        minutes = played.minutes.to_numpy()[:, None]
        came_on = np.where(played.is_starter.to_numpy()[:, None], 0, length - minutes)
        return np.diff(edges.clip(came_on, came_on + minutes))


def _so_far(counts: Integers) -> Integers:
    return counts.cumsum(axis=-1) - counts


def _recent_mean(counts: Integers) -> Floats:
    """The mean count in the RECENT_FRAMES before each frame, or in as many as there have been."""
    frames = np.arange(FRAMES)
    total = _so_far(counts)
    older = total[..., (frames - RECENT_FRAMES).clip(0)]
    return (total - older) / frames.clip(1, RECENT_FRAMES)
