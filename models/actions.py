"""Involvements as whole columns, for the models that are trained once and then score any match."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask, latest
from touchline.core.vocabulary import METRES_PER_X, METRES_PER_Y, SHOTS, Ending

GOAL_METRES = 7.32


@dataclass(frozen=True)
class Actions:
    """Whole matches in order, without receptions. An end that the feed lacks is NaN."""

    match_id: Integers
    seq: Integers
    player_record_id: Integers  # 0 for nobody
    period: Integers
    clock_seconds: Floats
    x: Floats
    y: Floats
    end_x: Floats
    end_y: Floats
    type_id: Integers
    restart_id: Integers
    ending_id: Integers
    home_lead: Integers
    is_home: Mask
    is_successful: Mask

    def __len__(self) -> int:
        return len(self.seq)

    @cached_property
    def is_shot(self) -> Mask:
        return np.isin(self.type_id, SHOTS)

    @cached_property
    def is_goal(self) -> Mask:
        return self.ending_id == Ending.GOAL

    @cached_property
    def is_last(self) -> Mask:
        """Of a stretch of play, which a goal or the end of a period closes."""
        return np.isin(self.ending_id, [Ending.GOAL, Ending.OWN_GOAL, Ending.PERIOD_END]) | (
            np.diff(self.match_id, append=-1) != 0
        )

    @cached_property
    def first(self) -> Integers:
        """Where each action's stretch of play begins."""
        return latest(np.roll(self.is_last, 1))

    def earlier(self, steps: int) -> Integers:
        """The action so many before, or else the first of the stretch."""
        return np.maximum(np.arange(len(self)) - steps, self.first)


class ActionValues(NamedTuple):
    """An action earns after - before. Where that is NaN, the metric says nothing of it."""

    before: Floats
    after: Floats


class Trainer(Protocol):
    """A module. What it learns is stored as JSON; it values each match on its own."""

    def train(self, batches: Iterable[Actions]) -> dict[str, Any]: ...

    def rate(self, learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]: ...


def to_goal(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Metres to the middle of the goal, and the angle between its posts."""
    along, across = (100 - x) * METRES_PER_X, (y - 50) * METRES_PER_Y
    squared = along**2 + across**2
    return np.sqrt(squared), np.arctan2(GOAL_METRES * along, squared - (GOAL_METRES / 2) ** 2)
