"""Statistics as the views give them: for a match written by hand, and for a simulated league."""

import pandas as pd
import pytest

from support.feeds import wyscout
from support.feeds.opta import event, f24
from touchline.models.stats.players import GOALKEEPING, PLAYER_STATS

TOP_CORNER, STRAIGHT_AT_HIM = {102: 54.3, 103: 33}, {102: 50, 103: 15}
MATCH = [
    # 104 finds 107, whose through ball 109 scores from.
    event(104, 1, 45, 50, to=(62, 50)),
    event(107, 1, 62, 50, to=(88, 50), q=[4]),
    event(109, 16, 88, 50, q={55: 2, 214: None, **TOP_CORNER}),
    # 209 is tackled, 208's pass is cut out, and 207's is blocked.
    event(209, 3, 60, 50, ok=0, at="10:00"),
    event(105, 7, 40, 50),
    event(208, 1, 50, 50, to=(60, 50), ok=0, at="11:00"),
    event(104, 8, 40, 50),
    event(207, 1, 50, 50, to=(52, 50), ok=0, at="12:00"),
    event(104, 74, 48, 50),
    # 106 gives away a penalty, which 101 saves.
    event(210, 4, 90, 50, at="20:00"),
    event(106, 4, 10, 50, ok=0, at="20:00"),
    event(106, 17, q=[31, 13]),
    event(209, 15, 88.5, 50, q={9: None, **STRAIGHT_AT_HIM}, at="21:00"),
    event(101, 10, 1, 50, at="21:00"),
    # 112 takes over in goal, and lets in a header from a corner, and then an own goal.
    event(101, 18, at="60:00", period=2),
    event(112, 19, q={145: 1}, at="60:00"),
    event(207, 1, 99.5, 0.5, to=(93, 50), q=[6], at="70:00"),
    event(205, 16, 93, 50, q={15: None, 55: 17, 25: None, **STRAIGHT_AT_HIM}),
    event(105, 16, 3, 50, q=[28], at="80:00"),
    event(203, 17, q=[33], at="85:00"),
]
BY_HAND = {
    104: {"passes": 1, "progressive_passes": 1, "interceptions": 1, "passes_blocked": 1},
    107: {"assists": 1, "key_passes": 1, "through_balls": 1, "big_chances_created": 1}
    | {"passes_into_box": 1, "passes_into_final_third": 1, "progressive_passes_received": 1},
    109: {"goals": 1, "shots": 1, "shots_on_target": 1, "touches_in_box": 1, "saves": None},
    105: {"tackles": 1, "tackles_won": 1, "own_goals": 1, "goals": 0},
    106: {"fouls": 1, "penalties_conceded": 1, "yellow_cards": 1, "red_cards": 0},
    101: {"saves": 1, "penalties_saved": 1, "goals_conceded": 0, "save_rate": 1},
    112: {"saves": 0, "goals_conceded": 2, "shots_on_target_against": 1},
    201: {"goals_conceded": 1, "saves": 0},
    203: {"red_cards": 1},
    207: {"corners": 1, "assists": 1, "crosses": 1, "pass_completion": 0.5, "passes_into_box": 0},
    209: {"take_ons": 1, "take_ons_won": 0, "penalties_taken": 1, "shots": 0, "npxg": 0},
    210: {"penalties_won": 1, "fouls_drawn": 1, "pass_completion": None},
}


@pytest.fixture(scope="module")
def played(new_database, tmp_path_factory):
    file = tmp_path_factory.mktemp("match") / "f24.xml"
    file.write_bytes(f24(*MATCH))
    with new_database() as db:
        db.run_and_accept(file)
        yield db


def by_number(db, view):
    rows = db.sql(f"select * from {view}")
    rows.index = rows.player.str.extract(r"(\d+)$")[0].astype(int)
    return rows.astype(object).where(rows.notna(), None)


@pytest.mark.parametrize("view", ["player_match_stats", "player_season_stats"])
def test_counts_by_hand(played, view):
    rows = by_number(played, view)
    assert {n: rows.loc[n, list(stats)].to_dict() for n, stats in BY_HAND.items()} == BY_HAND


def test_expected_goals_go_to_the_shooter_the_passer_and_the_keeper_who_was_on(played):
    rows = by_number(played, "player_match_stats")
    goal, penalty, header = played.sql("select * from shots order by seq").itertuples()
    assert 0.2 < goal.xg < goal.post_shot_xg and header.post_shot_xg < goal.post_shot_xg
    assert rows.xg[109] == rows.xa[107] == rows.on_pitch_xg[101] == goal.xg
    assert rows.set_piece_xg[205] == rows.set_piece_xa[207] == header.xg
    assert rows.xg[209] == penalty.xg == pytest.approx(0.77, abs=0.02)
    assert rows.goals_prevented[101] == penalty.post_shot_xg
    assert rows.goals_prevented[112] == pytest.approx(header.post_shot_xg - 1)  # not the own goal


def test_the_sides_by_hand(played):
    home, away = played.sql("select * from team_match_stats order by not is_home").itertuples()
    assert (home.result, home.goals, home.goals_against, away.points) == ("L", 1, 2, 3)
    assert (home.possession_share, away.set_piece_goals) == (2 / 5, 1)
    assert home.ppda == 2 / 3  # their two passes in midfield, and three challenges at x of 40 to 48
    assert home.xg == away.xg_against


def test_the_review_tells_the_story(played):
    moments = played.match("Hosts v Guests")["moments"]
    assert list(moments[["moment", "home_goals", "away_goals"]].itertuples(False, None)) == [
        ("goal", 1, 0),
        ("penalty missed", 1, 0),
        ("goal", 1, 1),
        ("own goal", 1, 2),
        ("red card", 1, 2),
    ]
    assert moments.set_up_by[0].endswith("107")


def test_what_a_feed_cannot_give_is_null_and_so_is_a_season_with_such_a_match(db, tmp_path):
    (tmp_path / "events.json").write_bytes(wyscout.events_file(wyscout.event(104, 85)))
    (tmp_path / "matches.json").write_bytes(wyscout.matches_file())
    (tmp_path / "new.xml").write_bytes(f24(*MATCH))
    old = f24(event(104, 8), id=2, game_date="2020-02-01T15:00:00")
    (tmp_path / "old.xml").write_bytes(old)
    db.run_and_accept(tmp_path)
    known = """
        select provider, count(passes_blocked) > 0, count(progressive_carries) > 0
        from player_match_stats join matches using (match_id)
        group by provider, match_id order by provider, min(matches.kickoff_at)
    """
    assert db.rows(known) == [
        ("opta", True, True),
        ("opta", False, True),
        ("wyscout", False, False),
    ]
    season = "select interceptions, passes_blocked from player_season_stats where player = %(who)s"
    assert db.rows(season, who="opta player 104") == [(2, None)]


def test_players_add_up_to_their_teams_and_matches_to_seasons(rated):
    counted = "goals, shots, xg, passes, corners"
    sums = ", ".join(f"sum({name}) as {name}" for name in counted.split(", "))
    by_view = [
        rated.sql(f"select team, {sums} from {view} group by 1 order by 1").set_index("team")
        for view in ("team_match_stats", "team_season_stats", "player_match_stats")
    ]
    own_goals = rated.value("select sum(own_goals) from player_season_stats")
    assert by_view[0].goals.sum() == by_view[2].goals.sum() + own_goals > 0
    for other in by_view[1:]:
        pd.testing.assert_frame_equal(by_view[0].iloc[:, 1:], other.iloc[:, 1:], check_dtype=False)


def test_the_table_follows_the_scores(rated, league):
    points = dict.fromkeys([club.name for club in league[1].clubs], 0)
    for match, (home, away) in league[1].scores.items():
        points[match.home.name] += 3 * (home > away) + (home == away)
        points[match.away.name] += 3 * (away > home) + (home == away)
    table = rated.sql("select * from team_season_stats order by place")
    assert dict(zip(table.team, table.points, strict=True)) == points
    assert table.points.is_monotonic_decreasing and set(table.form.str.len()) == {5}


def test_a_percentile_is_the_share_of_regular_peers_beaten(scouted):
    rows = scouted.sql("select * from player_season_percentiles join stats using (stat)")
    goodness = rows.per90.where(~rows.is_lower_better, -rows.per90).round(9)
    peers = goodness.groupby([rows.season, rows.peer_group, rows.stat])
    expected = 100 * (peers.rank() - 0.5) / peers.transform("size")
    assert list(rows.percentile) == pytest.approx(list(expected))
    assert rows.minutes.min() >= 14 * 90 * 2 / 3
    holders = rows[rows.detailed_position == "DM"]  # too few of them play regularly here
    assert set(holders.peer_group) == {"CM"}


def test_every_statistic_is_a_column_and_only_keepers_have_a_keepers(rated):
    assert rated.column("select stat from stats order by place") == list(PLAYER_STATS)
    rows = rated.sql("select * from player_season_per90")
    assert list(rows.columns[-len(PLAYER_STATS) :]) == list(PLAYER_STATS)
    assert rows[[stat.name for stat in GOALKEEPING]][rows.position != "GK"].isna().all(axis=None)
    assert rows.saves[rows.position == "GK"].sum() > 0


def test_a_removed_match_leaves_every_statistic(db, feeds):
    db.run(feeds)
    db.remove(str(db.value("select min(provider_match_id) from matches")))
    for view in ("player_match_stats", "team_match_stats"):
        assert db.value(f"select count(distinct match_id) from {view}") == 11
    assert db.value("select sum(played) from team_season_stats") == 22
    assert db.value("select sum(starts) from player_season_stats") == 11 * 22
