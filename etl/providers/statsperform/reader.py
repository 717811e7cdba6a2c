"""Stats Perform's MA3 and MA1, as JSON or XML.

MA3 is F24's successor, with the same events under other names. MA1 has the same shape, with
line-ups in place of the events.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct

from touchline.core.names import words
from touchline.etl.documents import Document
from touchline.etl.feed import (
    EVENT_FEED,
    MATCH_SHEET,
    Content,
    Details,
    Event,
    FeedError,
    MatchEvents,
    MatchSheet,
    Names,
    SeparateSheet,
    Side,
    full_name_of,
    gender_of,
)
from touchline.etl.provider import FeedFormat
from touchline.etl.providers.opta.syntax import ROLES, EventKeys, add_qualifier
from touchline.etl.providers.statsperform.clues import gather_clues, match_id_of
from touchline.etl.providers.statsperform.xml_form import matches_as_json
from touchline.etl.syntax.fields import field, iso_time, optional_field
from touchline.etl.syntax.json_syntax import convert, parse_json

PROVIDER_NAME = "statsperform"
EVENT_KEYS = EventKeys("typeId", "periodId", "timeMin", "timeSec", "contestantId", "playerId")


class _Named(Struct):
    name: str | None = None


class _Season(Struct):
    name: str


class _Competition(Struct, rename="camel"):
    id: str
    name: str
    known_name: str | None = None  # with the country, as in F24
    country: _Named | None = None


class _Contestant(Struct):
    id: str
    position: str
    name: str | None = None


class _MatchInfo(Struct, rename="camel"):
    id: str
    date: str
    competition: _Competition
    tournament_calendar: _Season
    contestant: list[_Contestant]
    time: str = ""
    week: str | int | None = None
    last_updated: str | None = None
    ruleset: _Named | None = None


class _Period(Struct):
    start: str | None = None


class _MatchDetails(Struct, rename="camel"):
    match_status: str | None = None
    scores: dict[str, dict[str, int]] = {}
    period: list[_Period] = []


class _Player(Struct, rename="camel"):
    player_id: str
    first_name: str | None = None
    last_name: str | None = None
    short_first_name: str | None = None
    short_last_name: str | None = None
    known_name: str | None = None
    position: str = ""
    sub_position: str = ""  # a substitute's own


class _LineUp(Struct):
    player: list[_Player] = []


class _LiveData(Struct, rename="camel"):
    match_details: _MatchDetails = msgspec.field(default_factory=_MatchDetails)
    event: list[dict[str, Any]] | None = None
    line_up: list[_LineUp] = []


class _Match(Struct, rename="camel"):
    match_info: _MatchInfo
    live_data: _LiveData = msgspec.field(default_factory=_LiveData)


class _Matches(Struct):
    match: list[_Match]


class _OnlyLiveData(Struct, rename="camel"):
    live_data: _LiveData


class _Qualifier(Struct, rename="camel", gc=False):
    qualifier_id: int
    value: str | int | float | None = None


def read_json(document: Document) -> Iterator[Content]:
    """One match's MA3 or MA1."""
    return _contents(parse_json(document.data, _Match))


def read_json_list(document: Document) -> Iterator[Content]:
    """An MA1 of several matches."""
    for match in parse_json(document.data, _Matches).match:
        yield from _contents(match)


def read_xml(document: Document) -> Iterator[Content]:
    """As for JSON, whose shape each match in the XML is first given."""
    if not (matches := list(matches_as_json(document.data))):
        raise FeedError("has no matchInfo. An MA3 without one must be JSON")
    for match in matches:
        yield from _contents(convert(match, _Match))


def read_live_data(document: Document) -> Iterator[Content]:
    """An MA3 that was saved without its matchInfo. Its fixture is found later, from its clues."""
    keys = parse_json(document.data, dict[str, msgspec.Raw])
    if "matchInfo" in keys:  # too far down to have been seen
        yield from read_json(document)
        return
    if "liveData" in keys:
        live = parse_json(document.data, _OnlyLiveData).live_data
    else:
        live = parse_json(document.data, _LiveData)
    events = [_event(event) for event in live.event or []]
    starts = {"start": next((period.start for period in live.match_details.period), None)}
    kickoff_at = optional_field(starts, "start", iso_time, "matchDetails, period")
    clues = gather_clues(document, events, kickoff_at, live.match_details.scores)
    yield MatchEvents(PROVIDER_NAME, match_id_of(clues), _issued_at(events), None, events, clues)
    yield Names(PROVIDER_NAME, EVENT_FEED, clues.kickoff_at, _names_on(events))


def _contents(match: _Match) -> Iterator[Content]:
    info, live = match.match_info, match.live_data
    sheet = _header(info, live.match_details)
    if live.event is None:
        sheet.is_finished = words(live.match_details.match_status or "") == ["played"]
        yield SeparateSheet(PROVIDER_NAME, info.id, _issued_at([], info.last_updated), sheet)
    else:
        events = [_event(event) for event in live.event]
        yield MatchEvents(
            PROVIDER_NAME, info.id, _issued_at(events, info.last_updated), sheet, events
        )
        yield Names(PROVIDER_NAME, EVENT_FEED, sheet.month, _names_on(events))
    players = {p.player_id: _player(p) for line_up in live.line_up for p in line_up.player}
    country, ruleset = info.competition.country or _Named(), info.ruleset or _Named()
    competitions = {
        sheet.competition_id: Details(country=country.name, gender=gender_of(ruleset.name))
    }
    yield Names(PROVIDER_NAME, MATCH_SHEET, sheet.month, players, competitions=competitions)


def _issued_at(events: list[Event], last_updated: str | None = None) -> datetime | None:
    """lastUpdated follows the fixture, and need not move when an event is edited."""
    edits = (str(event.attributes.get("lastModified", "")) for event in events)
    stamps = {"lastUpdated": last_updated, "lastModified": max(edits, default="")}
    times = [optional_field(stamps, name, iso_time, "matchInfo") for name in stamps]
    return max(filter(None, times), default=None)


def _names_on(events: list[Event]) -> dict[str, Details]:
    """The short names that the events give their players."""
    return {
        event.provider_player_id: Details(str(name))
        for event in events
        if event.provider_player_id and (name := event.attributes.get("playerName"))
    }


def _player(player: _Player) -> Details:
    usual_name = full_name_of(
        player.short_first_name or player.first_name, player.short_last_name or player.last_name
    )
    return Details(
        player.known_name or usual_name,
        full_name_of(player.first_name, player.last_name),
        role=ROLES.get(player.sub_position or player.position),
    )


def _header(info: _MatchInfo, details: _MatchDetails) -> MatchSheet:
    score = details.scores.get("total", {})
    sides = {
        team.position: Side(team.id, team.name, score.get(team.position))
        for team in info.contestant
    }
    if sides.keys() != {"home", "away"}:
        raise FeedError("needs one home and one away contestant", "matchInfo")
    kickoff = {"date": f"{info.date.removesuffix('Z')}T{info.time or '00:00'}"}
    return MatchSheet(
        info.competition.id,
        info.competition.known_name or info.competition.name,
        info.tournament_calendar.name,
        field(kickoff, "date", iso_time, "matchInfo"),
        sides["home"],
        sides["away"],
        optional_field({"week": info.week}, "week", int, "matchInfo"),
    )


def _event(attributes: dict[str, Any]) -> Event:
    qualifiers = attributes.pop("qualifier", [])
    for name in (EVENT_KEYS.team, EVENT_KEYS.player):
        if not isinstance(id := attributes.get(name), str | None):
            attributes[name] = str(convert(id, int, f"event {attributes.get('id')}, {name}"))
    event = EVENT_KEYS.event(attributes, {})
    for qualifier in convert(qualifiers, list[_Qualifier], f"event {event.source_event_id}"):
        add_qualifier(event, qualifier.qualifier_id, qualifier.value)
    return event


_NAME = "Stats Perform MA3/MA1"
FORMATS = [
    FeedFormat(_NAME, {"<matchEvents"}, read_xml, has_events=True),
    FeedFormat(_NAME, {"<matchInfo"}, read_xml),
    FeedFormat(_NAME, {"match", "matchInfo"}, read_json_list),
    FeedFormat(_NAME, {"matchInfo", "typeId"}, read_json, has_events=True),
    FeedFormat(_NAME, {"matchInfo"}, read_json),
    FeedFormat(_NAME, {"typeId", "contestantId"}, read_live_data, has_events=True),
]
