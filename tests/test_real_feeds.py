"""Providers' own files. Only aggregate figures and public results stand here."""

from pathlib import Path

import pytest

from support.feeds import damage
from support.feeds.opta import read
from support.held_out import both_halves
from support.oracle import count_by_hand, largest_error, stored_counts
from support.real_data import DATA, unpacked
from tests.marks import needs_real_data
from touchline.etl.match.building import build_match
from touchline.etl.match.columns import EventColumns
from touchline.etl.providers import PROVIDERS

pytestmark = [
    pytest.mark.slow,
    needs_real_data,
]
SCORES_DIFFER = """
    select provider_match_id from matches
    where not has_official_score or (home_goals, away_goals) <> (home_event_goals, away_event_goals)
"""


@pytest.fixture(scope="module")
def ligue_1(new_database):
    with new_database() as db:
        db.cli("run", DATA / "opta" / "ligue1-2016.tar.xz")
        yield db


def test_ligue_1_loads_whole(ligue_1):
    assert ligue_1.rows(
        "select count(*), sum(home_goals + away_goals), sum(home_goals) from matches"
    ) == [(190, 482, 290)]
    assert ligue_1.value("select count(*) from events") == 335_429
    assert ligue_1.value("select count(*) from findings") == 0
    assert ligue_1.rows(
        "select count(distinct type), count(*) - count(source_event_id) from involvements"
    ) == [(20, 0)]
    top = ligue_1.top()
    assert len(top) == 50 and not top.player.str.startswith("opta player").any()


def test_ligue_1_values_have_the_expected_sizes(ligue_1):
    carries = ligue_1.value("select count(*) / 190.0 from involvements where type = 'ball_carry'")
    near_goal = ligue_1.rows("""
        select type, sum(occurrences * case team when 'home' then value else -value end)
            / sum(occurrences)
        from states
        where model = 'chain' and zone in (19, 20) and type in ('shot', 'ball_received', 'pass')
        group by type
    """)
    # The expected sizes were worked out without involvements for being dribbled past.
    starters = ligue_1.column("""
        with beaten as (
            select match_id, v.player_id, sum(value) as value
            from involvement_values as v join involvements as i using (match_id, seq)
            where metric = 'i21' and i.type = 'tackle' and not is_successful
            group by 1, 2
        )
        select avg(r.value - coalesce(beaten.value, 0))
        from player_match_ratings as r
        join appearances as a using (match_id, player_id)
        left join beaten using (match_id, player_id)
        where metric = 'i21' and a.is_starter group by is_home order by is_home desc
    """)
    assert carries == pytest.approx(130, rel=0.1)
    assert dict(near_goal) == pytest.approx(
        {"shot": 0.20, "ball_received": 0.10, "pass": 0.045}, rel=0.1
    )
    assert starters == pytest.approx([1.6, -0.4], rel=0.15)


def test_ligue_1_counts_and_values_match_an_independent_reckoning(ligue_1):
    for fit_id, settings in ligue_1.rows("select fit_id, settings from fits where model <> 'xg'"):
        assert stored_counts(ligue_1, fit_id) == count_by_hand(ligue_1, settings)
        assert largest_error(ligue_1, fit_id) < 1e-8


def test_ligue_1s_rating_is_steady_and_its_intervals_hold(ligue_1):
    """Last of its fixture's tests, since it removes half of the matches."""
    scores = ligue_1.validate("rating", min_starts=5)["scores"].set_index("measure")
    assert scores.value["net_reliability"] > 0.55
    assert 0.75 < both_halves(ligue_1).query("metric == 'rating'").is_held.mean() < 0.85


def test_each_kind_of_damage_is_caught_or_mended_in_twenty_real_matches():
    for file in sorted(unpacked("opta/ligue1-2016.tar.xz").rglob("f24*"))[:20]:
        [match] = read(file.read_bytes())

        def build(spoil, match=match):
            return build_match(
                PROVIDERS["opta"].interpret,
                EventColumns(spoil("opta", match.events)),
                match.header,
                None,
            )

        sound = build(lambda provider, events: events)
        assert sound.damage is None
        assert [kind for kind, spoil in damage.HELD.items() if not build(spoil).damage] == []
        assert all(damage.is_same_play(build(spoil), sound) for spoil in damage.MENDED.values())


def test_samples_of_ten_years(db):
    db.cli("run", unpacked("opta/samples.tar.xz"))
    scores = {
        id: (home, away)
        for id, home, away in db.rows(
            "select provider_match_id, home_event_goals, away_event_goals from matches"
        )
    }
    assert len(scores) == 10
    assert [scores[id] for id in ("731767", "731820", "731815")] == [(3, 1), (2, 1), (1, 1)]
    assert db.value("select count(*) from findings") == 0
    assert db.value("select count(*) from matches where has_official_score") == 5
    assert (
        db.value("select count(*) from appearances where player = 'Lionel Messi'") == 1
    )  # by the F9


@pytest.fixture(scope="module")
def wyscout(new_database):
    with new_database() as db:
        # Half of its second half is turned round. The published figures are for every match.
        assert [held.match for held in db.ingest(DATA / "wyscout").held] == ["wyscout:2500923"]
        db.accept("wyscout:2500923")
        yield db


def test_wyscout_beside_the_bookmakers_and_whoscored(wyscout):
    assert wyscout.import_odds(DATA / "odds.tar.xz").matched == 1140
    assert (
        wyscout.value("select count(distinct match_id) from odds where bookmaker = 'B365'") == 1140
    )
    whoscored = DATA / "benchmarks" / "whoscored-epl-2017.csv"
    assert wyscout.import_ratings(whoscored, season="2017/18").matched >= 285
    scores = wyscout.validate("rating")["scores"].set_index(["measure", "metric"]).sort_index()
    brier = scores.loc["brier"]
    assert set(brier.sample_size) == {870}
    assert brier.value["base rates"] == pytest.approx(0.2139, abs=0.0005)
    assert brier.value["B365"] == pytest.approx(0.1887, abs=0.0001)
    assert brier.value["B365"] < brier.value["predict"] < brier.value["rating"] < 0.194
    assert scores.loc["agreement"].value["rating"] > 0.62
    assert scores.loc["net_reliability"].value["rating"] > 0.7


def test_wyscout_with_fifas_prices(wyscout):
    wyscout.import_prices(DATA / "benchmarks" / "fifa-2018.csv.xz", season="2017/18")
    assert len(wyscout.bargains()) > 930  # of 964 regulars
    cheap = wyscout.similar("Mohamed Salah", max_value=2e7, max_age=25)
    assert len(cheap) == 10 and set(cheap.position) <= {"W", "ST", "CM"}
    # A national team is nobody's new club.
    assert wyscout.team_impact().movers[0] == 16
    assert wyscout.transfer("thauvin", "arsenal").between_leagues[0]


def test_all_of_wyscout(wyscout):
    db = wyscout
    assert (
        db.rows("select count(distinct match_id) from player_match_ratings group by metric")
        == [(1255,)] * 7
    )
    assert db.column(SCORES_DIFFER) == ["2499781"]
    assert db.column("select provider_match_id from findings where check_name = 'score'") == [
        "2499781"
    ]
    assert (
        db.value("select count(*) from findings where check_name in ('starters', 'unknown_id')")
        == 0
    )
    assert db.value(r"select count(*) from players where name like '%\\u%'") == 0
    assert "L. Messi" in set(db.top(competition="la liga", overall=True, limit=3).player)


def test_two_wsl_seasons_and_statsbomb(db):
    db.cli("run", *(DATA / "opta").glob("wsl-*"), DATA / "statsbomb")
    assert db.rows("select pool, season, count(*) from matches group by 1, 2 order by 1, 2") == [
        ("statsbomb", "2015/2016", 40),
        ("statsperform_women", "2024/2025", 132),
        ("statsperform_women", "2025/2026", 112),
    ]
    assert db.column(SCORES_DIFFER) == []
    assert db.rows("select severity, check_name, count(*) from findings group by 1, 2") == [
        ("warning", "repeated_event", 50)  # in 44 of these, only a missed tackle is entered twice
    ]
    # The women's "Everton FC" and "Leicester City FC" are not the men's.
    assert db.value("select count(*) - count(distinct (kind, id)) from provider_ids") == 0

    scores = db.validate("i21", pool="statsperform")["scores"].set_index("measure")
    assert scores.value["inter_season"] > 0.75
    impact = db.team_impact(metric="i21", pool="statsperform").iloc[0]
    assert impact.movers > 10 and impact.correlation > 0.5 and impact.s_correlation > 0.7


def test_every_other_format_loads_or_is_told_what_it_is(db):
    folder = unpacked("formats.tar.xz")
    report = db.ingest(folder, competition="Any", season="2020/21")
    db.import_kloppy("sportec", *sorted(folder.glob("sportec/*")), competition="Any", season="2022")
    assert {Path(r.path).name.partition("_")[0] for r in report.loading.rejections} == {
        "matches",
        "sportec",
        "statsbombpy",
    }
    assert sum(waiting.matches for waiting in report.waiting) == 3
    assert db.rows("""
        select home_team, home_event_goals, away_event_goals, count(*)
        from matches join shots using (match_id)
        where not is_held
        group by match_id, 1, 2, 3 order by 1
    """) == [
        ("Arsenal", 4, 3, 33), ("Crystal Palace", 0, 2, 20), ("Empoli", 1, 3, 26),
        ("Fortuna Düsseldorf", 0, 1, 26), ("Juventus", 3, 0, 32), ("Liverpool", 4, 2, 29),
        ("SD Aucas", 1, 1, 22), ("West Ham", 0, 6, 30),
    ]  # fmt: skip
    errors = "select is_held from findings join matches using (match_id) where severity = 'error'"
    assert all(db.column(errors))
    assert db.value("select count(*) from matches where is_held") == 3
