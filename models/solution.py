"""All that an impact can ask of a Markov model: V and Q, smoothed, and each state's swing."""

from dataclasses import dataclass

import numpy as np

from touchline.models import zones
from touchline.models.markov import (
    OPPONENT,
    OWN,
    REWARDS,
    SHARED,
    STATUS,
    TEAM,
    ZONE,
    ModelSettings,
)
from touchline.models.value_iteration import Floats, Integers, Transitions, Values, value_iteration
from touchline.models.worth import Worth, pair_key, place_among


@dataclass(frozen=True)
class Solution:
    exact: Values
    worth: Worth


def solve(counts: Transitions, settings: ModelSettings) -> Solution:
    exact = value_iteration(counts, {int(end): REWARDS.get(end, 0) for end in settings.ends})
    states = _Smoother(exact.states, exact.value, counts.from_state, counts, settings, ZONE)
    pair_keys = pair_key(exact.pair_states, exact.pair_actions)
    counted = pair_key(counts.from_state, counts.action)
    pairs = _Smoother(pair_keys, exact.q_value, counted, counts, settings, ZONE * SHARED)
    swing = _swing(states, settings) if settings.is_shared else np.zeros(len(exact.states))
    value, q_value = states.at(exact.states), pairs.at(pair_keys)
    return Solution(exact, Worth(exact.states, exact.reward, value, swing, pair_keys, q_value))


class _Smoother:
    """Draws each value towards those of the zones alike, the more the rarer it is."""

    def __init__(
        self,
        keys: Integers,
        values: Floats,
        counted_keys: Integers,
        counts: Transitions,
        settings: ModelSettings,
        zone_unit: int,
    ) -> None:
        self.keys, self.values, self.unit, self.settings = keys, values, zone_unit, settings
        self.seen = np.bincount(np.searchsorted(keys, counted_keys), counts.occurrences, len(keys))

    def at(self, keys: Integers) -> Floats:
        """A key that was never seen takes its neighbours' mean, or else 0."""
        seen, value = self._find(keys)
        if not self.settings.smoothing:
            return value
        zone = keys // self.unit % 1000
        row, other = np.nonzero(zones.alike(self.settings.zones)[zone])
        near_seen, near_value = self._find(keys[row] + (other - zone[row]) * self.unit)
        around = np.bincount(row, near_seen, len(keys))
        mean = np.bincount(row, near_seen * near_value, len(keys)) / around.clip(1)
        borrowed = around.clip(max=self.settings.smoothing)
        return value + (mean - value) * borrowed / np.where(borrowed, seen + borrowed, 1)

    def _find(self, keys: Integers) -> tuple[Floats, Floats]:
        place = place_among(self.keys, keys)
        return np.append(self.seen, 0)[place], np.append(self.values, 0)[place]


def _swing(states: _Smoother, settings: ModelSettings) -> Floats:
    """What having the ball on this spot is worth to the actor's team, plus what it is to theirs."""
    ids, turned = states.keys, zones.turned(settings.zones)
    team, status, zone = ids // TEAM, ids // STATUS % 10, ids // ZONE % 1000
    own_zone = np.where(team == OPPONENT, turned[zone], zone)
    open_play = OWN * TEAM * (team > 0) + ids % STATUS // (1000 * ZONE) * (1000 * ZONE)
    ours = open_play + status * STATUS + own_zone * ZONE
    theirs = open_play + (4 - status) % 4 * STATUS + turned[own_zone] * ZONE
    return (states.at(ours) + states.at(theirs)).clip(0) * (ids >= ZONE)
