from dataclasses import replace

import numpy as np
import pytest

from touchline.core.vocabulary import Type
from touchline.sql.actions import read_actions
from touchline.systems.pressure.models import options, season_outlook, win_probability

pytestmark = pytest.mark.slow


def test_a_decider_matters_and_a_dead_rubber_does_not():
    """The last day of twenty: first meets second, tenth eleventh, and seventeenth eighteenth."""
    points = np.array([90, 89, *np.linspace(80, 40, 14), 30, 29, 10, 5])
    fixtures = np.array([[0, 1], [9, 10], [16, 17]])
    title, nothing, relegation = season_outlook.importance(
        points, np.zeros(20), fixtures, 3, seed=1
    )
    assert min(*title, *relegation) > 0.7 and list(nothing) == [0, 0]


def test_win_probability_finds_a_planted_red_card_effect_and_is_calibrated():
    random = np.random.default_rng(1)
    is_down = (np.arange(100) >= random.integers(0, 400, (3000, 2, 1))).astype(float)
    scored = random.poisson(0.014 * np.exp(0.7 * (is_down[:, ::-1] - is_down)))
    goals, others = scored.cumsum(axis=-1) - scored, (is_down - is_down[:, ::-1])[..., None]
    final = scored.sum(axis=-1)
    model = win_probability.fit(win_probability.States(goals[:2000], others[:2000]), final[:2000])
    assert model.coefficients[60, -1] / model.scale[-1] == pytest.approx(-0.7, abs=0.15)

    held_out = win_probability.States(goals[2000:], others[2000:])
    chances, pressure = model.chances(held_out), model.pressure(held_out)
    happened = np.bincount(np.sign(final[2000:] @ [1, -1]) + 1) / 1000
    assert chances.sum(axis=-1) == pytest.approx(1)
    assert chances.mean(axis=(0, 1)) == pytest.approx(happened, abs=0.03)
    lead = held_out.goals[:, 0] - held_out.goals[:, 1]
    late, early = (pressure[lead[:, frame] == 0, 0, frame].mean() for frame in (95, 5))
    assert late > 0.85 > early > pressure[lead[:, 95] == 2, 0, 95].mean()


def test_no_feature_of_an_action_depends_on_how_it_went(rated):
    with rated.engine.connect() as connection:
        [actions] = read_actions(connection, rated.column("select match_id from matches"))
    is_pass = np.isin(actions.type_id, options.OPTIONS["pass"])
    otherwise = replace(
        actions,
        end_x=100 - actions.end_x,
        end_y=np.full(len(actions), np.nan),
        is_successful=~actions.is_successful,
    )
    one, other = (options.Choices.from_actions(a, np.zeros(len(a))) for a in (actions, otherwise))
    np.testing.assert_array_equal(one.features, other.features)
    # Whether a pass is long is measured from its end, too.
    assert set(options.option_of(actions)[is_pass & (actions.restart_id == 0)]) == {0}
    assert (actions.type_id == Type.LONG_PASS).any()


def test_the_better_option_makes_a_good_decision_however_it_turns_out():
    random = np.random.default_rng(2)
    x, option = random.uniform(0, 1, (20_000, 3)).astype(np.float32), random.integers(0, 4, 20_000)
    chance = 0.2 + 0.6 * x[:, 0]
    came_off = random.random(len(x)) < chance
    choices = options.Choices(x, option, came_off, np.where(came_off, 1.0 * (option == 3), -0.1))
    is_training = np.arange(len(x)) < 16_000
    found, decision = options.train(choices.where(is_training)).predict(choices.where(~is_training))
    assert np.abs(found - chance[~is_training]).mean() < 0.05
    is_best = option[~is_training] == 3
    assert (decision[is_best] > 0).all() and (decision[~is_best] < 0).mean() > 0.99
