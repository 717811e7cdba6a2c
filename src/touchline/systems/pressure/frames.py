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
_HALF = FRAMES // 2


def frame_of(period: Any, clock_seconds: Any) -> Integers:
    by_clock = (np.asarray(clock_seconds, float) / 60 / FRAME_MINUTES).astype(int)
    return np.where(
        np.asarray(period) == 1, by_clock.clip(0, _HALF - 1), by_clock.clip(_HALF, FRAMES - 1)
    )


class Place(NamedTuple):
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
        place = self.place(cards)
        np.add.at(self.reds, place, cards.is_dismissal.to_numpy(int))
        np.add.at(self.yellows, place, 1 - cards.is_dismissal.to_numpy(int))

    def place(self, rows: Actions | pd.DataFrame) -> Place:
        side = 1 - np.asarray(rows.is_home, int)
        return Place(
            self.match_ids.get_indexer(pd.Index(rows.match_id)),
            side,
            frame_of(rows.period, rows.clock_seconds),
        )

    def add(self, actions: Actions) -> None:
        place, won = self.place(actions), actions.is_successful
        np.add.at(self.goals, place, actions.is_goal)
        np.add.at(
            self.goals, place._replace(side=1 - place.side), actions.ending_id == Ending.OWN_GOAL
        )
        is_pass = np.isin(actions.type_id, [Type.PASS, Type.LONG_PASS, Type.CROSS])
        np.add.at(
            self.passes, place, won & is_pass & (actions.end_x > np.maximum(actions.x, 200 / 3))
        )
        np.add.at(
            self.duels,
            place,
            won & np.isin(actions.type_id, [Type.TACKLE, Type.AERIAL_DUEL, Type.TAKE_ON]),
        )
        np.maximum.at(
            self.first_half_minutes, place.match, (actions.period == 1) * actions.clock_seconds / 60
        )

    @property
    def final_goals(self) -> Integers:
        return self.goals.sum(axis=-1)

    def states(self, elo_leads: Floats) -> States:
        """`elo_leads` is by match and side."""
        reds, yellows = _so_far(self.reds), _so_far(self.yellows)
        passes, duels = _lately(self.passes), _lately(self.duels)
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
        """By appearance and frame. A substitute is taken to have stayed to the end."""
        match = self.match_ids.get_indexer(pd.Index(played.match_id))
        length = played.groupby("match_id").minutes.transform("max").to_numpy()[:, None]
        edges = np.arange(FRAMES + 1) * FRAME_MINUTES
        edges = edges + (edges >= 45) * (self.first_half_minutes[match, None] - 45)
        edges[:, -1:] = np.maximum(length, edges[:, -2:-1])
        minutes = played.minutes.to_numpy()[:, None]
        on = np.where(played.is_starter.to_numpy()[:, None], 0, length - minutes)
        return np.diff(edges.clip(on, on + minutes))


def _so_far(counts: Integers) -> Integers:
    return counts.cumsum(axis=-1) - counts


def _lately(counts: Integers) -> Floats:
    """The mean of the frames just past."""
    total, frames = _so_far(counts), np.arange(FRAMES)
    return (total - total[..., (frames - RECENT_FRAMES).clip(0)]) / frames.clip(1, RECENT_FRAMES)
