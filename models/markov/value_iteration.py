"""V and Q from counted transitions: the thesis's equations 4.1 and 4.2, undiscounted."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from touchline.core.arrays import Floats, Integers
from touchline.core.errors import TouchlineError

# The error left in V is at most this times the longest expected episode, in involvements.
# The thesis stops on the relative change of a signed sum, which can stop early or divide by 0.
TOLERANCE = 1e-13
MAX_ITERATIONS = 200_000


@dataclass(frozen=True)
class Transitions:
    """Occ(s, a, s'). `next_sign` is -1 where s' is valued from the other team's view."""

    from_state: Integers
    action: Integers
    to_state: Integers
    next_sign: Integers
    occurrences: Integers


@dataclass(frozen=True)
class Values:
    states: Integers
    reward: Floats
    value: Floats
    pair_states: Integers
    pair_actions: Integers
    q_value: Floats
    iterations: int
    residual: float


def value_iteration(counts: Transitions, absorbing: Mapping[int, float]) -> Values:
    """`absorbing` gives each absorbing state's reward. No transition leaves one, so its V is 0."""
    states = np.unique(np.concatenate([counts.from_state, counts.to_state, np.array([*absorbing])]))
    start, end = np.searchsorted(states, [counts.from_state, counts.to_state])
    reward = np.zeros(len(states))
    reward[np.searchsorted(states, list(absorbing))] = list(absorbing.values())

    actions = int(counts.action.max(initial=0)) + 1
    pairs, pair = np.unique(start * actions + counts.action, return_inverse=True)

    def probabilities(row: Integers, rows: int) -> sparse.csr_array:
        share = counts.occurrences / np.bincount(row, counts.occurrences)[row]
        return sparse.csr_array((share * counts.next_sign, (row, end)), shape=(rows, len(states)))

    # V averages Q over the actions as often as players chose them, so one matrix serves both.
    step = probabilities(start, len(states))
    value = np.zeros(len(states))
    for iteration in range(1, MAX_ITERATIONS + 1):
        previous, value = value, step @ (reward + value)
        residual = float(np.abs(value - previous).max())
        if residual < TOLERANCE:
            q_value = probabilities(pair, len(pairs)) @ (reward + value)
            return Values(
                states, reward, value, states[pairs // actions], pairs % actions, q_value,
                iteration, residual,
            )  # fmt: skip
    raise TouchlineError(f"value iteration did not settle in {MAX_ITERATIONS} iterations")
