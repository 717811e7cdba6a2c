"""From a Markov model's values to what each involvement earns, in goals.

The view involvement_values says the same in SQL, a few matches at a time. A test holds them equal.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask, find_sorted
from touchline.core.vocabulary import Type
from touchline.models.markov.encoding import (
    decode_action,
    decode_pair,
    decode_step,
    encode_pair,
    unshared,
)


@dataclass(frozen=True)
class Steps:
    """Matches' paths through a model, end to end, with a row for each step."""

    match_id: Integers
    player_record_id: Integers  # 0 for nobody
    state: Integers
    action: Integers
    next_state: Integers
    next_sign: Integers  # -1 where the next state is valued as the other team sees it
    actor_sign: Integers  # -1 where this state is valued as the player's opponents see it
    result_id: Integers

    @classmethod
    def unpack(cls, match_id: Integers, moves: Integers, actors: Integers) -> Self:
        """From the two numbers that are stored for each step, and the match that it is of."""
        fields = decode_step(moves, actors)
        return cls(
            match_id=match_id,
            player_record_id=fields["player_record_id"].astype(np.int32),
            state=fields["state_id"].astype(np.int32),
            action=fields["action_id"].astype(np.int16),
            next_state=fields["next_state_id"].astype(np.int32),
            next_sign=1 - 2 * fields["view_turns"].astype(np.int8),
            actor_sign=1 - 2 * fields["is_opponents_view"].astype(np.int8),
            result_id=fields["result_id"].astype(np.int8),
        )

    @cached_property
    def type_id(self) -> Integers:
        """The type of each step's own involvement: to its receiver, a pass is a ball received."""
        action = decode_action(self.action)
        is_foul = action.type_id == Type.FOUL_COMMITTED
        sharers_type = np.where(is_foul, Type.FOULED, Type.BALL_RECEIVED)
        return np.where(action.is_shared, sharers_type, action.type_id)

    def where(self, is_chosen: Mask) -> Self:
        """Only the chosen steps."""
        return type(self)(*(getattr(self, name)[is_chosen] for name in self.__dataclass_fields__))


@dataclass(frozen=True)
class ValueFunction:
    """A fitted model's smoothed V and Q, in goals."""

    states: Integers  # ids, in rising order
    reward: Floats  # R(s), V(s) and the swing, for each of the states
    value: Floats
    swing: Floats
    pairs: Integers  # keys from encode_pair, in rising order
    q_value: Floats  # Q(s, a), for each of the pairs

    def terms(self, steps: Steps) -> Floats:
        """The four values that an Impact weighs, as the acting player's team sees them.

        The rows are Q(s, a), R(s') + V(s'), V(s) and the swing, with a column for each step.
        A value is NaN where the fit never saw the step's pair, or its next state.
        """
        keys = encode_pair(steps.state.astype(np.int64), unshared(steps.action))
        pair = find_sorted(self.pairs, keys)
        next_state = find_sorted(self.states, steps.next_state)
        state_of_pair = np.searchsorted(self.states, decode_pair(self.pairs)[0])

        q_value = _take(self.q_value, pair)
        next_value = _take(self.reward + self.value, next_state) * steps.next_sign
        value = _take(self.value[state_of_pair], pair)
        swing = _take(self.swing[state_of_pair], pair)
        return np.array([q_value, next_value, value, swing]) * steps.actor_sign


def earned(terms: Floats, steps: Steps, weights: Floats) -> Floats:
    """What each step earns its player, in goals: the sum of each term times its weight.

    `terms` comes from ValueFunction.terms. `weights[type_id, result_id]` is an Impact's weights.
    """
    kind = steps.type_id * weights.shape[1] + steps.result_id
    weights_by_term = weights.reshape(-1, len(terms)).T
    total = np.zeros(len(kind))
    for term, weight in zip(terms, weights_by_term, strict=True):
        total += term * weight[kind]
    return total


def _take(values: Floats, places: Integers) -> Floats:
    """With NaN for the place past the end, which is where find_sorted puts what is unknown."""
    return np.append(values, np.nan)[places]
