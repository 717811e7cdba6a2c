"""Simpler forecasts of the next goal, for the network to beat.

Each is fitted to the `training` events, and returns Q for `events` as (events, OUTCOMES).
"""

import numpy as np
import pandas as pd

from touchline.core.arrays import Array, Floats, Integers
from touchline.models.markov.value_iteration import Transitions, value_iteration
from touchline.systems.hockey.models.events import OUTCOMES, Events
from touchline.systems.hockey.vocabulary import BLUE_LINE, HockeyAction

MIN_OCCURRENCES = 50  # below which a state gives way to a coarser one
MIN_CHANCE = 1e-3
CLOCK_STEPS = [30, 60, 120, 180, 300, 450, 600, 900, 1200, 1800, 2400]  # seconds left
# A state's key packs several numbers into one. These leave room for every value of each.
_ADVANTAGES, _CLOCK_BINS, _PERIODS, _SIDES, _ZONES, _ACTIONS, _LEVELS = 8, 16, 4, 2, 3, 256, 4


def markov_game(training: Events, events: Events) -> Floats:
    """Routley and Schulte's (2015) Markov game, solved by value iteration.

    A state is the lead, the manpower, the period, and the last two actions with their zones.
    """
    training_states, states = _number_states(_sequence_keys(training), _sequence_keys(events))
    terminals = training_states.max() + 1 + np.arange(OUTCOMES)
    next_states = np.where(
        training.is_last, terminals[training.next_goal], np.roll(training_states, -1)
    )
    (start, end), occurrences = np.unique(
        [training_states, next_states], axis=1, return_counts=True
    )
    counts = Transitions(start, np.zeros_like(start), end, np.ones_like(start), occurrences)
    values = []
    for outcome in terminals:
        rewards = {int(terminal): float(terminal == outcome) for terminal in terminals}
        values.append(value_iteration(counts, rewards).value)
    return _as_chances(np.column_stack(values)[states])


def score_and_manpower(training: Events, events: Events, with_clock: bool = False) -> Floats:
    """How often each side scored next at this lead and manpower, and perhaps this time left."""

    def keys(events: Events) -> list[Integers]:
        context = _context_key(events)
        if not with_clock:
            return [context]
        return [context, _CLOCK_BINS * context + np.digitize(events.seconds_left, CLOCK_STEPS)]

    training_states, states = _number_states(keys(training), keys(events))
    counts = pd.crosstab(training_states, training.next_goal)
    smoothed = counts.reindex(columns=range(OUTCOMES), fill_value=0).to_numpy() + 1.0
    return _as_chances(smoothed[states])


def _context_key(events: Events) -> Integers:
    """One number for the home team's lead, up to three goals, and its advantage, up to two men."""
    lead = events.home_lead.clip(-3, 3).astype(int) + 3
    advantage = events.home_advantage.clip(-2, 2) + 2
    return _ADVANTAGES * lead + advantage


def _sequence_keys(events: Events) -> list[Integers]:
    """Keys from coarse to fine: the action, then with its context, then with the action before."""
    context = _PERIODS * _context_key(events) + events.period.clip(1, _PERIODS) - 1
    zone = np.digitize(np.nan_to_num(events.x), [-BLUE_LINE, BLUE_LINE])
    action = _ZONES * (_SIDES * events.action_id.astype(int) + events.is_home) + zone
    opens_sequence = events.changes(events.episode) | (events.action_id == HockeyAction.STOPPAGE)
    action_before = np.where(opens_sequence, 0, np.roll(action, 1))
    in_context = _ACTIONS * context + action
    return [action, in_context, _ACTIONS * in_context + action_before]


def _number_states(training_keys: list[Array], keys: list[Array]) -> tuple[Integers, Integers]:
    """The state, numbered from 0, of each training event and of each other event.

    Both lists run from coarse keys to fine. An event's state is the finest of its keys that is
    common in training. A state that training never reached becomes the commonest one.
    """
    training_ids = np.zeros(len(training_keys[0]), int)
    ids = np.zeros(len(keys[0]), int)
    for level, (training_key, key) in enumerate(zip(training_keys, keys, strict=True), 1):
        distinct, counts = np.unique(training_key, return_counts=True)
        common = distinct[counts >= MIN_OCCURRENCES]
        training_ids = np.where(
            np.isin(training_key, common), _LEVELS * training_key + level, training_ids
        )
        ids = np.where(np.isin(key, common), _LEVELS * key + level, ids)
    distinct, training_states, counts = np.unique(
        training_ids, return_inverse=True, return_counts=True
    )
    states = pd.Index(distinct).get_indexer(pd.Index(ids))
    return training_states, np.where(states < 0, counts.argmax(), states)


def _as_chances(weights: Floats) -> Floats:
    """Scale each row to sum to 1, and raise tiny chances, so that the log loss is finite."""
    chances = np.maximum(weights / weights.sum(axis=1, keepdims=True), MIN_CHANCE)
    return chances / chances.sum(axis=1, keepdims=True)
