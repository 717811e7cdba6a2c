import codecs
import io
import json
from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.feeds.opta import as_ma3, build, event, f24, read
from support.feeds.wyscout import event as wyscout_event
from support.feeds.wyscout import events_file, matches_file
from touchline.etl.feed import FeedError

PLAIN = f24(event(104, 1, 41.5, 12, to=(60, 50)), home_team_name="Saint-Étienne & Co")
F40 = """<?xml version="1.0" encoding="UTF-8"?>
<SoccerFeed timestamp="20200101T120000+0000">
  <SoccerDocument Type="SQUADS Latest" competition_id="1" season_id="2019">
    <Team uID="t1"><Name>Hosts</Name>
      <Player uID="p104"><Name>Zoé Dû</Name><Position>Midfielder</Position>
        <Stat Type="birth_date">1999-02-03</Stat><Stat Type="height">Unknown</Stat>
        <Stat Type="known_name"></Stat><Stat Type="preferred_foot">Mostly Left</Stat>
      </Player>
    </Team>
    <PlayerChanges>
      <Team uID="t1"><Player uID="p105"><Name>Gone Away</Name></Player></Team>
    </PlayerChanges>
  </SoccerDocument>
</SoccerFeed>""".encode()


def declared(data, encoding):
    return data.decode().replace("UTF-8", encoding).encode(encoding)


SAVED_AS = {
    "bom": lambda data: codecs.BOM_UTF8 + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "utf-16": lambda data: declared(data, "UTF-16"),
    "latin-1": lambda data: declared(data, "ISO-8859-1"),
}


@pytest.mark.parametrize("data", [PLAIN, F40], ids=["f24", "f40"])
@pytest.mark.parametrize("save", SAVED_AS)
def test_xml_reads_the_same_however_it_was_saved(data, save):
    assert read(SAVED_AS[save](data)) == read(data)


@pytest.mark.parametrize("save", ["bom", "crlf", "utf-16"])
def test_json_reads_the_same_however_it_was_saved(tmp_path, save):
    (tmp_path / "f24").write_bytes(PLAIN)
    for data in (as_ma3(tmp_path / "f24"), matches_file(), events_file()):
        data = json.dumps(json.loads(data), indent=1, ensure_ascii=False).encode()
        assert read(SAVED_AS[save](data)) == read(data)


def test_f24_header_is_in_london_time():
    [match] = read(
        f24(game_date="2019-08-01T20:00:00", home_team_name="A & É", home_score=2, away_score=0)
    )
    assert match.header.kickoff_at == datetime(2019, 8, 1, 19, tzinfo=UTC)
    assert (match.header.home.name, match.header.home.goals, match.header.season) == (
        "A & É",
        2,
        "2019/2020",
    )


def test_f40_names_leavers_too_and_knows_what_unknown_means():
    [names] = read(F40)
    player = names.players["104"]
    assert (player.name, player.birth_date, player.height_cm, player.foot) == (
        "Zoé Dû",
        date(1999, 2, 3),
        None,
        "left",
    )
    assert names.players["105"].name == "Gone Away"


def test_every_event_and_qualifier_is_stored(db, tmp_path):
    odd = b'<Q qualifier_id="9999" value="a&#9;b\\n"/><Q qualifier_id="9999" value="2"/></Event>'
    data = f24(event(104, 777, q=[5]), event(104, 43)).replace(b"</Event>", odd, 1)
    (tmp_path / "f24").write_bytes(data.replace(b'id="1001"', b'id="5000000001" keypass="1"'))
    db.ingest(tmp_path)
    assert db.value("select count(*) from events") == data.count(b"<Event ")
    assert db.rows(
        "select source_event_id, provider_type_id, qualifiers, attributes "
        "from events where event_seq = 0"
    ) == [
        (
            "5000000001",
            777,
            {"5": None, "9999": "a\tb\\n"},
            {"event_id": "1", "keypass": "1", "repeated_qualifiers": [["9999", "2"]]},
        )
    ]
    unknown = db.column("select detail from findings where check_name = 'unknown_id' order by 1")
    assert unknown == ["event type 777", "qualifier 9999"]


def test_ma3_takes_an_id_as_a_number_and_names_any_other_kind():
    data = as_ma3(io.BytesIO(f24(event(101, 49), event(102, 49))))
    assert read(data.replace(b'"x65z"', b"7"))[0].events[0].provider_player_id == "7"
    with pytest.raises(FeedError, match="event 1001, playerId"):
        read(data.replace(b'"x65z"', b"[]"))


def test_ma3_may_give_null_for_its_ruleset_and_country():
    match = json.loads(as_ma3(io.BytesIO(f24(event(101, 49)))))
    match["matchInfo"]["ruleset"] = match["matchInfo"]["competition"]["country"] = None
    assert read(json.dumps(match).encode())[0].events


def test_ma3_as_xml():
    [match, names, _] = read(b"""<matchEvents>
      <matchInfo id="m" date="2021-09-11Z" time="18:30:00Z" week="6"
          lastUpdated="2021-09-12T00:00:00Z">
        <competition id="c" name="Test League"/><tournamentCalendar>2021/2022</tournamentCalendar>
        <contestants><contestant id="b" name="B" position="away"/>
            <contestant id="a" name="A" position="home"/></contestants>
      </matchInfo>
      <liveData><matchDetails matchStatus="Played"><scores><total home="2" away="1"/></scores>
          </matchDetails>
        <events><event id="1" typeId="1" periodId="2" timeMin="46" timeSec="5" contestantId="a"
            playerId="p" playerName="A. Bee"
          outcome="1" x="1" y="2" lastModified="2021-10-01T00:00:00Z">
              <qualifier qualifierId="140" value="3"/></event></events>
      </liveData></matchEvents>""")
    assert (match.header.home.team_id, match.header.home.goals, match.issued_at.month) == (
        "a",
        2,
        10,
    )
    assert (match.events[0].clock_seconds, match.events[0].qualifiers) == (2765, {"140": "3"})
    assert names.players["p"].name == "A. Bee"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (PLAIN.replace(b'x="41.5"', b'x="41,5"'), "event 1001: x cannot be '41,5'"),
        (PLAIN.replace(b'outcome="1"', b'outcome="99999"'), "event 1001: outcome is too large"),
        (PLAIN.replace(b'type_id="1" ', b""), "event 1001: type_id is missing"),
        (PLAIN.replace(b'value="60"', b'value="far"'), "event 1001: qualifier 140 cannot be 'far'"),
        (
            PLAIN.replace(b"2020-01-01T15:00:00", b"01/02/2020"),
            "Game: game_date cannot be '01/02/2020'",
        ),
        (PLAIN.replace(b' home_team_id="1"', b""), "Game: home_team_id is missing"),
        (f24(start=[], end=[]), "has 0 events"),
        (PLAIN[:900], r"line \d+: is cut short"),
        (F40.replace(b"1999-02-03", b"3 Feb"), "line 5, Player: birth_date cannot be '3 Feb'"),
        (
            events_file(wyscout_event(104, 85, period="3H")),
            r"match 5, \$\[\d\].matchPeriod: Invalid",
        ),
        (events_file()[:-9], "is cut short"),
        (
            b'{"matchInfo": {}, "liveData": ' + b"[" * 100_000,
            "matchInfo: Object missing required field",
        ),
        (b'{"x": ' + b"[" * 9_000 + b'{"matchInfo": 1}', "nested too deeply"),
        (b'{"event": [{"typeId": 1, "contestantId": "a"}]}', "id is missing"),
        (b"<Games><Game>" + b"<a>" * 300 + b"</a>" * 300 + b"</Game></Games>", "depth"),
        (b"<Standings><Team/></Standings>", "none of the feeds"),
        (b"\xff\xfe\x00", "is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_names_its_place_and_field(data, message):
    with pytest.raises(FeedError, match=message):
        build(data)


def test_entities_read_no_file(tmp_path):
    (tmp_path / "secret").write_text("secret")
    doctype = f'<!DOCTYPE Games [<!ENTITY e SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    for data, root in ((PLAIN, b"<Games"), (F40.replace(b"Hosts", b"&e;"), b"<SoccerFeed")):
        with pytest.raises(FeedError, match="DOCTYPE"):
            read(data.replace(root, doctype.encode() + root, 1))


@given(st.sampled_from([PLAIN, F40, events_file(), matches_file()]), st.data())
def test_a_damaged_file_is_read_or_refused_in_words(data, draw):
    start = draw.draw(st.integers(0, len(data)))
    damaged = (
        data[:start]
        + draw.draw(st.binary(max_size=3))
        + data[start + draw.draw(st.integers(0, 9)) :]
    )
    try:
        assert isinstance(read(damaged), list)
    except FeedError as error:
        assert error.cause
