import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.sparse.linalg import spsolve

from touchline.models.markov.value_iteration import Transitions, value_iteration

GOAL, CONCEDED, END = 1, 2, 3
ABSORBING = {GOAL: 1.0, CONCEDED: -1.0, END: 0.0}


def solve(rows):
    """Rows of state, action, next state, sign and occurrences."""
    found = value_iteration(Transitions(*np.array(rows, np.int64).reshape(-1, 5).T), ABSORBING)
    pairs = zip(found.pair_states, found.pair_actions, strict=True)
    return dict(zip(found.states, found.value, strict=True)), dict(
        zip(pairs, found.q_value, strict=True)
    )


def test_the_chain_of_figure_a1():
    v, _ = solve([
        (10, 0, GOAL, 1, 1), (10, 0, END, 1, 3),
        (11, 0, GOAL, 1, 1), (11, 0, END, 1, 2),
        (12, 0, 10, 1, 1), (12, 0, END, 1, 2),
        (13, 0, 11, 1, 2), (13, 0, END, 1, 1),
    ])  # fmt: skip
    assert [v[10], v[11], v[12], v[13]] == pytest.approx([0.250, 0.333, 0.083, 0.222], abs=5e-4)


def test_the_game_of_figure_a2():
    shot, other = 1, 2
    v, q = solve([
        (10, shot, GOAL, 1, 1), (10, shot, END, 1, 3), (10, other, END, 1, 36),
        (11, shot, GOAL, 1, 1), (11, shot, END, 1, 2), (11, other, END, 1, 3),
    ])  # fmt: skip
    assert [q[10, shot], q[11, shot]] == pytest.approx([0.25, 0.3333], abs=5e-5)
    assert [v[10], v[11]] == pytest.approx([0.025, 0.1667], abs=5e-5)


def test_goals_that_cancel_out_do_not_stop_it_early():
    """The sum of V stays 0 here, which is all that the thesis's rule looks at."""
    v, _ = solve([
        (10, 0, GOAL, 1, 1), (10, 0, 10, 1, 199),
        (11, 0, CONCEDED, 1, 1), (11, 0, 11, 1, 199),
    ])  # fmt: skip
    assert [v[10], v[11]] == pytest.approx([1, -1], abs=1e-9)


def test_nothing_to_count():
    assert solve([]) == ({GOAL: 0, CONCEDED: 0, END: 0}, {})


@given(st.integers(0, 2**32), st.integers(1, 40))
def test_any_game_agrees_with_a_direct_solve(seed, size):
    random = np.random.default_rng(seed)
    states = np.arange(10, 10 + size)
    rows = [
        (
            state,
            random.integers(3),
            target,
            random.choice([1, -1]) if target > END else 1,
            random.integers(1, 50),
        )
        for state in states
        for target in [random.choice(list(ABSORBING)), *random.choice(states, 6)]
    ]
    v, q = solve(rows)

    start, _, end, sign, occurrences = np.array(rows).T
    step = sparse.csc_array(
        (sign * occurrences / np.bincount(start, occurrences)[start], (start, end)),
        shape=(10 + size,) * 2,
    )
    reward = np.array([ABSORBING.get(state, 0) for state in range(10 + size)])
    direct = spsolve(sparse.eye_array(10 + size, format="csc") - step, step @ reward)
    assert [v[state] for state in states] == pytest.approx(direct[states], abs=1e-8)
    for pair, found in q.items():
        own = [row for row in rows if row[:2] == pair]
        expected = np.average(
            [s * (reward[t] + direct[t]) for _, _, t, s, _ in own], weights=[row[4] for row in own]
        )
        assert found == pytest.approx(expected, abs=1e-8)
