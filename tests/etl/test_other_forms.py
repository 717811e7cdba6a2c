"""Opta as JSON, Wyscout from its API, StatsBomb from statsbombpy, and files that are no feed."""

import io
import json

import pytest

from support.feeds import statsbomb, wyscout
from support.feeds.opta import F1, WORKED_EXAMPLE, as_ma1, as_packed, build, f24, read
from touchline.core.names import season_name
from touchline.etl.feed import FeedError, MatchEvents, Names, SeparateSheet


def only(kind, contents):
    return [content for content in contents if isinstance(content, kind)]


def test_optas_json_reads_as_its_xml_does(league):
    files = [
        min(league[0].glob(name)).read_bytes() for name in ("*matchresults.xml", "*squads.xml")
    ]
    files += [F1, f24(*WORKED_EXAMPLE)]
    for xml in files:
        assert read(as_packed(xml)) == read(xml)
    together = json.dumps([{"url": "", "data": json.loads(as_packed(xml))} for xml in files])
    assert read(together.encode()) == [content for xml in files for content in read(xml)]


def test_an_f1_gives_the_results_of_matches_that_are_over():
    [given] = only(SeparateSheet, read(F1))
    assert (given.provider_match_id, given.sheet.final_score, given.sheet.matchday) == (
        "1",
        (2, 0),
        4,
    )


def test_an_ma1_gives_names_and_a_fixture_alone_or_in_a_list():
    ma1 = as_ma1(io.BytesIO(f24()))
    sheet, names = read(ma1)
    assert (sheet.sheet.home.name, sheet.sheet.is_finished) == ("Hosts FC", True)
    assert (names.players["x65z"].name, names.players["x65z"].full_name) == (
        "Ann Ash",
        "Ann Mary Ash",
    )
    assert read(b'{"match": [%s, %s]}' % (ma1, ma1)) == [sheet, names] * 2


def test_wyscouts_api_brings_the_sheet_and_names_with_the_events():
    events = wyscout.events_file(wyscout.event(104, 85))
    contents = read(wyscout.api_file(json.loads(events)))
    assert only(MatchEvents, contents) == read(events)
    assert only(SeparateSheet, contents) == only(SeparateSheet, read(wyscout.matches_file()))
    names = only(Names, contents)
    assert names[0].players["104"].name == "P. Numéro104"
    assert names[-1].competitions["364"].gender == "women"


def test_two_matches_in_one_object_stay_apart():
    events = [row for id in (5, 6) for row in json.loads(wyscout.events_file(match_id=id))]
    matches = only(MatchEvents, read(json.dumps({"events": events}).encode()))
    assert [match.provider_match_id for match in matches] == ["5", "6"]


def test_wyscout_v3_gives_positions_cards_and_goals_and_notes_a_new_type():
    match = build(
        wyscout.v3_file(
            wyscout.v3_event(104, "infraction", infraction={"type": "hand_foul", "redCard": True}),
            wyscout.v3_event(209, "penalty", at=(90, 50), shot={"isGoal": True}),
            wyscout.v3_event(209, "backflip"),
        )
    )
    assert (match.position_of[104], match.position_of[209], match.event_goals) == (
        "CD",
        "ST",
        (0, 1),
    )
    assert match.minutes_of[104] < 1 and match.cards[0]["seq"] == 1
    assert "unknown_id" in match.checks


def test_a_season_known_only_by_its_id_has_its_kick_offs_year(db, tmp_path):
    (tmp_path / "match.json").write_bytes(wyscout.v3_file().replace(b"181150", b"186353"))
    db.ingest(tmp_path)
    assert db.rows("select season, season_year from matches") == [("Season 186353", 2018)]
    db.ingest(tmp_path, again=True, season="17/18")
    assert db.rows("select season, season_year from matches") == [("2017/2018", 2017)]


def test_statsbombpy_keys_events_and_matches_by_their_ids():
    events = json.loads(statsbomb.events_file())
    keyed = {row["id"]: row | {"match_id": 7} for row in events}
    assert read(json.dumps(keyed).encode(), "any") == read(statsbomb.events_file(), "7")
    [match] = statsbomb.MATCHES
    assert read(json.dumps({"7": match}).encode()) == read(json.dumps([match]).encode())


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"id,play_pattern,possession_team\n1,Regular Play,A\n", "flattened statsbombpy"),
        (b'{"ball_receipt_outcome": {"0": null}}', "flattened statsbombpy"),
        (b'{"matches": [{"matchId": 1, "dateutc": ""}]}', "Wyscout's list of a season's matches"),
        (b"<PutDataRequest><Event/></PutDataRequest>", "import kloppy sportec"),
        (b"Div,Date,HomeTeam,AwayTeam\nE0,1/1/20,A,B\n", "headings of a fixtures sheet"),
        (b"\x80\x05\x95", "is a Python pickle"),
        (b'{"weather": 1}', "is JSON, and none of the feeds"),
    ],
)
def test_a_file_that_we_cannot_read_is_told_what_it_is(data, message):
    with pytest.raises(FeedError, match=message):
        read(data)


@pytest.mark.parametrize("text", ["2023/24", "2023-2024", "23/24", " 2023 - 24", "2023/2024"])
def test_a_season_is_written_one_way(text):
    assert season_name(text) == "2023/2024"
    assert season_name("Apertura 2023") == "Apertura 2023"
