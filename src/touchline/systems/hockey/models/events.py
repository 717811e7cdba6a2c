"""Whole games of events, in order, and what is known at each of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.core.arrays import latest, soonest
from touchline.systems.hockey.vocabulary import (
    DEFENDING,
    GOAL_LINE,
    OVERTIME_SECONDS,
    PERIOD_SECONDS,
    HockeyAction,
)

Array = NDArray[Any]
HOME, AWAY, NEITHER = range(3)  # who scores next


@dataclass
class Events:
    game_id: Array
    seq: Array
    period: Array
    seconds: Array
    action_id: Array
    is_home: Array
    player_number: Array
    x: Array
    y: Array
    is_successful: Array
    penalty_minutes: Array
    home_skaters: Array
    away_skaters: Array
    is_home_net_empty: Array
    is_away_net_empty: Array
    home_lead: Array
    episode: Array
    possession: Array
    is_playoff: Array

    def __len__(self) -> int:
        return len(self.seq)

    def take(self, rows: Array) -> "Events":
        return Events(**{name: getattr(self, name)[rows] for name in self.__dataclass_fields__})

    def begins(self, number: Array) -> Array:
        return (np.diff(self.game_id, prepend=-1) != 0) | (number != np.roll(number, 1))

    @cached_property
    def is_goal(self) -> Array:
        return self.action_id == HockeyAction.GOAL

    @cached_property
    def is_last(self) -> Array:
        """Of its episode, which a goal or the game's end closes."""
        return np.roll(self.begins(self.episode), -1)

    @cached_property
    def next_goal(self) -> Array:
        endings = np.where(self.is_goal, np.where(self.is_home, HOME, AWAY), NEITHER)
        return endings[soonest(self.is_last)]

    @cached_property
    def is_home_puck(self) -> Array:
        return self.is_home ^ np.isin(self.action_id, DEFENDING)

    @cached_property
    def clock(self) -> Array:
        return (self.period - 1.0) * PERIOD_SECONDS + self.seconds

    @cached_property
    def seconds_left(self) -> Array:
        """In regulation time, or in overtime. A play-off's overtime has no end."""
        regulation = 3 * PERIOD_SECONDS
        overtime = np.where(self.is_playoff, regulation, OVERTIME_SECONDS - self.seconds)
        return np.where(self.period > 3, overtime, regulation - self.clock).clip(0)

    @cached_property
    def home_advantage(self) -> Array:
        """In men, from penalties: pulling the goalie does not change it."""
        home = self.home_skaters + ~self.is_home_net_empty
        return home - self.away_skaters - ~self.is_away_net_empty


def features(events: Events) -> Array:
    """From the side of the team with the puck, so that home and away share what they learn."""
    ours = np.where(events.is_home_puck, 1, -1)
    is_owners = events.is_home == events.is_home_puck
    is_placed = ~np.isnan(events.x + events.y)
    at = np.nan_to_num(events.x + 1j * events.y) * np.where(is_owners, 1, -1)
    to_goal = GOAL_LINE - at
    is_first = events.begins(events.episode)
    elapsed = np.where(is_first, 0, np.diff(events.clock, prepend=0)).clip(0)
    moved = np.where(is_first, 0, at - np.roll(at * ours, 1) * ours)
    at_this_strength = events.clock - events.clock[latest(events.begins(events.home_advantage))]
    lead, advantage, left = (
        events.home_lead * ours,
        events.home_advantage * ours,
        events.seconds_left,
    )
    nets = events.is_home_net_empty, events.is_away_net_empty
    columns = [
        *(events.action_id == action for action in HockeyAction),
        *(events.is_home_puck, events.is_successful, is_placed),
        *(events.penalty_minutes == minutes for minutes in (2, 4, 5)),
        *(at.real / 50, abs(at.imag) / 20, abs(np.angle(to_goal))),
        *(np.exp(-abs(to_goal) / feet) * 2 for feet in (10, 30)),
        *(np.exp(-elapsed / 3), np.log1p(elapsed) / 2),
        *(np.tanh(moved.real / (elapsed + 1) / 20), np.tanh(abs(moved.imag) / (elapsed + 1) / 20)),
        *(np.exp(-left / seconds) * 2 for seconds in (20, 120, 500, 1500)),
        np.exp(-(PERIOD_SECONDS - events.seconds) / 20),
        *(
            events.period > 3,
            np.clip(lead, -3, 3) / 2,
            np.sign(lead),
            np.minimum(abs(lead), 4) / 2,
            lead == 0,
        ),
        *(advantage.clip(-2, 2), advantage.clip(-1, 1) * np.minimum(at_this_strength, 120) / 60),
        (events.home_skaters + events.away_skaters - 10).clip(-6, 1) / 4,
        *(np.where(events.is_home_puck, *nets), np.where(events.is_home_puck, *nets[::-1])),
    ]
    return np.stack(columns, axis=1, dtype=np.float32, casting="unsafe")


def impacts(events: Events, q: Array) -> Array:
    """The change in the acting team's Q. An episode's first event has none."""
    side = np.where(events.is_home, HOME, AWAY)
    change = (q - np.roll(q, 1, axis=0))[np.arange(len(q)), side]
    return np.where(events.begins(events.episode), 0, change)
