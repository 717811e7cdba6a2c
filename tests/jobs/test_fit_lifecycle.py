import pytest

from support.database import assert_same_ratings
from support.feeds.opta import f24

pytestmark = pytest.mark.slow


@pytest.fixture
def halves(feeds, tmp_path):
    (tmp_path / "later").mkdir()
    for file in sorted(feeds.glob("f24-*"))[8:]:
        file.rename(tmp_path / "later" / file.name)
    return feeds, tmp_path / "later"


def test_old_fits_go_and_last_weeks_numbers_stay(db, halves):
    db.run(halves[0])
    last_week = db.rows(
        "select player, metric, version, per90 from player_season_ratings order by 1, 2"
    )
    db.execute("update store.season_snapshots set snapshot_on = snapshot_on - 7")
    for file in halves[1].iterdir():
        db.run(file)
    history = (
        "select player, metric, version, per90 "
        "from player_season_history where snapshot_on {} current_date - 3 order by 1, 2"
    )
    assert db.rows(history.format("<")) == last_week
    assert db.rows(history.format(">")) == db.rows(
        "select player, metric, version, per90 from player_season_ratings order by 1, 2"
    )
    for table in ("states", "transitions", "state_action_pairs"):
        assert db.value(f"select count(distinct fit_id) from store.{table}") == 3
    assert db.value("select count(distinct edition_id) from store.match_ratings") == 4
    assert db.value("select count(*) from store.fits") == 4


def test_a_pinned_fit_rates_new_matches_and_moves_no_old_number(db, rated, halves):
    db.run(halves[0])
    db.cli("pin")
    fits = db.rows("select fit_id, matches from fits order by 1")
    old = (
        "select value from player_match_ratings "
        "where match_id <= 8 order by match_id, player, metric"
    )
    before = db.column(old)
    db.run(halves[1])
    assert db.rows("select fit_id, matches from fits order by 1") == fits
    assert db.column(old) == pytest.approx(before, abs=1e-12)
    assert (
        db.value("select count(distinct match_id) from player_match_ratings where value <> 0") == 12
    )
    unvalued = db.value("select sum(unvalued) from player_match_ratings")
    assert (
        unvalued
        == db.value("select count(*) from involvement_values where value is null and player_id > 0")
        > 0
    )

    db.cli("unpin")
    assert_same_ratings(db, rated)


def test_a_match_with_nothing_in_it_fits_and_is_reported_once_accepted(db, tmp_path):
    (tmp_path / "f24").write_bytes(f24())
    assert "Held back opta:1" in db.cli("run", tmp_path, status=3).stderr
    assert "fail a check" in db.cli("accept", "opta:1").stderr
    assert db.rows("select count(*), max(abs(per90)) from player_season_ratings") == [(7 * 22, 0)]


def test_one_metric_can_be_fitted_alone(db, rated, league):
    db.ingest(league[0])
    assert "nothing is rated yet" in db.cli("top", status=1).stderr
    db.cli("fit", "--metric", "i21")
    assert db.column("select distinct metric from player_season_ratings order by 1") == [
        "i21",
        "i22",
    ]
    assert "i21, i22" in db.cli("fit", "--metric", "i33", status=2).stderr
    assert db.fit().fitted == [("opta", "xg"), ("opta", "chain"), ("opta", "folded")]
    assert_same_ratings(db, rated)


def test_a_new_sponsor_does_not_split_a_season(db, rated, halves):
    for file in halves[1].iterdir():
        file.write_text(file.read_text().replace("Simulated League", "Acme League"))
    db.run(*halves[::-1])
    for view in ("player_season_ratings", "player_season_stats", "team_season_stats"):
        assert db.column(f"select distinct competition from {view}") == ["Acme League"]
    assert_same_ratings(db, rated)


def test_a_competition_can_have_a_pool_of_its_own(db, new_database, halves):
    for file in halves[1].iterdir():
        text = file.read_text().replace('competition_id="9900"', 'competition_id="2"')
        file.write_text(text.replace("Simulated League", "Youth League"))
    db.run(*halves)
    db.cli("pool", "youth", "--competition", "youth")
    assert db.rows("select distinct pool, matches from fits where model <> 'xg' order by 1") == [
        ("opta", 8),
        ("youth", 4),
    ]
    alone = new_database()
    alone.run(halves[1])
    query = (
        "select sum(abs(value)) from player_match_ratings "
        "where competition like 'Y%' group by metric order by metric"
    )
    assert db.column(query) == pytest.approx(alone.column(query))
