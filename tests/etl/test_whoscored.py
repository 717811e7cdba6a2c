import numpy as np
import pytest

from support.feeds.opta import WORKED_EXAMPLE, build, f24, read
from support.feeds.whoscored import as_json, as_page
from touchline.etl.feed import FeedError

F24 = f24(*WORKED_EXAMPLE, home_score=0, away_score=0)
IN_FOLDER = "events/ENG-Premier League_1920/1234567.json"


@pytest.mark.parametrize("data", [as_page(F24), as_json(F24)], ids=["page", "json"])
def test_a_match_reads_as_its_f24_does(data):
    ours, theirs = build(data, name=IN_FOLDER), build(F24)
    np.testing.assert_equal(ours.involvements, theirs.involvements)
    assert ours.is_finished and ours.minutes_of == theirs.minutes_of
    assert ours.appearances["provider_rating"][3] == 2  # the last of player 104's


@pytest.mark.parametrize(
    ("data", "path", "expected"),
    [
        (as_page(F24), "x.html", "1234567 2 Premier League 2019/2020"),
        (as_page(F24, 7, breadcrumb=""), IN_FOLDER, "7 copateste Copa Teste 2019/2020"),
        (as_json(F24), IN_FOLDER, "1234567 2 Premier League 2019/2020"),
        (as_json(F24), "INT-World Cup_2020/8.json", "8 INT-World Cup World Cup 2020"),
        (as_json(F24, startTime="2021-05-01T15:00"), "ITA-Serie A_2021/8", "8 5 Serie A 2020/2021"),
        (as_json(F24), "mine/8.json", "2020-01-01-1-2 4 La Liga 2030"),
        (
            as_json(F24, game_id=9, competition_id="5", season_id="1920"),
            "x",
            "9 5 Serie A 2019/2020",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_file_or_its_folder_outranks_what_the_user_says(data, path, expected):
    match, _ = read(data, path, competition="LaLiga", season="2030")
    sheet = match.header
    found = match.provider_match_id, sheet.competition_id, sheet.competition, sheet.season
    assert " ".join(found) == expected


@pytest.mark.parametrize(
    ("changes", "is_finished"),
    [
        ({"elapsed": "90+"}, False),
        ({"elapsed": "Bitti", "statusCode": 6}, True),
        ({"elapsed": "Fim"}, True),
    ],
)
def test_a_page_saved_in_added_time_is_not_finished(changes, is_finished):
    assert build(as_page(F24, **changes)).is_finished == is_finished


def test_a_shoot_outs_star_is_no_part_of_the_score():
    assert read(as_page(F24, score="*2 : 2"))[0].header.final_score == (2, 2)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (as_json(F24), "Give --competition and --season"),
        (as_page(F24)[:-900], "is cut short"),
        (b"<html><script>matchCentreData: null</script>", "save the Match Centre page"),
        (as_page(F24).replace(b'"minute": 1', b'"minute": "one"', 1), r"events\[0\].minute"),
        (as_page(F24, startTime=None), "startTime is missing"),
        (b'<html>matchCentreData: {"a":' + b"[" * 100_000, "nested too deeply"),
        (as_page(F24) + b" " * 2**25, "limit of 32 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_told_what_is_wrong(data, message):
    with pytest.raises(FeedError, match=message):
        read(data)


def test_options_name_a_season_and_its_ratings_become_outside_ratings(db, league, tmp_path):
    (tmp_path / "1234567.json").write_bytes(as_json(min(league[0].glob("f24-*")).read_bytes()))
    (tmp_path / "saved.html").write_bytes(as_page(F24, 7))
    (tmp_path / "saved_files").mkdir()
    (tmp_path / "saved_files" / "script.js").write_text("var a;")
    assert len(db.ingest(tmp_path).loading.rejections) == 1
    assert db.ingest(tmp_path, competition="Cup", season="2030-31").loading.rejections == []
    labels = "select competition, season from matches where not is_held"
    assert db.rows(labels) == [("Cup", "2030/2031")]
    db.ingest(tmp_path, competition="Shield", season="2031")
    assert db.rows(labels) == [("Cup", "2030/2031")]
    db.cli("run", tmp_path, "--again", "--competition", "Shield", "--season", "2031")
    assert db.rows(labels) == [("Shield", "2031")]

    given = db.rows("select source, season_year, player, rating from outside_ratings")
    assert len(given) >= 22
    assert all(row[:2] == ("WhoScored", 2031) and row[3] == int(row[2][-2:]) / 2 for row in given)


def test_an_f24_counts_before_whoscoreds_copy_whose_ratings_are_kept(db, league, tmp_path):
    f24_file = min(league[0].glob("f24-*"))
    (tmp_path / "page.html").write_bytes(as_page(f24_file.read_bytes()))
    db.ingest(tmp_path, f24_file)
    assert db.column("select provider from matches") == ["opta"]
    rated = (
        "select count(*) from appearances join outside_match_ratings using (match_id, player_id)"
    )
    assert db.value(rated) == db.value("select count(*) from appearances")
