import lightgbm
import pytest

from support.database import assert_same_ratings
from support.feeds.opta import f24

pytestmark = pytest.mark.slow

TRAINED = "select model, fit_id, matches from fits where settings = '{}' order by model"


@pytest.fixture(scope="module")
def trained(new_database, two_seasons):
    with new_database() as db:
        db.run(*two_seasons[0].glob("*-2025-*"))
        assert "fit --metric vaep" in db.cli("top", "--metric=vaep", status=1).stderr
        for metric in ("xt", "xg", "vaep"):
            db.fit(metric)
        yield db


def test_a_night_scores_new_matches_in_any_order_and_retrains_only_when_told(new_database, feeds):
    files = sorted(feeds.glob("f24-*"))
    one, other = new_database(), new_database()
    for db, first, later in (
        (one, [files[:6]], files[6:]),
        (other, [files[3:6], files[:3]], files[:5:-1]),
    ):
        for batch in first:
            db.ingest(*batch, *feeds.glob("srml*"))
        db.cli("fit", "--metric=vaep")
        db.fit("xt"), db.fit("xg")
        fits = db.rows(TRAINED)
        db.run(*later[:3])
        assert "twice the matches" in db.cli("run", *later[3:]).stderr
        assert db.rows(TRAINED) == fits
    assert_same_ratings(one, other)
    assert (
        one.value("select count(distinct match_id) from involvement_values where metric = 'vaep'")
        == 12
    )

    one.cli("pin")
    assert not one.fit(retrain=True).fitted
    one.cli("unpin")
    one.cli("fit", "--retrain")
    assert [matches for *_, matches in one.rows(TRAINED)] == [12] * 3
    one.cli("remove", one.value("select min(match_id) from matches"))
    assert one.value("select count(*) from store.action_values") == 11 * 6


def test_the_trees_are_stored_in_lightgbms_own_format(trained):
    text = trained.value(
        "select learned ->> 'scores' from store.trained_fits where learned ? 'scores'"
    )
    assert {"type_0", "type_1", "type_2"} <= set(lightgbm.Booster(model_str=text).feature_name())


def test_parts_add_up_by_action_and_by_type(trained):
    for view, value in [("involvement_values", "value"), ("player_season_type_ratings", "total")]:
        sums = trained.sql(f"select metric, type, sum({value}) from {view} group by 1, 2")
        sums = sums.pivot(index="type", columns="metric", values="sum").fillna(0)
        assert list(sums.vaep) == pytest.approx(list(sums.vaep_offensive + sums.vaep_defensive))
        goals = trained.value("select count(*) from involvements where ending = 'goal'")
        assert sums["xg"].sum() + sums.finishing.sum() == pytest.approx(goals)
        assert sums["xg"].sum() == pytest.approx(goals, rel=0.05)  # it learned from 50 of the 56
        assert sums.vaep["ball_received"] == sums.xt["shot"] == 0


@pytest.mark.parametrize("metric", ["xt", "xg", "vaep"])
def test_every_study_takes_any_metric(trained, metric, tmp_path):
    best = trained.top("W", metric=metric).iloc[0]
    every = trained.explain(best.player, metric=metric, limit=10_000)
    assert every.value.sum() == pytest.approx(best.per90 * best.minutes / 90)
    assert len(trained.similar(best.player, metric=metric, team_adjusted=True, better=False)) == 10
    elsewhere = trained.value("select min(name) from teams where name <> %(own)s", own=best.team)
    assert trained.transfer(best.player, elsewhere, metric=metric).notna().all(axis=None)
    assert trained.predict(best.team, elsewhere, metric=metric).notna().all(axis=None)
    assert len(trained.validate(metric, first_matchday=12)["forecasts"]) > 0
    trained.report(tmp_path / "report.html", metric=metric)


def test_a_pool_without_goals_is_named_and_can_be_left_out(db, league, tmp_path):
    (tmp_path / "f24.xml").write_bytes(f24())
    db.run_and_accept(league[0], tmp_path / "f24.xml")
    db.cli("pool", "empty", "--competition=Test League")
    assert "pool empty" in db.cli("fit", "--metric=vaep", status=1).stderr
    assert db.fit("vaep", pool="opta").fitted == [("opta", "vaep")]
    assert not db.fit().fitted


def test_spadl_has_the_home_side_attack_to_the_right(rated):
    actions = rated.sql("select * from spadl_actions join matches on match_id = game_id")
    assert actions.loc[:, :"result_name"].notna().all(axis=None)
    assert actions.start_x.between(0, 105).all() and actions.end_y.between(0, 68).all()
    shots = actions[actions.type_id == 11]
    assert ((shots.start_x > 52.5) == (shots.team_id == shots.home_team_id)).all()
    goals = (shots.result_id == 1).sum() + (actions.result_name == "owngoal").sum()
    assert goals == rated.value("select sum(home_goals + away_goals) from matches")
    assert actions.time_seconds.max() < 50 * 60
    assert (
        actions.groupby("game_id").action_id.max() + 1 == actions.groupby("game_id").size()
    ).all()
