import numpy as np
import pytest

from support.feeds.opta import SPOTS_IN_A_433, build, read
from support.feeds.wyscout import event, events_file, matches_file, players_file

ACCURATE, WON, LOST = 1801, 703, 701


def play(*events, **sheet):
    return build(events_file(*events), matches_file(**sheet))


def test_the_pitch_is_turned_to_optas_and_placeholders_are_no_location():
    rows = play(
        event(102, 85, (30, 90), (40, 80)),
        event(201, 34, (0, 0), (60, 20)),
        event(107, 80, (90, 5), (100, 100)),
    ).involvements
    rows = {name: column[~rows["is_inferred"]] for name, column in rows.items()}
    assert list(zip(rows["x"], rows["y"], strict=True)) == [(30, 10), (5, 50), (90, 95)]
    assert list(rows["end_y"][:2]) == [20, 80] and np.isnan(rows["end_x"][2])


def test_tags_make_interceptions_tackles_and_blocks():
    match = play(
        event(104, 85, end=(70, 50), tags=[1401, ACCURATE]),
        event(205, 12, (30, 50), tags=[WON]),
        event(109, 11, (70, 50), tags=[503, LOST]),
        event(110, 100, (85, 50), (0, 0), [403, 2101]),
        event(206, 72, (10, 50), tags=[1401]),
        event(204, 13, (20, 50), tags=[WON]),
    )
    assert match.types == [
        "interception",
        "pass",
        "ball_received",
        "take_on",
        "tackle",
        "headed_shot",
        "shot_blocked",
        "ball_recovery",
    ]


def test_the_victim_of_a_foul_is_inferred():
    match = play(event(109, 11, (70, 40), tags=[702]), event(205, 20, (30, 60)))
    assert list(zip(match.types, match.players, strict=True)) == [
        ("fouled", 109),
        ("foul_committed", 205),
    ]
    assert list(match.involvements["is_inferred"]) == [True, False]


def test_the_beaten_keeper_does_not_score_and_an_own_goal_does():
    match = play(
        event(109, 100, (90, 50), tags=[101]),
        event(201, 90, (0, 0), tags=[101]),
        event(205, 71, (5, 50), tags=[102]),
        event(209, 35, (90, 50), tags=[101], period="P"),
    )
    assert match.event_goals == (2, 0)
    assert match.endings == ["goal", "own_goal"]


def test_a_keeper_who_throws_or_holds_had_control():
    lost = event(104, 83, end=(95, 50))
    assert play(lost, event(201, 81, (8, 50))).endings[0] == "keeper_control"
    assert play(lost, event(201, 84, (12, 50), at=15)).endings[0] == "keeper_control"
    assert play(lost, event(205, 84, (12, 50))).endings[0] == "play_on"


def test_the_edition_with_numbers_for_names():
    usual = events_file(event(104, 85), event(105, ""))
    other = usual.replace(b"subEventId", b"subEventName").replace(b"eventId", b"eventName")
    assert read(other) == read(usual)


def test_an_unknown_player_keeps_his_event():
    assert play(event(0, 36, team=1)).players == [None]


def test_minutes_come_from_the_sheet_and_cards_from_events():
    changes = [
        {"playerIn": 112, "playerOut": 109, "minute": 46},
        {"playerIn": 0, "playerOut": 110, "minute": 81},
    ]
    match = play(event(205, 20, tags=[1701], at=600, period="2H"), substitutions=changes)
    assert [match.minutes_of[id] for id in (101, 109, 112, 110, 205)] == [90, 45, 45, 80, 55]
    assert [(card["provider_player_id"], card["is_dismissal"]) for card in match.cards] == [
        ("205", True)
    ]
    assert "minutes" in match.checks  # nobody is known to have replaced 110


def test_a_played_match_whose_events_stop_short_is_damaged():
    match = build(events_file().replace(b"2700", b"1500"), matches_file())
    assert match.is_finished and "the match ends after 50 minutes" in match.damage
    assert not build(events_file(), matches_file().replace(b"Played", b"Fixture")).is_finished


def test_the_score_after_extra_time_is_a_running_total():
    assert play(score=(1, 1), scoreET=2).goals == (2, 1)


def test_a_period_coded_from_the_other_end_is_turned_back():
    match = play(*[event(id, 100, (10, 40)) for id in (107, 108, 109)], event(209, 100, (80, 40)))
    assert list(match.involvements["x"][~match.involvements["is_inferred"]]) == [90, 90, 90, 80]
    assert "repaired" in match.checks and "shot_end" not in match.checks


def test_a_period_in_which_both_sides_are_at_the_wrong_end_is_not_guessed_at():
    match = play(*[event(side + n, 100, (10, 40)) for side in (100, 200) for n in (7, 8, 9)])
    assert set(match.involvements["x"]) == {10} and "repaired" not in match.checks


@pytest.mark.parametrize("order", ["emp", "pme", "mep"])
@pytest.mark.slow
def test_its_three_files_can_come_in_any_order(db, tmp_path, order):
    spots = {id: (x, 100 - y) for id, (x, y) in SPOTS_IN_A_433.items()}
    files = {
        "e": events_file(*[event(id, 72, spot, spot) for id, spot in spots.items()] * 20),
        "m": matches_file(),
        "p": players_file({101: "GK", 102: "DF", 105: "DF", 107: "MD", 109: "FW", 110: "MD"}),
    }
    for name in order:
        (tmp_path / name).write_bytes(files[name])
        is_built = name == max("em", key=order.index)  # and then held back, being so short
        stderr = db.cli("run", tmp_path / name, status=3 if is_built else 0).stderr
        assert ("need the public set's matches file" in stderr) == (order[0] == name == "e")
    db.accept("wyscout:5")
    assert db.rows("select competition, season, home_team from matches") == [
        ("Premier League", "2017/2018", "Hosts")
    ]
    assert db.rows(
        "select player, position from player_season_ratings "
        "where metric = 'rating' and player like 'P.%' order by 1"
    ) == [
        (f"P. Numéro{id}", position)
        for id, position in {
            101: "GK",
            102: "FB",
            105: "CD",
            107: "CM",
            109: "ST",
            110: "W",
        }.items()
    ]
