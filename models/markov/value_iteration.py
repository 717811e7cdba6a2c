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
    """The thesis's Occ(s, a, s'): how often each action led from each state to each next state.

    `next_sign` is -1 where s' is valued from the other team's view, and otherwise 1.
    """

    from_state: Integers
    action: Integers
    to_state: Integers
    next_sign: Integers
    occurrences: Integers


@dataclass(frozen=True)
class Values:
    """What value iteration found, in the units of the rewards."""

    states: Integers  # ids, in rising order
    reward: Floats  # R(s) and V(s), for each of the states
    value: Floats
    pair_states: Integers  # each pair of a state and an action that was seen
    pair_actions: Integers
    q_value: Floats  # Q(s, a), for each of the pairs
    iterations: int
    residual: float  # the largest change in any V in the last iteration


def value_iteration(counts: Transitions, absorbing: Mapping[int, float]) -> Values:
    """Solve for V and Q, with each probability taken as a share of the counted occurrences.

        Q(s, a) = the sum over s' of P(s' | s, a) x next_sign x (R(s') + V(s'))
        V(s) = the sum over a of P(a | s) x Q(s, a)

    `absorbing` gives each absorbing state's reward. No transition leaves one, so its V is 0.
    """
    states = np.unique(np.concatenate([counts.from_state, counts.to_state, np.array([*absorbing])]))
    start, end = np.searchsorted(states, [counts.from_state, counts.to_state])
    reward = np.zeros(len(states))
    reward[np.searchsorted(states, list(absorbing))] = list(absorbing.values())

    action_count = int(counts.action.max(initial=0)) + 1
    pairs, pair = np.unique(start * action_count + counts.action, return_inverse=True)

    def probabilities(row: Integers, rows: int) -> sparse.csr_array:
        """The signed chance of each next state, given the `row` that each transition is put in."""
        share = counts.occurrences / np.bincount(row, counts.occurrences)[row]
        return sparse.csr_array((share * counts.next_sign, (row, end)), shape=(rows, len(states)))

    # V averages Q over the actions as often as players chose them, so V can be found without Q.
    step = probabilities(start, len(states))
    value = np.zeros(len(states))
    for iteration in range(1, MAX_ITERATIONS + 1):
        previous = value
        value = step @ (reward + previous)
        residual = float(np.abs(value - previous).max())
        if residual < TOLERANCE:
            return Values(
                states=states,
                reward=reward,
                value=value,
                pair_states=states[pairs // action_count],
                pair_actions=pairs % action_count,
                q_value=probabilities(pair, len(pairs)) @ (reward + value),
                iterations=iteration,
                residual=residual,
            )
    raise TouchlineError(f"value iteration did not settle in {MAX_ITERATIONS} iterations")
