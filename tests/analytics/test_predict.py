import json

import numpy as np
import pytest
from scipy import sparse

from support.feeds.outside import write_odds
from touchline.core.errors import TouchlineError
from touchline.models.plus_minus import plus_minus
from touchline.models.team_strength import Results, elo_leads, kalman_leads

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("leads", [elo_leads, kalman_leads])
def test_strength_is_found_from_earlier_days_only(leads):
    random = np.random.default_rng(1)
    strength = random.normal(0, 0.6, 20)
    home, away = np.concatenate([random.permutation(20).reshape(10, 2) for _ in range(120)]).T
    day, truth = np.repeat(np.arange(120), 10), strength[home] - strength[away]
    margin = np.round(truth + random.normal(0.35, 1.6, len(day)))
    found = leads(Results(day, home, away, margin))
    assert np.corrcoef(found[-300:], truth[-300:])[0, 1] > 0.85
    changed = leads(Results(day, home, away, np.where(day >= 60, -margin, margin)))
    assert (changed == found)[day <= 60].all() and (changed != found)[day == 61].any()


def test_plus_minus_finds_who_makes_the_difference():
    random = np.random.default_rng(2)
    shares, effect = random.choice([-1.0, 0, 0, 1], (2000, 40)), random.normal(0, 0.2, 40)
    found = plus_minus(sparse.csr_array(shares), shares @ effect + random.normal(0.3, 1.5, 2000))
    assert np.corrcoef(found, effect)[0, 1] > 0.9


def test_the_better_coached_side_is_favoured(scouted, two_seasons):
    worst, *_, best = (club.name for club in two_seasons[1].clubs)
    [strong] = json.loads(scouted.cli("predict", best, worst, "--format=json").stdout)
    weak = scouted.predict(worst, best).iloc[0]
    assert strong["home_win"] + strong["draw"] + strong["away_win"] == pytest.approx(1)
    assert strong["home_win"] > 0.5 > weak.home_win and weak.rating_lead < 0 < strong["rating_lead"]
    stored = "select home_win from match_predictions where home_team = %(team)s"
    assert scouted.value(stored, team=worst) == weak.home_win


def test_line_ups_move_the_chances(scouted, two_seasons):
    home, away = (club.name for club in two_seasons[1].clubs[3:5])
    ranked = list(scouted.top(season="2026", overall=True, limit=200).player.unique())
    stars, reserves = (
        scouted.predict(home, away, home_line_up=names).home_win[0]
        for names in (ranked[:10], ranked[-10:])
    )
    assert reserves < scouted.predict(home, away).home_win[0] < stars
    both = [f"--home-line-up={', '.join(ranked[:10])}", f"--away-line-up={','.join(ranked[10:21])}"]
    assert json.loads(scouted.cli("predict", home, away, *both, "--format=json").stdout)[0][
        "has_line_ups"
    ]
    with pytest.raises(TouchlineError, match="10 or 11 different players"):
        scouted.predict(home, away, away_line_up=ranked[:9] + ranked[:1])


def test_imported_results_count_and_their_odds_do_not(db, two_seasons, tmp_path):
    folder, truth = two_seasons
    worst, *_, best = (club.name for club in truth.clubs)
    db.run(*folder.glob("*-2026-*"))
    alone = db.predict(best, worst)
    file = write_odds(tmp_path / "odds.csv", truth)
    assert db.import_odds(file).matched == 56
    warmed = db.predict(best, worst)
    assert warmed.strength_lead[0] > alone.strength_lead[0] > 0
    file.write_text(file.read_text().replace("B365H,B365D,B365A", "B365A,B365D,B365H"))
    db.import_odds(file)
    assert db.predict(best, worst).equals(warmed)


def test_too_few_matches(rated, league):
    assert (
        "too few" in rated.cli("predict", *(c.name for c in league[1].clubs[:2]), status=1).stderr
    )
