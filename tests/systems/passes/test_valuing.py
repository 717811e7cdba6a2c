"""Risk, reward, the players' measures and formations, on simulated matches."""

import numpy as np
import pytest

from support.docs import run_examples
from support.feeds import tracking
from tests.systems.passes.conftest import BLUNT, PAIRS, SHARP
from touchline.systems.passes.models.formations import earth_movers_distance

pytestmark = pytest.mark.slow


def test_both_models_beat_location_alone_or_the_base_rate(valued):
    loss = (
        valued.passes.scores()
        .query("measure == 'log_loss'")
        .set_index(["model", "candidate"])
        .value
    )
    assert loss["risk", "logistic"] < loss["risk", "location"] - 0.01
    rate = valued.value("select avg(led_to_shot::int) from passes where is_completed")
    assert loss["reward", "logistic"] < -rate * np.log(rate) - (1 - rate) * np.log(1 - rate) - 0.05


def test_the_coefficients_say_what_was_planted(valued):
    odds = valued.passes.coefficients().set_index(["model", "feature"]).odds_ratio
    assert odds["risk", "log_defender_to_line"] < 0.85 and odds["reward", "target_x"] > 1.2


def test_the_stored_risk_is_the_held_out_one(valued):
    best = "select min(value) from model_scores where model = 'risk' and measure = 'log_loss'"
    loss = "select -avg(ln(case when is_completed then 1 - risk else risk end)) from passes"
    assert valued.value(loss) == pytest.approx(valued.value(best))


def test_the_sharp_passer_is_first_and_the_blunt_one_last(valued):
    order = valued.passes.top("passing_plus_minus", limit=22).player.tolist()
    assert (order[0], order[-1]) == (f"Player {SHARP}", f"Player {BLUNT}")


def test_the_measures_are_the_papers(valued):
    passes = valued.sql("select * from passes")
    made, got = passes[passes.passer_id == str(SHARP)], passes[passes.receiver_id == str(SHARP)]
    his = valued.sql(
        "select * from pass_ratings where provider_player_id = %(id)s", id=str(SHARP)
    ).iloc[0]
    assert his.minutes == pytest.approx(4 * 40, abs=2)
    per90, chance = 90 / his.minutes, 1 - made.risk
    assert his.passing_plus_minus == pytest.approx(
        per90 * np.where(made.is_completed, 1 - chance, -chance).sum()
    )
    assert his.passes_received_added == pytest.approx(per90 * got.risk.sum())
    assert his.total_passes_added == pytest.approx(
        his.passing_plus_minus + his.passes_received_added
    )
    assert his.difficult_pass_completion == pytest.approx(
        made.is_completed[made.risk >= passes.risk.quantile(0.75)].mean()
    )
    dangerous = passes.reward[passes.is_completed].quantile(0.75)
    assert his.dangerous_made == pytest.approx(
        per90 * (made.reward[made.is_completed] >= dangerous).sum()
    )
    assert his.dangerous_received == pytest.approx(per90 * (got.reward >= dangerous).sum())


def test_a_pass_is_one_of_its_frames_options(valued):
    gap, options = valued.rows("""
        select max(abs(f.risk - p.risk)) filter (where provider_player_id = target_id),
            count(f.risk) / count(distinct seq)
        from passes as p join pass_frames as f using (game_id, seq)
        where game_id = 1
    """)[0]
    assert gap < 1e-6 and options == 10


def test_planted_formations_are_recovered_though_players_swap(valued):
    roles = valued.sql("select * from pass_formations join pass_games using (game_id)")
    clusters = set()
    for (match, team, _), found in roles.groupby(["provider_match_id", "team", "has_ball"]):
        planted = PAIRS[int(match[-1])][team == "Guests"]
        assert found["shape"].iloc[0] == planted
        assert (
            earth_movers_distance((found.x + 1j * found.y).to_numpy(), tracking.roles(planted)) < 1
        )
        clusters.add((planted, found.cluster.iloc[0]))
    assert len(clusters) == len({cluster for _, cluster in clusters}) == 4


def test_blocks_are_ordered_by_how_far_out_the_defence_stands(valued):
    assert valued.column("""
        select block from passes join pass_frames as f using (game_id, seq)
        where not is_attacker group by block order by avg(f.x)
    """) == ["high", "medium", "low"]


def test_the_page(db, tables, simulated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", db.url)
    match = tracking.simulate(9, 2)
    files = [*tracking.write_tracking(match, tmp_path), *tracking.write_opta(match, tmp_path)]
    names = dict(zip(["meta.json", "raw.jsonl", "f7.xml", "f24.xml"], map(str, files), strict=True))
    run_examples(db, "docs/passes.md", names | {"frames/": str(tables), "GAME_ID": "1"})
    assert (
        (tmp_path / "pass.png").stat().st_size > 20_000 < (tmp_path / "shapes.png").stat().st_size
    )
