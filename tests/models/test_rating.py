"""The default metric: its impacts, the smoothing and swing beneath them, and its intervals."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.feeds.opta import event, f24
from support.held_out import both_halves
from touchline.models.markov import zones
from touchline.models.markov.settings import ModelSettings, Zones
from touchline.models.markov.solution import solve
from touchline.models.markov.value_iteration import Transitions

grids = st.builds(Zones, st.sampled_from([2, 6, 16]), st.integers(1, 12), st.integers(1, 12))


@given(grids)
def test_zones_are_alike_both_ways_round(grid):
    alike = zones.alike(grid)
    assert (alike == alike.T).all() and alike[1:].any(axis=1).all() and not alike[0].any()


def test_the_thesiss_zones_and_their_neighbours(rated):
    assert np.flatnonzero(zones.alike(Zones())[18]).tolist() == [14, 17, 19, 20, 21]
    assert zones.turned(Zones())[[0, 1, 9, 18]].tolist() == [0, 21, 10, 3]
    turned = zones.turned(Zones(16, 12, 12))
    pairs = rated.rows("""
        select distinct store.zone(x, y, 16, 12, 12), store.zone(100 - x, 100 - y, 16, 12, 12)
        from generate_series(0.1, 99.9, 3.3) as x, generate_series(0.1, 99.9, 3.3) as y
    """)
    assert len(pairs) == 192 and all(turned[ours] == theirs for ours, theirs in pairs)


def shots(smoothing, *by_zone):
    """Each zone's goals and misses, from open play on a pitch of six zones."""
    rows = [
        (400_000_000 + 100 * zone, 13, end, 1, count)
        for zone, *counts in by_zone
        for end, count in zip((1, 3), counts, strict=True)
        if count
    ]
    grid = {"zones": Zones(2, 3, 3), "context": ("team", "zone"), "smoothing": smoothing}
    return solve(Transitions(*np.array(rows).T), ModelSettings("game", "actor", **grid))


def test_a_rare_state_borrows_from_its_neighbours_and_a_common_one_hardly_does():
    found = shots(30, (4, 1, 0), (5, 100, 900))
    assert found.exact.value[-2:] == pytest.approx([1, 0.1])
    assert found.smoothed.value[-2:] == pytest.approx([(1 + 30 * 0.1) / 31, 101 / 1001])
    assert found.smoothed.q_value == pytest.approx(found.smoothed.value[-2:])
    assert shots(0, (4, 1, 0), (5, 100, 900)).smoothed.value[-2:] == pytest.approx([1, 0.1])


def test_the_swing_is_what_the_ball_is_worth_to_both_teams():
    assert shots(0, (2, 1, 99), (5, 30, 70)).smoothed.swing[-2:] == pytest.approx([0.31, 0.31])


def test_a_move_by_hand(db, tmp_path):
    """Twice a pass sets up a shot. One scores; the other is blocked, and goes for a goal kick."""
    one_two = [event(207, 1, 70, 50, to=(90, 50))]
    events = [
        *one_two,
        event(209, 16, 90, 50),
        *one_two,
        event(209, 15, 90, 50, q=[82]),
        event(105, 10, 10, 50, q=[94]),
        event(101, 1, 5, 50, to=(30, 50), q=[124], ok=0),
    ]
    (tmp_path / "f24.xml").write_bytes(f24(*[e | {"y": 51 - 2 * (e["x"] < 50)} for e in events]))
    db.run_and_accept(tmp_path)
    db.cli("model", "folded", "--zones=2,1,1", "--smoothing=0")
    # V of having the ball there is 0.5, and so is Q of the pass and of the shot.
    passed, shot = 0.5 * 0.5 + 0.5 * 0.5 - 0.25 * 0.5, 0.8 * 0.5 - 0.75 * 0.5
    move = [("pass", 2 / 3 * passed), ("ball_received", passed / 3)]
    expected = [*move, ("shot", shot + 0.2), *move, ("shot", shot), ("shot_blocked", 0.5 * 0.5)]
    found = db.rows(
        "select type, value from involvement_values where metric = 'rating' order by seq"
    )
    assert found[:7] == [(type, pytest.approx(value)) for type, value in expected]


def test_penalties_are_won_conceded_scored_and_missed(db, tmp_path):
    foul = [event(209, 4, 90, 50), event(105, 4, 10, 50, ok=0)]
    events = [*foul, event(210, 16, 88.5, 50, q=[9]), *foul, event(210, 13, 88.5, 50, q=[9])]
    (tmp_path / "f24.xml").write_bytes(f24(event(207, 1, 80, 50, to=(95, 50), ok=0), *events))
    db.run_and_accept(tmp_path)
    values = (
        "select value from involvement_values where metric = 'rating' and type = %(t)s order by seq"
    )
    assert db.column(values, t="shot") == pytest.approx([0.1, -0.1])
    assert db.column(values, t="fouled") == [-v for v in db.column(values, t="foul_committed")]


@pytest.mark.slow
def test_defending_earns_and_the_venue_hardly_does(scouted):
    means = dict(
        scouted.rows("""
            select type, sum(value) / sum(involvements) from player_match_type_ratings
            where metric = 'rating' group by type
        """)
    )
    assert min(means[type] for type in ("tackle", "interception", "clearance", "shot_blocked")) > 0
    assert means["foul_committed"] < 0 < means["fouled"]
    home, away = scouted.rows("""
        select avg(value), stddev(value)
        from player_match_ratings join appearances as a using (match_id, player_id)
        where metric = 'rating' and a.is_starter group by is_home order by is_home desc
    """)
    assert abs(home[0] - away[0]) < home[1] / 3


@pytest.mark.slow
def test_every_season_rating_has_an_interval_that_narrows_with_minutes(scouted, rated):
    for db in (scouted, rated):
        rows = db.sql("select * from player_season_ratings where minutes > 0")
        assert ((rows.low < rows.shrunk_per90) & (rows.shrunk_per90 < rows.high)).all()
    rows = scouted.sql("select * from outfield_ratings where metric = 'i22'")
    assert rows.shrunk_per90.std() < 0.8 * rows.per90.std()
    assert (rows.high - rows.low).groupby(rows.position).corr(rows.minutes, "spearman").max() < 0


@pytest.mark.slow
def test_intervals_hold_on_the_half_season_that_they_did_not_see(db, two_seasons):
    db.run(two_seasons[0])
    halves = both_halves(db)
    # They allow for changes of form, which simulated players do not have.
    assert halves.groupby("metric").is_held.mean().between(0.78, 0.95).all()
    noisy = halves[halves.metric == "i22"]
    assert (noisy.shrunk_per90 - noisy.later_per90).std() < (noisy.per90 - noisy.later_per90).std()
