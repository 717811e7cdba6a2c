import json
import shutil

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.feeds.outside import write_odds, write_players
from touchline.analytics import scope
from touchline.analytics.validation import forecasts, scores, steadiness
from touchline.analytics.validation.ordinal import Regression, regress
from touchline.analytics.validation.refits import refits_of
from touchline.demo.simulate import simulate
from touchline.models.markov.settings import MODELS

pytestmark = pytest.mark.slow


def test_table_6_3s_frequencies_score_0_213():
    outcomes = np.repeat([0, 1, 2], [213, 171, 336])
    assert scores.brier(np.bincount(outcomes) / 720, outcomes).mean() == pytest.approx(
        0.213, abs=5e-4
    )


def test_the_regression_finds_planted_coefficients():
    random = np.random.default_rng(1)
    x = random.normal(0, 0.1, 5000)
    outcomes = np.digitize(6.5 * x + random.logistic(size=5000), [-0.9, 0.02])
    found = regress(x, outcomes)
    assert found.alphas == pytest.approx([-0.9, 0.02], abs=0.07)
    assert found.beta == pytest.approx(6.5, rel=0.1)
    assert found.p_values[0] < 1e-9 and found.p_values[1] > 0.01 and found.p_values[2] < 1e-9
    assert regress(x[:10], outcomes[:10]) is regress(0 * x, outcomes) is None


@given(st.floats(-50, 50), st.floats(0.01, 5))
def test_a_lead_favours_the_home_side_and_chances_add_up(lead, step):
    regression = Regression(np.array([-0.9, 0.3]), 2.0, np.zeros(3))
    chances = regression.predict([lead, lead + step])
    assert chances.sum(axis=1) == pytest.approx(1) and (chances >= 0).all()
    assert chances[1, 2] >= chances[0, 2]


def test_bootstrap_intervals_hold_what_they_claim():
    random = np.random.default_rng(2)
    samples = random.multivariate_normal([0, 0], [[1, 0.6], [0.6, 1]], (150, 120))
    held = [s.low < 0.6 < s.high for s in (scores.correlation(*sample.T) for sample in samples)]
    assert 0.89 < np.mean(held) < 0.99


def test_net_reliability_sees_through_team_and_position():
    random = np.random.default_rng(3)
    starts = pd.DataFrame({"player_id": np.repeat(np.arange(400), 20)})
    starts = starts.assign(team_id=starts.player_id // 20, position=starts.player_id % 5)
    starts[["competition", "season", "season_year"]] = "First", "2020", 2020
    luck, skill = random.normal(0, 10**0.5, len(starts)), random.normal(size=400)[starts.player_id]
    context = starts.assign(value=starts.team_id + 3 * starts.position + luck)
    assert steadiness.reliability(context).value > 0.95
    assert abs(steadiness.net_reliability(context).value) < 0.12
    # In the mean of ten starts, luck and skill vary equally.
    skilled = context.assign(value=context.value + skill)
    assert steadiness.net_reliability(skilled).value == pytest.approx(0.5, abs=0.08)
    assert steadiness.reliability(skilled, fewest=11) is None


@pytest.mark.parametrize("model", MODELS)
def test_a_refit_on_every_match_gives_the_published_ratings(rated, model):
    published = rated.sql("select * from player_match_ratings")
    match_ids = sorted(set(published.match_id.tolist()))
    with rated.engine.connect() as connection:
        again = refits_of(connection, "opta", model, match_ids).rate(match_ids)
    published = published.pivot(index=["match_id", "player_id"], columns="metric", values="value")
    assert len(again) > 300
    np.testing.assert_allclose(again, published.loc[again.index, again.columns], atol=1e-9)


def test_changing_later_matches_moves_no_earlier_forecast(db, scouted, two_seasons, tmp_path):
    """The cut falls within a month, so neither that month's fit nor its ratings may look ahead."""
    folder = two_seasons[0]
    cut = pd.Timestamp("2026-10-20", tz="UTC")
    shutil.copytree(folder, tmp_path / "feeds")
    other = simulate(tmp_path / "other", seed=11, teams=8, seasons=2, team_effect=-1)
    for match in other.scores:
        for file in (tmp_path / "other").glob(f"*{match.id}-*") if match.kickoff_at > cut else ():
            shutil.copy(file, tmp_path / "feeds")
    db.run(tmp_path / "feeds")

    query = """
        select kickoff_at, rating_lead, home_win, draw
        from validation_forecasts join matches using (match_id)
        where protocol = 'walk-forward' and scope = 'all'
        order by metric, provider_match_id
    """
    for database in (db, scouted):
        database.validate()
    changed, original = db.sql(query), scouted.sql(query)
    is_early = original.pop("kickoff_at") < cut
    assert is_early.sum() >= 8 * 11  # five metrics, and six rivals
    moved = (changed.drop(columns="kickoff_at") - original).abs().max(axis=1)
    assert moved[is_early].max() < 1e-6 < moved[~is_early].median()


def test_ratings_show_skill_and_shuffled_ones_none(db, tmp_path):
    """Four seasons, since two give only 80 forecasts, and an interval as wide as the skill."""
    simulate(tmp_path, seed=11, teams=8, seasons=4, team_effect=2)
    db.ingest(tmp_path)
    db.fit("rating")
    with db.engine.connect() as connection:
        matches = scope.rated_matches(connection)
        starters = scope.appearances(connection, "rating", matches).query("is_starter")

    def skill(values):
        rows = starters.assign(value=values)
        sides = forecasts.line_ups(matches, rows, forecasts.mean_of_earlier_starts(rows))
        lead = sides.home - sides.away
        folds = forecasts.months(matches, first_matchday=1)
        made = [forecasts.forecast(matches, f, lead, matches.earlier_matches >= 3) for f in folds]
        rows = pd.concat(part for part, _ in filter(None, made))
        return scores.skill(rows.brier, scores.brier(rows[forecasts.BASE_RATES], rows.result))

    random = np.random.default_rng(4)
    assert skill(starters.value).low > 0
    assert np.mean([skill(random.permutation(starters.value)).value for _ in range(10)]) < 0.01


def test_both_protocols_reach_sql(scouted, two_seasons, tmp_path):
    truth = two_seasons[1]
    scouted.import_odds(write_odds(tmp_path / "odds.csv", truth))
    paper = write_players(tmp_path / "paper.csv", truth, rating=lambda player: player.skill)
    scouted.import_ratings(paper, season="2025")
    done = scouted.cli("validate", "--metric=rating", "--min-starts=4", "--format=json")
    found = {(r["metric"], r["measure"], r["against"]): r for r in json.loads(done.stdout)}
    assert {key[1:] for key in found if key[0] == "rating"} == {
        *[("brier", None), ("brier_skill", "base rates"), ("brier_skill", "B365")],
        *[("reliability", None), ("net_reliability", None), ("inter_season", "2025 and 2026")],
        *[("agreement", "paper"), ("correlation", "paper"), ("brier_gain", "plus-minus")],
    }
    assert all(row["low"] < row["value"] < row["high"] for row in found.values())
    ours, theirs = (found[name, "brier", None]["value"] for name in ("rating", "B365"))
    assert found["rating", "brier_skill", "B365"]["value"] == pytest.approx(1 - ours / theirs)

    assert "beta_p" in scouted.cli("validate", "--protocol=thesis", "--metric=i21").stdout
    folds = scouted.sql("select * from validation_folds where protocol = 'thesis'")
    assert len(folds) == 10 and set(folds.matches + folds.training_matches) == {112}
    assert (folds.beta > 0).all() and (folds.beta_p < 0.01).all() and folds.is_current.all()
    forecast = scouted.column("select match_id from validation_forecasts where protocol = 'thesis'")
    assert len(forecast) == len(set(forecast)) == 112
    scouted.cli("import", "forget", "paper")
    assert not any(scouted.column("select is_current from validation_scores where metric = 'B365'"))


def test_a_young_season_says_what_it_cannot_do(rated):
    assert "too few matches to forecast" in rated.cli("validate").stderr
