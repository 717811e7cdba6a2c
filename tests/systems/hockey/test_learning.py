"""On a small chain, whose values can be solved for."""

import numpy as np
import pytest

from touchline.systems.hockey.models import baselines, gim
from touchline.systems.hockey.models.events import Events, impacts
from touchline.systems.hockey.vocabulary import HockeyAction as A

pytestmark = pytest.mark.slow

# The two shots look the same. Only the possession tells them apart.
STATES = [(A.PASS, True), (A.CARRY, True), (A.SHOT, True), (A.SHOT, True), (A.TAKEAWAY, False)]
ENDS = [(A.GOAL, True), (A.GOAL, False)]
# To each state, and then to a home goal, an away goal, or the end of the game.
STEPS = np.array(
    [
        [0, 0, 0.7, 0, 0.3, 0, 0, 0],
        [0, 0, 0, 0.7, 0.3, 0, 0, 0],
        [0, 0, 0, 0, 0.3, 0.7, 0, 0],
        [0, 0, 0, 0, 0.8, 0.1, 0, 0.1],
        [0.3, 0.4, 0, 0, 0, 0, 0.2, 0.1],
    ]
)
VALUES = np.linalg.solve(np.eye(5) - STEPS[:, :5], STEPS[:, 5:])


@pytest.fixture(scope="module")
def chain():
    random, rows = np.random.default_rng(1), []
    for game in range(6000):
        state = 4
        while state < 7:
            rows.append((game, state, *(STATES + ENDS)[state]))
            state = random.choice(8, p=STEPS[state]) if state < 5 else 7
    game, state, action, is_home = np.array(rows).T
    same = dict.fromkeys(Events.__dataclass_fields__, np.zeros(len(rows), int))
    same |= {name: np.zeros(len(rows), bool) for name in same if name.startswith("is_")}
    same |= {"game_id": game, "action_id": action, "is_home": is_home == 1, "period": game * 0 + 1}
    return state, Events(**same | {"possession": np.cumsum(np.diff(is_home, prepend=0) != 0)})


@pytest.mark.parametrize("learner", ["lstm", "markov"])
def test_training_reaches_the_true_values(chain, learner):
    state, events = chain
    if learner == "lstm":
        q = gim.q_values(gim.train(events, lambda *_: None, seed=0, steps=300), events)
    else:
        q = baselines.markov_game(events, events)
    assert abs(q[state < 5] - VALUES[state[state < 5]]).max() < 0.03
    assert q.sum(axis=1) == pytest.approx(1, abs=1e-6)


def test_one_seed_gives_one_network(chain):
    events = chain[1].take(np.arange(500))
    one, same, other = (
        gim.q_values(gim.train(events, lambda *_: None, seed, 3), events) for seed in (1, 1, 2)
    )
    assert (one == same).all() and (one != other).any()


def test_q_does_not_see_what_follows(chain):
    events = chain[1].take(np.arange(500))
    weights = gim.train(events, lambda *_: None, 0, 3)
    for end in (101, 202, 303):
        assert gim.q_values(weights, events.take(np.arange(end))) == pytest.approx(
            gim.q_values(weights, events)[:end], abs=1e-6
        )


def test_impact_is_the_change_in_the_acting_teams_q(chain):
    state, events = chain
    impact = impacts(events, np.vstack([VALUES, np.eye(3)])[state])
    assert impact[(state == 5) & (np.roll(state, 1) == 2)] == pytest.approx(1 - VALUES[2, 0])
    is_first = events.changes(events.episode)
    assert impact[(state == 4) & (np.roll(state, 1) == 0) & ~is_first] == pytest.approx(
        VALUES[4, 1] - VALUES[0, 1]
    )
    assert (impact[is_first] == 0).all()
