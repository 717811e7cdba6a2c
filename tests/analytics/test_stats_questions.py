"""search, compare, match, team, and a player's statistics."""

import json

import pytest
from typer.testing import CliRunner

import touchline
from support.feeds.opta import f24
from support.feeds.outside import write_players
from touchline.cli.main import app
from touchline.core.errors import TouchlineError

LATEST = "season = '2026/2027'"


def test_search_lists_the_latest_seasons_regulars_who_pass_every_filter(scouted):
    found = scouted.search(
        "w,DM", max_age=30, at_least={"shots": 3, "passes_percentile": 20}, sort="xa_per90"
    )
    expected = scouted.column(f"""
        select player_id from player_season_stats as stats
        join players using (player_id)
        join player_season_percentiles using (competition, season, player_id, team_id)
        where {LATEST} and stats.detailed_position in ('LW', 'RW', 'DM') and shots >= 3
            and stat = 'passes' and percentile >= 20
            and birth_date > (select max(kickoff_at) from matches) - interval '31 years'
        order by xa / stats.minutes desc
    """)
    assert list(found.player_id) == expected and len(expected) > 3
    assert len(scouted.search(min_minutes=0)) > len(scouted.search())
    assert set(scouted.search(season="2025/26").season) == {"2025/2026"}


def test_search_puts_the_best_first_whichever_way_that_is(scouted):
    assert scouted.search(sort="fouls").fouls.is_monotonic_increasing
    assert scouted.search("W", sort="Fouls_percentile").fouls_percentile.is_monotonic_decreasing
    assert scouted.search("CD").rating.is_monotonic_decreasing
    assert set(scouted.search("GK", sort="saves").position) == {"GK"}
    assert set(scouted.search(foot="Left").foot) <= {"left", "both"}


def test_search_by_price(db, league, tmp_path):
    db.run(league[0])
    with pytest.raises(TouchlineError, match="no player's market value is known"):
        db.search(max_value="1m")
    value = {"value": lambda player: 100_000 * player.shirt_number}
    db.import_prices(write_players(tmp_path / "prices.csv", league[1], **value))
    assert db.search(max_value="0.5m").market_value.max() == 500_000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"sort": "gaols"}, "the nearest are goals"),
        ({"show": "xg; drop table x"}, "no statistic is called"),
        ({"at_least": {"goals": "many"}}, "--at-least: 'many' is not a number"),
        ({"at_least": {"goals_prevented": 0}}, "the feed does not say"),
        ({"position": "sweeper"}, "--position: cannot be"),
        ({"foot": "third"}, "--foot"),
    ],
)
def test_search_says_what_it_cannot_do(rated, options, message):
    with pytest.raises(TouchlineError, match=message):
        rated.search(**options)


def test_compare_has_each_players_figures_as_the_views_have_them(scouted):
    one, other = scouted.search("W").player_id[:2]
    rows = scouted.compare(one, other, stats="xa,defending").set_index(["player_id", "stat"])
    assert list(rows.loc[one].index[:3]) == ["rating", "xa", "tackles"]
    assert [tuple(rows.loc[(other, "xa"), ["total", "per90", "percentile"]])] == scouted.rows(f"""
        select total, per90, percentile from player_season_percentiles
        where {LATEST} and player_id = {other} and stat = 'xa'
    """)
    keeper = scouted.search("GK").player_id[0]
    assert {"saves", "goals"} <= set(scouted.compare(one, keeper).stat)
    with pytest.raises(TouchlineError, match="two or more"):
        scouted.compare(one, one)


def test_a_match_is_found_by_its_id_or_its_teams(scouted):
    matches = scouted.sql("select * from matches order by kickoff_at")
    first, last = matches.iloc[0], matches.iloc[-1]

    def found(*names, **options):
        return scouted.match(*names, **options)["score"].match_id[0]

    assert found(first.match_id) == found(f"opta:{first.provider_match_id}") == first.match_id
    assert found(first.home_team, first.away_team, season="2025") == first.match_id
    assert found(f"{last.home_team} vs {last.away_team}") == found(last.away_team) == last.match_id
    with pytest.raises(TouchlineError, match="no stored match has the id 99999"):
        scouted.match(99999)


def test_every_reviews_moments_end_on_its_score(rated):
    for match_id in rated.column("select match_id from matches where home_goals + away_goals > 0"):
        review = rated.match(match_id)
        goals = ["home_goals", "away_goals"]
        assert list(review["moments"][goals].iloc[-1]) == list(review["score"][goals].iloc[0])
        assert review["players"].rating.dropna().is_monotonic_decreasing


def test_a_teams_review(scouted):
    leader = scouted.value(f"select team from team_season_stats where {LATEST} and place = 1")
    review = scouted.team(leader)
    assert review["season"].iloc[0].equals(review["table"].iloc[0])
    assert "".join(review["form"].result[::-1]) == review["season"].form[0]
    assert review["squad"].starts.sum() == 11 * 14 and review["squad"].position[0] == "GK"
    style = review["style"].set_index("stat")
    assert style.league_mean["npxg"] == pytest.approx(style.league_mean["npxg_against"])
    assert style["rank"].between(1, 8).all()


def test_a_players_tables_keep_to_a_season(scouted):
    player = scouted.search("W").player_id[0]
    for by in ("season", "type", "stats", "percentiles"):
        assert set(scouted.player(player, by=by, season="2026").season) == {"2026/2027"}
    by_match = scouted.player(player, by="match", season="2026")
    assert by_match.goals.sum() == scouted.player(player, by="stats", season="2026").goals[0]


def test_a_held_match_is_reviewed_with_a_warning(db, league, tmp_path, caplog):
    (tmp_path / "f24.xml").write_bytes(f24(id=77777))
    db.run(league[0], tmp_path)
    review = db.match("77777")
    assert review["players"].empty and "held back" in caplog.text


def test_the_commands_print_for_people_and_programs_under_the_read_only_login(rated, monkeypatch):
    url = rated.database.url(read_only=True)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", url)
    with touchline.connect(url) as reader:
        best = reader.search(limit=2)

    def printed(*words):
        return CliRunner().invoke(app, words, catch_exceptions=False).stdout

    assert all(name in printed("compare", *best.player).splitlines()[1] for name in best.player)
    assert printed("player", best.player[0]).startswith("Statistics")
    assert "Key moments" in printed("match", best.team[0])
    assert best.player[0] in printed("team", best.team[0], "--format=csv")
    assert list(json.loads(printed("match", "1", "--format=json"))) == list(rated.match(1))
