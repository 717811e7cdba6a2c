import numpy as np
import pandas as pd
import pytest

from touchline.analytics import team_impact
from touchline.core.errors import TouchlineError

pytestmark = pytest.mark.slow


def careers(slope, clubs, seed):
    """Two seasons of 20 matches. A club adds 1 to its regulars, and `slope` to its one mover."""
    random = np.random.default_rng(seed)
    lift, skill = random.normal(0, 0.3, clubs), random.normal(0, 0.2, clubs)
    index = pd.MultiIndex.from_product([[2020, 2021], range(20), range(clubs), range(10)])
    rows = index.to_frame(index=False, name=["season_year", "week", "team_id", "shirt"])
    is_mover = rows.shirt == 0
    origin = (rows.team_id + is_mover * (rows.season_year - 2020)) % clubs
    level = np.where(is_mover, skill[origin] + slope * lift[rows.team_id], lift[rows.team_id])
    return rows.assign(
        player_id=10 * origin + rows.shirt,
        match_id=rows.index // 10,
        kickoff_at=100 * rows.season_year + rows.week,
        season=rows.season_year.astype(str),
        competition="First",
        position="CM",
        minutes=90.0,
        value=level + random.normal(0, 0.3, len(rows)),
    )


def test_many_movers_overrule_the_thesis_and_none_leave_it_be():
    played = careers(slope=0.3, clubs=200, seed=1)
    found = team_impact.estimate(played)
    assert found.movers == 200 and found.slope == pytest.approx(0.3, abs=0.04)
    assert found.chance["CM"] == pytest.approx(0.3**2, rel=0.03)
    unmoved = team_impact.estimate(played[played.season_year == 2020])
    assert (unmoved.movers, unmoved.slope, unmoved.slope_error) == pytest.approx((0, 0.774, 0.118))
    few = team_impact.estimate(careers(slope=0.3, clubs=12, seed=1))
    assert 0.35 < few.slope < 0.774 and found.slope_error < few.slope_error < 0.118


def test_intervals_hold_for_movers_that_they_have_not_seen():
    impact = team_impact.estimate(careers(slope=0.6, clubs=60, seed=2))
    later = team_impact.moves(careers(slope=0.6, clubs=300, seed=3))
    misses = (later.delta_p - impact.slope * later.delta_t).abs() / impact.variance(later) ** 0.5
    assert (misses < 1.2816).mean() == pytest.approx(0.8, abs=0.06)


def test_a_move_between_leagues_teaches_nothing():
    played = careers(slope=0.3, clubs=20, seed=4)
    assert team_impact.estimate(played.assign(competition=played.team_id % 2)).movers == 0


def test_the_team_effect_planted_in_the_simulator_is_recovered(scouted, two_seasons):
    coaching = {club.name: club.coaching for club in two_seasons[1].clubs}
    total, *by_type = scouted.team_impact().itertuples()
    movers = scouted.sql("select * from team_impact_movers where metric = 'rating'")
    planted = movers.to_team.map(coaching) - movers.from_team.map(coaching)
    assert total.movers == len(movers) > 20
    assert planted.corr(movers.delta_t) > 0.8 and planted.corr(movers.delta_p) > 0.5
    # Coaching lifts a newcomer as much as it does his teammates.
    assert total.p_value < 0.01 and abs(total.fitted_slope - 1) < 2.5 * total.fitted_error
    assert total.stayers > 40 and total.s_correlation > 0.5
    assert {"pass", "shot", "tackle"} <= {row.type for row in by_type}


def test_a_transfer_follows_the_new_clubs_strength(scouted, two_seasons):
    worst, *_, best = (club.name for club in two_seasons[1].clubs)
    now = scouted.top(season="2026", overall=True, limit=100).query("team not in (@worst, @best)")
    player = now.iloc[0]
    up, down = (scouted.transfer(player.player, club.upper()).iloc[0] for club in (best, worst))
    assert up.per90 == down.per90 == pytest.approx(player.per90)
    assert down.low < down.predicted < down.high and down.predicted < up.predicted
    assert up.predicted == pytest.approx(up.per90 + up.slope * up.delta_t)
    assert not up.between_leagues and up.movers > 20
    surer = scouted.transfer(player.player, best, level=0.95).iloc[0]
    assert surer.low < up.low < up.high < surer.high
    stored = "select to_team, level from transfer_predictions where player = %(name)s"
    assert dict(scouted.rows(stored, name=player.player)) == {best: 0.8, worst: 0.8}
    assert f"{up.movers} movers" in scouted.cli("transfer", player.player, "--to", best).stderr
    with pytest.raises(TouchlineError, match="already"):
        scouted.transfer(player.player, player.team)
