"""Nothing that shows how a pass ended may reach the model of its risk."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from support.feeds import skillcorner
from tests.marks import needs_real_data
from touchline.systems.passes.job import read_frames
from touchline.systems.passes.models.features import pass_features
from touchline.systems.passes.models.receiver import intended_targets
from touchline.systems.passes.models.tactics import CONTEXTS, state_of_play
from touchline.systems.passes.readers.alignment import Period

pytestmark = pytest.mark.slow


@pytest.fixture
def frames(valued):
    with valued.engine.connect() as connection:
        return read_frames(connection, 1)


def test_features_ignore_a_passs_ending_and_all_that_follows(frames):
    row = np.flatnonzero(frames.is_pass)[[100]]
    target, block = intended_targets(frames)[0][row], np.zeros(len(frames.seq), int)
    past = replace(
        frames,
        **{
            name: getattr(frames, name)[: row[0] + 1].copy() for name in frames.__dataclass_fields__
        },
    )
    past.is_completed[-1] ^= True
    past.led_to_shot[-1] ^= True
    past.end[-1], past.receiver_number[-1] = 30j, -1
    pd.testing.assert_frame_equal(
        pass_features(past, block, row, target), pass_features(frames, block, row, target)
    )


def test_targets_named_only_for_completed_passes_are_not_used(frames):
    assert (intended_targets(frames)[0][frames.is_pass] >= 0).all()
    biased = replace(frames, target_number=np.where(frames.is_completed, frames.target_number, -1))
    assert (intended_targets(biased)[0] == -1).all()
    arrived = frames.positions[np.arange(len(frames.seq)), frames.slot(frames.target_number)]
    biased = replace(biased, end=np.where(frames.is_completed, arrived, np.nan))
    assert (intended_targets(biased)[0] == -1).all()


def test_a_target_is_inferred_without_regard_to_who_got_the_ball(frames):
    unnamed = replace(frames, target_number=np.full(len(frames.seq), -1), end=frames.ball + 10)
    target, is_inferred = intended_targets(unnamed)
    flipped = replace(
        unnamed, is_completed=~frames.is_completed, receiver_number=frames.actor_number
    )
    assert is_inferred and (target == intended_targets(flipped)[0]).all()


def test_velocities_come_from_earlier_frames():
    seconds = np.arange(50) / 10
    players = (3 * seconds + 40j * np.maximum(seconds - 2, 0))[:, None]
    assert Period(seconds, 0 * seconds, players).velocities(np.array([20])) == pytest.approx(3)


def test_a_counter_attack_is_known_only_once_it_has_run(frames):
    count = 6
    play = replace(
        frames,
        **{name: getattr(frames, name)[:count].copy() for name in frames.__dataclass_fields__},
    )
    play.side[:], play.seconds[:], play.is_completed[:] = (
        [0, 1, 1, 1, 1, 1],
        [0, 2, 4, 7, 14, 22],
        True,
    )
    play.positions[np.arange(count), play.actor] = [0, -30, -26, 0, -5, 30]
    assert [CONTEXTS[id] for id in state_of_play(play).context] == [
        *["build_up", "unstructured", "unstructured", "counter_attack", "build_up", "build_up"]
    ]


@needs_real_data
def test_skillcorners_ball_and_end_point_are_not_taken_for_the_pass():
    published = skillcorner.published("2011166")
    table = skillcorner.as_table(published)
    tampered = published.copy()
    tampered.loc[tampered.is_ball, ["vx_mps", "vy_mps", "x_rescaled"]] = 9
    pd.testing.assert_frame_equal(skillcorner.as_table(tampered), table)
    assert "end_x" not in table and (table.player_id > 0).all()


@needs_real_data
def test_real_matches_without_targets_get_no_risk(db, tmp_path):
    db.passes.run(skillcorner.write_tables(tmp_path, ["1886347", "2011166", "2015213"]))
    assert db.rows("""
        select provider_match_id, count(risk) > 600, count(reward) > 400
        from passes join pass_games using (game_id) group by 1 order by 1
    """) == [("1886347", False, True), ("2011166", True, True), ("2015213", True, True)]
    auc = (
        db.passes.scores()
        .query("model == 'risk' and measure == 'auc'")
        .set_index("candidate")
        .value
    )
    assert auc["location"] + 0.05 < auc["logistic"] < 0.9  # a leak gives more
    minutes, counted = db.rows(
        "select minutes, risk_minutes from pass_ratings where player = 'A. Paulsen'"
    )[0]
    assert minutes > 180 > 110 > counted
