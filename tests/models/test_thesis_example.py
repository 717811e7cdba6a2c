"""The sequence of the thesis's section 4.4, and its Tables 5.2 and 5.3."""

import pytest

from support.feeds.opta import WORKED_EXAMPLE, f24

TOLERANCE = 0.00015  # the tables are rounded to four places


@pytest.fixture
def example(db, tmp_path):
    (tmp_path / "f24.xml").write_bytes(f24(*WORKED_EXAMPLE))
    db.run_and_accept(tmp_path)
    return db


def steps(db, metric):
    """From the carry, where the thesis starts."""
    return db.sql(
        """
        select v.*, s.team, s.zone, s.period, s.match_status, s.type as state_type
        from involvement_values as v join states as s using (fit_id, state_id)
        where metric = %(metric)s and seq > 1 order by seq
        """,
        metric=metric,
    )


def plant(db, steps, v, q):
    for step, value, q_value in zip(steps.itertuples(), v, q, strict=False):
        key = step.fit_id, step.state_id
        db.execute("update store.states set value = %s where (fit_id, state_id) = %s", value, key)
        db.execute(
            "update store.state_action_pairs set q_value = %s "
            "where (fit_id, state_id) = %s and store.type_name(type_id) = %s",
            q_value, key, step.type,
        )  # fmt: skip


def test_model_1_has_eleven_states(example):
    found = steps(example, "i11")[:11]
    assert list(zip(found.team, found.state_type, found.zone, strict=True)) == [
        ("away", "ball_carry", 9), ("away", "pass", 12), ("away", "ball_received", 11),
        ("away", "pass", 15), ("away", "ball_received", 20), ("away", "pass", 20),
        ("away", "ball_received", 20), ("away", "shot", 20), ("home", "shot_blocked", 2),
        ("home", "ball_recovery", 5), ("home", "pass", 5),
    ]  # fmt: skip
    assert set(found.period) == {1} and set(found.match_status) == {0}
    assert example.column(
        "select zone from involvements where seq between 2 and 12 order by seq"
    ) == list(found.zone)


def test_model_2_has_eight_actions(example):
    found = steps(example, "i21")
    assert list(zip(found.team, found.zone, found.type, strict=True)) == [
        ("away", 9, "ball_carry"), ("away", 12, "pass"), ("away", 11, "pass"), ("away", 20, "pass"),
        ("away", 20, "shot"), ("none", 2, "shot_blocked"), ("none", 5, "ball_recovery"),
        ("home", 5, "pass"),
        ("home", 4, "pass"),  # the figure's last state
    ]  # fmt: skip
    assert list(found.next_state_id[:-1]) == list(found.state_id[1:])


def test_table_5_2(example):
    v = [
        -0.0044,
        -0.0066,
        -0.0076,
        -0.0161,
        -0.0870,
        -0.0317,
        -0.0870,
        -0.1885,
        -0.0450,
        0.0033,
        0.0030,
    ]
    plant(example, steps(example, "i11"), v, q=v)
    i11 = [0.0044, 0.0066, 0.0076, 0.0161, 0.0870, 0.0317, 0.0870, 0.1885, -0.0450, 0.0033, 0.0030]
    i12 = [0.0022, 0.0011, 0.0085, 0.0709, -0.0553, 0.0553, 0.1015, -0.1435, 0.0484, -0.0004]
    assert list(steps(example, "i11").value[:11]) == pytest.approx(i11, abs=TOLERANCE)
    assert list(steps(example, "i12").value[:10]) == pytest.approx(i12, abs=TOLERANCE)


def test_table_5_3(example):
    v = [0.0036, -0.0003, -0.0009, -0.0741, -0.0741, 0.0021, 0.0072, 0.0066]
    q = [0.0007, 0.0001, -0.0004, -0.0198, -0.1614, -0.0140, 0.0067, 0.0066]
    plant(example, steps(example, "i21"), v, q)
    i21 = [-0.0007, -0.0001, 0.0004, 0.0198, 0.1614, -0.0140, 0.0067, 0.0066]
    i22 = [0.0010, 0.0010, 0.0738, 0.0543, -0.1634, 0.0212, -0.0001]
    assert list(steps(example, "i21").value[:8]) == pytest.approx(i21, abs=TOLERANCE)
    assert list(steps(example, "i22").value[:7]) == pytest.approx(i22, abs=TOLERANCE)


def test_matches_without_a_goal_fit_and_are_worth_nothing(example):
    assert example.rows("select count(*), max(residual) from fits") == [(4, 0)]
    markov = "player_match_ratings where metric not in ('xg', 'finishing')"
    assert example.rows(f"select count(*), max(abs(value)) from {markov}") == [(5 * 22, 0)]
