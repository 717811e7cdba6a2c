"""xT, xG and VAEP on actions written by hand, or drawn at random."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import Ending, Restart, Type
from touchline.models import vaep, xg, xt
from touchline.models.actions import Actions, to_goal


def actions(count, **columns):
    usual = {
        "match_id": 1, "seq": np.arange(count), "player_record_id": 1, "period": 1,
        "clock_seconds": 9.0 * np.arange(count), "x": 50.0, "y": 50.0, "end_x": np.nan,
        "end_y": np.nan, "type_id": Type.PASS, "restart_id": 0, "ending_id": 0, "home_lead": 0,
        "is_home": True, "is_successful": False, "traits": 0, "possession_id": 1,
        "receiver_record_id": 0, "outcome_id": 0, "assist_seq": 0, "goal_y": np.nan,
        "goal_z": np.nan,
    }  # fmt: skip
    return Actions(**{name: np.resize(column, count) for name, column in (usual | columns).items()})


def test_threat_by_hand():
    """From midfield half the passes arrive in the box, where a quarter of the shots score."""
    played = actions(
        6,
        type_id=[Type.PASS] * 2 + [Type.SHOT] * 4,
        x=[50.0] * 2 + [95.0] * 4,
        end_x=95.0,
        end_y=50.0,
        is_successful=[True, False, True, False, False, False],
        ending_id=[0, 0, Ending.GOAL, 0, 0, 0],
    )
    before, after = xt.rate(xt.train([played]), played)["xt"]
    assert (before[0], after[0]) == pytest.approx((0.125, 0.25)) and np.isnan(after[1:]).all()


def test_expected_goals_find_planted_chances_on_shots_that_they_have_not_seen():
    random = np.random.default_rng(1)

    def shots(count):
        x, y = random.uniform(70, 99, count), random.uniform(20, 80, count)
        chance = 1 / (1 + np.exp(0.2 * to_goal(x, y)[0] - 0.5))
        goals = Ending.GOAL * (random.random(count) < chance)
        return chance, actions(count, type_id=Type.SHOT, x=x, y=y, ending_id=goals)

    learned, (chance, unseen) = xg.train([shots(20_000)[1]]), shots(1000)
    found = xg.rate(learned, unseen)
    assert np.abs(found["xg"].after - chance).mean() < 0.01
    assert found["finishing"].after.sum() == unseen.is_goal.sum()
    spot = actions(2, type_id=[Type.SHOT, Type.PASS], restart_id=[Restart.PENALTY, 0])
    assert xg.rate(learned, spot)["xg"].after == pytest.approx([0.76, np.nan], nan_ok=True)


endings = st.sampled_from([0] * 20 + list(Ending))


@given(st.lists(st.tuples(st.booleans(), endings), min_size=1, max_size=60), st.integers(1, 60))
def test_labels_by_looking_ahead_one_action_at_a_time(rows, first_match):
    is_home, ending = zip(*rows, strict=True)
    match = np.arange(len(rows)) >= first_match
    expected = []
    for now in range(len(rows)):
        scorer = None
        for then in range(now, min(now + 10, len(rows))):
            if match[then] == match[now] and ending[then] in (Ending.GOAL, Ending.OWN_GOAL):
                scorer = is_home[then] == (ending[then] == Ending.GOAL)
            if ending[then] in (Ending.GOAL, Ending.OWN_GOAL, Ending.PERIOD_END):
                break
        expected.append([scorer == is_home[now], scorer == (not is_home[now])])
    found = vaep.labels(actions(len(rows), is_home=is_home, ending_id=ending, match_id=1 + match))
    assert np.column_stack(found).tolist() == expected


@pytest.fixture(scope="module")
def trees():
    random = np.random.default_rng(2)
    x = random.uniform(0, 100, 30_000)
    goals = Ending.GOAL * (random.random(len(x)) < 0.1 * (x > 90))
    return vaep.train([actions(len(x), x=x, ending_id=goals, is_home=random.random(len(x)) < 0.5)])


def test_vaep_adds_up_along_a_move_and_starts_afresh_after_it(trees):
    ending = [0, 0, Ending.GOAL, 0, Ending.PERIOD_END, 0, Ending.OWN_GOAL]
    is_home = [False, True, True, False, False, True, True]
    found = vaep.rate(trees, actions(7, ending_id=ending, is_home=is_home))
    total, offensive, defensive = (part.after - part.before for part in found.values())
    assert total == pytest.approx(offensive + defensive)
    assert -total[0] + total[1] + total[2] == pytest.approx(1)
    assert found["vaep"].before[[0, 3, 5]].tolist() == [0, 0, 0]
    assert total[5] + total[6] == pytest.approx(-1) and defensive[6] < -0.9


def test_a_missed_penalty_costs_more_than_a_scored_one_earns(trees):
    penalties = actions(2, type_id=Type.SHOT, x=88.5, restart_id=Restart.PENALTY, ending_id=[0, 1])
    before, after = vaep.rate(trees, penalties)["vaep"]
    assert after - before == pytest.approx([-0.76, 0.24], abs=0.1)


def test_vaep_learns_nothing_from_matches_without_goals():
    with pytest.raises(TouchlineError, match="need"):
        vaep.train([actions(50, type_id=Type.SHOT)])


@pytest.mark.parametrize(("goals", "is_refined"), [(9, False), (15, False), (50, True)])
def test_a_few_shots_change_the_shipped_xg_only_if_it_is_far_off(goals, is_refined):
    """It expects about 12 goals of these 100 shots."""
    shots = actions(
        100, type_id=Type.SHOT, x=86.0, ending_id=Ending.GOAL * (np.arange(100) < goals)
    )
    shipped, _ = xg.chances(xg.defaults(), shots)
    learned, _ = xg.chances(xg.train([shots]), shots)
    assert learned.sum() == pytest.approx(goals if is_refined else shipped.sum(), rel=0.01)
