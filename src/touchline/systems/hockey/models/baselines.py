"""Simpler forecasts of the next goal. Each learns from some games, and gives Q for others."""

import numpy as np
import pandas as pd

from touchline.models.markov.value_iteration import Transitions, value_iteration
from touchline.systems.hockey.models.events import Array, Events
from touchline.systems.hockey.vocabulary import BLUE_LINE, HockeyAction

FEWEST = 50  # occurrences, below which a state gives way to a coarser one
LEAST_CHANCE = 1e-3
CLOCK_STEPS = [30, 60, 120, 180, 300, 450, 600, 900, 1200, 1800, 2400]  # seconds left


def markov_game(lessons: Events, events: Events) -> Array:
    """Routley and Schulte (2015): a context, and the play sequence, here of up to two actions."""
    known, asked = _states(_sequences(lessons), _sequences(events))
    ends = known.max() + 1 + np.arange(3)
    following = np.where(lessons.is_last, ends[lessons.next_goal], np.roll(known, -1))
    (start, end), occurrences = np.unique([known, following], axis=1, return_counts=True)
    counts = Transitions(start, 0 * start, end, np.ones_like(start), occurrences)
    values = [value_iteration(counts, {int(s): float(s == goal) for s in ends}) for goal in ends]
    return _chances(np.column_stack([found.value for found in values])[asked])


def score_and_manpower(lessons: Events, events: Events, with_clock: bool = False) -> Array:
    """How often each side scored next, at this lead and strength."""

    def keys(events: Events) -> list[Array]:
        context, clock = _context(events), np.digitize(events.seconds_left, CLOCK_STEPS)
        return [context, 16 * context + clock] if with_clock else [context]

    known, asked = _states(keys(lessons), keys(events))
    counts = pd.crosstab(known, lessons.next_goal).reindex(columns=range(3), fill_value=0)
    return _chances((counts.to_numpy() + 1.0)[asked])


def _context(events: Events) -> Array:
    return (
        8 * (events.home_lead.clip(-3, 3).astype(int) + 3) + events.home_advantage.clip(-2, 2) + 2
    )


def _sequences(events: Events) -> list[Array]:
    context = 4 * _context(events) + events.period.clip(1, 4) - 1
    zone = np.digitize(np.nan_to_num(events.x), [-BLUE_LINE, BLUE_LINE])
    action = 6 * events.action_id.astype(int) + 3 * events.is_home + zone
    is_fresh = events.begins(events.episode) | (events.action_id == HockeyAction.STOPPAGE)
    latest = 256 * context + action
    return [action, latest, 256 * latest + np.where(is_fresh, 0, np.roll(action, 1))]


def _states(lessons: list[Array], events: list[Array]) -> tuple[Array, Array]:
    """Numbers each event by the finest of its keys that is common in the lessons."""
    states = [np.zeros(len(keys[0]), int) for keys in (lessons, events)]
    for level, keys in enumerate(zip(lessons, events, strict=True), 1):
        found, counts = np.unique(keys[0], return_counts=True)
        for state, key in zip(states, keys, strict=True):
            is_common = np.isin(key, found[counts >= FEWEST])
            state[is_common] = (4 * key + level)[is_common]
    found, known, counts = np.unique(states[0], return_inverse=True, return_counts=True)
    asked = pd.Index(found).get_indexer(pd.Index(states[1]))
    return known, np.where(asked < 0, counts.argmax(), asked)


def _chances(weights: Array) -> Array:
    chances = np.maximum(weights / weights.sum(axis=1, keepdims=True), LEAST_CHANCE)
    return chances / chances.sum(axis=1, keepdims=True)
