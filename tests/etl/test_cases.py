"""Small invented files that each show one thing, loaded as a user would load them."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

CASES = Path(__file__).parent / "cases"
ON_THEIR_OWN = ("statsperform-ma1", "statsperform-without-matchinfo", "statsbombpy-records")


@pytest.fixture(scope="module")
def loaded(new_database):
    with new_database() as db:
        report = db.ingest(*(case for case in CASES.iterdir() if case.name not in ON_THEIR_OWN))
        assert report.loading.rejections == [] and report.waiting == []
        yield db


def rows(db, case, columns, view="involvements", where="true"):
    """`who` is the provider's id of the row's player."""
    return db.rows(
        f"""
        select {columns}
        from {view}
        left join (
            select id as player_id, cast(provider_id as integer) as who
            from provider_ids where kind = 'player' and provider = %(provider)s
        ) as ids using (player_id)
        where match_id = (select match_id from matches where path like %(path)s) and {where}
        order by {"seq" if view == "involvements" else 1}
        """,
        provider=case.partition("-")[0].removesuffix("py"),
        path=f"%/{case}/%",
    )


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("opta-beaten-defender", "111 take_on, 202 tackle failed, 111 pass"),
        ("opta-carry-before-header", "107 cross, 110 ball_received, 110 headed_shot"),
        ("opta-deflected-cross", "107 cross, 110 ball_received, 110 headed_shot"),
        ("opta-fair-play", "106 pass, 104 pass"),
        ("opta-run-after-touch", "206 pass failed, 111 ball_touch, 111 ball_carry, 111 shot"),
        ("statsbomb-deflected-goal", "110 shot, 210 pass"),
        ("statsbomb-injury-clearance", "106 pass, 203 throw_in"),
        (
            "statsbomb-lost-interception",
            "107 pass failed, 204 interception failed, 110 ball_recovery, 110 pass",
        ),
        ("statsbomb-punch-without-location", "107 pass failed"),
        ("statsbomb-teammate-blocks-shot", "110 shot failed, 201 long_pass"),
        ("statsbombpy-dict", "107 pass"),
        ("statsbombpy-match-id-inside", "107 pass"),
        ("whoscored-page", "110 pass"),
        ("wyscout-events-in-an-object", "110 pass, 105 pass, 105 pass"),
        (
            "wyscout-missed-ball",
            "110 pass, 107 pass, 108 ball_received, 108 ball_touch failed, 108 pass, 105 pass, "
            "105 pass",
        ),
    ],
)
def test_involvements(loaded, case, expected):
    words = "concat_ws(' ', who, type, case when not is_successful then 'failed' end)"
    assert [text for (text,) in rows(loaded, case, words)] == expected.split(", ")


def test_a_deflected_cross_and_a_run_end_where_the_ball_did(loaded):
    columns = "x, y, end_x, end_y"
    assert rows(loaded, "opta-deflected-cross", columns)[0] == (90, 85, 95, 48)
    assert rows(loaded, "opta-run-after-touch", columns)[2] == (60, 80, 80, 70)


def test_a_card_leads_to_its_player_and_his_foul(loaded):
    view = "cards join involvements using (match_id, seq, player_id)"
    assert rows(loaded, "opta-card-link", "who, type", view) == [(204, "foul_committed")]


def test_possessions_and_minutes_with_and_without_the_ball(loaded):
    case = "opta-possession-minutes"
    view = "(select *, 0 as player_id from possessions) as spells"
    assert rows(loaded, case, "possession_id, team, seconds", view) == [
        (1, "Alder Town", 20),
        (2, "Birch City", 10),
    ]
    assert rows(loaded, case, "possession_id", where="not is_inferred") == [(1,)] * 3 + [(2,)] * 3
    seconds = "is_home, round(60 * minutes_in_possession), round(60 * minutes_out_of_possession)"
    assert (
        rows(loaded, case, seconds, "appearances") == [(False, 10, 20)] * 11 + [(True, 20, 10)] * 11
    )


def test_a_player_who_retires_and_returns_leaves_the_minutes_right(loaded):
    assert rows(loaded, "opta-retires-then-returns", "sum(minutes)", "appearances", "is_home") == [
        (987,)
    ]
    assert loaded.value("select count(*) from findings where check_name = 'minutes'") == 0


def test_a_punch_without_a_location_is_stored_and_noted(loaded):
    assert loaded.rows("""
        select x, severity, detail from events join findings using (match_id)
        where provider_type_id = 23 and check_name = 'odd_event'
    """) == [(None, "note", "events without a location, which were left out: 1, such as event e4")]


def test_a_flattened_table_is_told_what_it_is(db):
    [rejection] = db.ingest(CASES / "statsbombpy-records").loading.rejections
    assert "flattened statsbombpy table" in rejection.error.cause
    assert "raw JSON" in rejection.error.cause


@pytest.mark.parametrize("source", ["ma1", "sheet"])
def test_an_ma3_without_matchinfo_waits_for_its_home_side(db, tmp_path, source):
    [waiting] = db.ingest(CASES / "statsperform-without-matchinfo").waiting
    assert "fixtures sheet" in waiting.remedy
    assert "waiting for an MA1" in db.value("select reason from held_matches")

    if source == "ma1":
        shutil.copytree(CASES / "statsperform-ma1", tmp_path, dirs_exist_ok=True)
    else:
        sheet = "Date;Home;Away;Home ID\n1 May 2031;Alder Town;Birch City;a\n"
        (tmp_path / "fixtures.csv").write_text(sheet)
    db.ingest(tmp_path)
    played = "select home_team, away_team, kickoff_at from matches"
    assert db.rows(played) == [("Alder Town", "Birch City", datetime(2031, 5, 1, tzinfo=UTC))]
    if source == "ma1":
        assert db.column("select name from players") == ["Ada Alder"]
