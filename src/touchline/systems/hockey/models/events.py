"""Whole games of events, in order, and what is known at each of them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from touchline.core.arrays import Array, Mask, latest, soonest
from touchline.systems.hockey.vocabulary import (
    DEFENDING,
    GOAL_LINE,
    OVERTIME_SECONDS,
    PERIOD_SECONDS,
    REGULATION_PERIODS,
    REGULATION_SECONDS,
    HockeyAction,
)

# Who scores next. These are also the columns of Q.
OUTCOMES = 3
HOME, AWAY, NEITHER = range(OUTCOMES)


@dataclass
class Events:
    """The stored events of whole games, in order of play. Each field has a value for each event.

    `x` and `y` are in feet from centre ice, with the acting team attacking +x, or NaN if unknown.
    `seconds` counts from the start of the period.
    """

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
        """The events at these row numbers."""
        return Events(**{name: getattr(self, name)[rows] for name in self.__dataclass_fields__})

    def changes(self, column: Array) -> Mask:
        """Which events open a game, or differ in `column` from the event before."""
        is_new_game = np.diff(self.game_id, prepend=-1) != 0
        return is_new_game | (column != np.roll(column, 1))

    @cached_property
    def is_goal(self) -> Array:
        """Whether the event is a goal, by either side."""
        return self.action_id == HockeyAction.GOAL

    @cached_property
    def is_last(self) -> Array:
        """Whether the event is the last of its episode, which a goal or the game's end closes."""
        return np.roll(self.changes(self.episode), -1)

    @cached_property
    def next_goal(self) -> Array:
        """Who scores at the end of each event's episode: HOME, AWAY or NEITHER."""
        endings = np.where(self.is_goal, np.where(self.is_home, HOME, AWAY), NEITHER)
        return endings[soonest(self.is_last)]

    @cached_property
    def is_home_puck(self) -> Array:
        """Whether the home team has the puck. At a defending action, the acting team does not."""
        return self.is_home ^ np.isin(self.action_id, DEFENDING)

    @cached_property
    def clock(self) -> Array:
        """Seconds of play since the game began."""
        return (self.period - 1.0) * PERIOD_SECONDS + self.seconds

    @cached_property
    def seconds_left(self) -> Array:
        """Seconds to the end of regulation time, or of overtime.

        A play-off's overtime has no end, so it counts as having a whole game left.
        """
        overtime = np.where(self.is_playoff, REGULATION_SECONDS, OVERTIME_SECONDS - self.seconds)
        is_overtime = self.period > REGULATION_PERIODS
        return np.where(is_overtime, overtime, REGULATION_SECONDS - self.clock).clip(0)

    @cached_property
    def home_advantage(self) -> Array:
        """How many more men the home team has on the ice. Pulling the goalie does not change it."""
        home = self.home_skaters + ~self.is_home_net_empty
        return home - self.away_skaters - ~self.is_away_net_empty


def features(events: Events) -> Array:
    """The network's inputs, as (events, features), each scaled to lie roughly within 2 of 0.

    All are from the side of the team with the puck, so that home and away share one model. A
    stored network relies on the order of the columns and on their scales.
    """
    puck_side = np.where(events.is_home_puck, 1, -1)
    is_by_puck_side = events.is_home == events.is_home_puck
    is_placed = ~np.isnan(events.x + events.y)
    puck = np.nan_to_num(events.x + 1j * events.y) * np.where(is_by_puck_side, 1, -1)
    to_goal = GOAL_LINE - puck

    is_first = events.changes(events.episode)
    elapsed = np.where(is_first, 0, np.diff(events.clock, prepend=0)).clip(0)
    puck_before = np.roll(puck * puck_side, 1) * puck_side  # as this event's side sees the rink
    moved = np.where(is_first, 0, puck - puck_before)

    lead = events.home_lead * puck_side
    advantage = events.home_advantage * puck_side
    strength_began = events.clock[latest(events.changes(events.home_advantage))]
    seconds_at_strength = events.clock - strength_began
    home_net, away_net = events.is_home_net_empty, events.is_away_net_empty

    action = [
        *(events.action_id == kind for kind in HockeyAction),
        events.is_home_puck,
        events.is_successful,
        is_placed,
        *(events.penalty_minutes == minutes for minutes in (2, 4, 5)),
    ]
    place = [
        puck.real / 50,
        abs(puck.imag) / 20,
        abs(np.angle(to_goal)),
        *(np.exp(-abs(to_goal) / feet) * 2 for feet in (10, 30)),
    ]
    movement = [
        np.exp(-elapsed / 3),
        np.log1p(elapsed) / 2,
        np.tanh(moved.real / (elapsed + 1) / 20),
        np.tanh(abs(moved.imag) / (elapsed + 1) / 20),
    ]
    clock = [
        *(np.exp(-events.seconds_left / seconds) * 2 for seconds in (20, 120, 500, 1500)),
        np.exp(-(PERIOD_SECONDS - events.seconds) / 20),
        events.period > REGULATION_PERIODS,
    ]
    score = [np.clip(lead, -3, 3) / 2, np.sign(lead), np.minimum(abs(lead), 4) / 2, lead == 0]
    manpower = [
        advantage.clip(-2, 2),
        advantage.clip(-1, 1) * np.minimum(seconds_at_strength, 120) / 60,
        (events.home_skaters + events.away_skaters - 10).clip(-6, 1) / 4,
        np.where(events.is_home_puck, home_net, away_net),
        np.where(events.is_home_puck, away_net, home_net),
    ]
    columns = [*action, *place, *movement, *clock, *score, *manpower]
    return np.stack(columns, axis=1, dtype=np.float32, casting="unsafe")


def impacts(events: Events, q: Array) -> Array:
    """Each event's impact in goals: the change in the acting team's Q since the event before.

    `q` is (events, OUTCOMES). The first event of an episode has no impact.
    """
    side = np.where(events.is_home, HOME, AWAY)
    change = (q - np.roll(q, 1, axis=0))[np.arange(len(q)), side]
    return np.where(events.changes(events.episode), 0, change)
