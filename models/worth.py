"""From a Markov model's values to what each involvement earns.

The view involvement_values says the same in SQL, a few matches at a time. A test holds them equal.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from touchline.models.markov import ACTION_TYPES, SHARED
from touchline.models.value_iteration import Floats
from touchline.sql.vocabulary import Type

Column = NDArray[Any]
_GOLDEN_RATIO = np.int64(0x61C8864680B583EB)  # Knuth's multiplier, which spreads keys evenly


@dataclass(frozen=True)
class Steps:
    """Paths through a model, end to end."""

    match_id: Column
    player_record_id: Column  # 0 for nobody
    state: Column
    action: Column  # from SHARED up, another player's
    next_state: Column
    next_sign: Column
    actor_sign: Column
    result_id: Column

    @cached_property
    def type_id(self) -> Column:
        sharer = np.where(
            self.action == SHARED + Type.FOUL_COMMITTED, Type.FOULED, Type.BALL_RECEIVED
        )
        return np.where(self.action < SHARED, self.action % ACTION_TYPES, sharer)

    def where(self, is_chosen: NDArray[np.bool_]) -> Self:
        return type(self)(*(getattr(self, name)[is_chosen] for name in self.__dataclass_fields__))


@dataclass(frozen=True)
class Worth:
    """The values that impacts use, in order of state and of pair."""

    states: Column
    reward: Floats
    value: Floats
    swing: Floats
    pairs: Column
    q_value: Floats

    def terms(self, steps: Steps) -> Floats:
        """What an Impact weighs, a row each, in the actor's view. NaN for what was never seen."""
        pair = place_among(self.pairs, pair_key(steps.state, steps.action % SHARED))
        of_pair = np.searchsorted(self.states, self.pairs // SHARED)
        q_value, value, swing, next_value = (
            np.append(column, np.nan)
            for column in (
                self.q_value,
                self.value[of_pair],
                self.swing[of_pair],
                self.reward + self.value,
            )
        )
        next_value = next_value[place_among(self.states, steps.next_state)] * steps.next_sign
        return np.array([q_value[pair], next_value, value[pair], swing[pair]]) * steps.actor_sign


def earned(terms: Floats, steps: Steps, weights: Floats) -> Floats:
    """`weights` holds an Impact for each type and result."""
    kind = steps.type_id * weights.shape[1] + steps.result_id
    total = np.zeros(len(kind))
    for term, weight in zip(terms, weights.reshape(-1, len(terms)).T, strict=True):
        total += term * weight[kind]
    return total


def pair_key(state: Column, action: Column) -> Column:
    return state.astype(np.int64) * SHARED + action


def place_among(known: Column, wanted: Column) -> Column:
    """One past the end for whatever is not there. `known` is in order.

    A hash finds nine in ten, in a fifth of the time of the search that finds the rest.
    """
    bits = (8 * len(known) + 1).bit_length()

    def slot(keys: Column) -> Column:
        return keys.astype(np.int64) * _GOLDEN_RATIO >> 64 - bits

    places, padded = np.full(1 << bits, len(known)), np.append(known, -1)
    places[slot(known)] = np.arange(len(known))
    place = places[slot(wanted)]
    missed = np.flatnonzero(padded[place] != wanted)
    found = np.searchsorted(known, wanted[missed])
    place[missed] = np.where(padded[found] == wanted[missed], found, len(known))
    return place
