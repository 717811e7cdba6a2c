"""Involvements as whole columns, for the models that are trained once and then score any match."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask, latest
from touchline.core.vocabulary import (
    GOAL_METRES,
    METRES_PER_X,
    METRES_PER_Y,
    SHOTS,
    Ending,
    Restart,
    ShotOutcome,
    Trait,
)


@dataclass(frozen=True)
class Actions:
    """Whole matches, with a row for each involvement but a reception, in the order of play.

    Coordinates run from 0 to 100, and the acting team attacks towards x = 100. The end of an
    action is NaN if the feed does not give it.
    """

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
    home_lead: Integers  # in goals
    is_home: Mask
    is_successful: Mask
    traits: Integers
    possession_id: Integers
    receiver_record_id: Integers  # 0 for nobody
    # As in the view `shots`. For an action that is no shot they are 0, and the last two NaN.
    outcome_id: Integers
    assist_seq: Integers
    goal_y: Floats
    goal_z: Floats

    def __len__(self) -> int:
        return len(self.seq)

    @cached_property
    def is_shot(self) -> Mask:
        """Which actions are shots, with headers and penalties."""
        return np.isin(self.type_id, SHOTS)

    @cached_property
    def is_penalty(self) -> Mask:
        """Which actions are penalty kicks."""
        return self.restart_id == Restart.PENALTY

    @cached_property
    def is_goal(self) -> Mask:
        """Which actions score for the acting team. An own goal does not count."""
        return self.ending_id == Ending.GOAL

    @cached_property
    def is_on_target(self) -> Mask:
        """Which actions are shots that scored, or would have but for a save."""
        return self.is_shot & (self.is_goal | (self.outcome_id == ShotOutcome.SAVED))

    @cached_property
    def is_any_goal(self) -> Mask:
        """Which actions score for either team."""
        return self.is_goal | (self.ending_id == Ending.OWN_GOAL)

    @cached_property
    def has_end(self) -> Mask:
        """Which actions have a known end on the pitch."""
        return ~np.isnan(self.end_x + self.end_y)

    @cached_property
    def is_last(self) -> Mask:
        """Which actions close a stretch of play, as a goal or the end of a period does."""
        ends_match = np.diff(self.match_id, append=-1) != 0
        return self.is_any_goal | (self.ending_id == Ending.PERIOD_END) | ends_match

    @cached_property
    def is_first(self) -> Mask:
        """Which actions open a stretch of play, so that no earlier action led up to them."""
        return np.roll(self.is_last, 1)

    @cached_property
    def first(self) -> Integers:
        """For each action, the row at which its stretch of play begins."""
        return latest(self.is_first)

    def has(self, trait: Trait) -> Mask:
        """Which actions have this trait."""
        return self.traits & trait.value > 0

    def earlier(self, steps: int) -> Integers:
        """For each action, the row `steps` before it, or else the first row of its stretch."""
        return np.maximum(np.arange(len(self)) - steps, self.first)

    def is_same_team(self, rows: Integers) -> Mask:
        """Whether each action is by the same team as the action in its place in `rows`."""
        return self.is_home[rows] == self.is_home

    def in_our_view(self, coordinate: Floats, rows: Integers) -> Floats:
        """The x or y `coordinate` of the actions in `rows`, as the team that acts now sees it."""
        return np.where(self.is_same_team(rows), coordinate[rows], 100 - coordinate[rows])


class ActionValues(NamedTuple):
    """The acting team's prospects before and after each action, in goals.

    An action earns after - before. Where that is NaN, the metric does not value the action.
    """

    before: Floats
    after: Floats


class Trainer(Protocol):
    """What the module of a trained model, such as `xt`, must provide."""

    def train(self, batches: Iterable[Actions]) -> dict[str, Any]:
        """Fit the model to these matches. The result is stored as JSON."""

    def rate(self, learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]:
        """The actions' values by each of the model's metrics, given what `train` returned.

        A match's values must not depend on the other matches in `actions`.
        """


def to_goal(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """From each point, the metres to the goal's middle, and the radians between its posts."""
    along = (100 - x) * METRES_PER_X
    across = (y - 50) * METRES_PER_Y
    squared = along**2 + across**2
    angle = np.arctan2(GOAL_METRES * along, squared - (GOAL_METRES / 2) ** 2)
    return np.sqrt(squared), angle
