"""Stats Perform MA3, F24's successor: the same events under other names, as JSON or XML."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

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
    Side,
    gender_of,
)
from touchline.etl.provider import FeedFormat
from touchline.etl.providers.opta.syntax import EventKeys, keep_repeat
from touchline.etl.syntax.fields import field, iso_time, optional_field
from touchline.etl.syntax.json_syntax import convert, parse_json
from touchline.etl.syntax.xml_syntax import Element, attributes_of, child, parse_xml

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


class _MatchDetails(Struct, rename="camel"):
    scores: dict[str, dict[str, int]] = {}


class _LiveData(Struct, rename="camel"):
    match_details: _MatchDetails = msgspec.field(default_factory=_MatchDetails)
    event: list[dict[str, Any]] = []


class _Match(Struct, rename="camel"):
    match_info: _MatchInfo
    live_data: _LiveData


class _Qualifier(Struct, rename="camel", gc=False):
    qualifier_id: int
    value: str | int | float | None = None


def read_json(document: Document) -> Iterator[Content]:
    """The match's events and sheet, and the names of its players and its competition."""
    return _contents(parse_json(document.data, _Match))


def read_xml(document: Document) -> Iterator[Content]:
    """As `read_json`, for the XML form, which is first given the shape of the JSON."""
    root = parse_xml(document.data)
    info, details = child(root, "{*}matchInfo"), child(root, "{*}liveData/{*}matchDetails")
    totals = _attributes_at(details, "{*}scores/{*}total")
    as_json = {
        "matchInfo": attributes_of(info)
        | {
            "competition": attributes_of(child(info, "{*}competition"))
            | {"country": {"name": info.findtext("{*}competition/{*}country")}},
            "ruleset": {"name": info.findtext("{*}ruleset")},
            "tournamentCalendar": {"name": child(info, "{*}tournamentCalendar").text},
            "contestant": _attributes_at(info, "{*}contestants/{*}contestant"),
        },
        "liveData": {
            "matchDetails": attributes_of(details)
            | {"scores": {"total": totals[0] if totals else {}}},
            "event": [
                attributes_of(event) | {"qualifier": _attributes_at(event, "{*}qualifier")}
                for event in root.iterfind("{*}liveData/{*}events/{*}event")
            ],
        },
    }
    return _contents(convert(as_json, _Match))


def refuse_bare_events(document: Document) -> Iterator[Content]:
    """Raise FeedError for a list of MA3 events that was saved without the rest of its file."""
    raise FeedError("has no matchInfo, so its match, date and home side are unknown")


def _attributes_at(parent: Element, path: str) -> list[dict[str, Any]]:
    return [attributes_of(element) for element in parent.iterfind(path)]


def _contents(match: _Match) -> Iterator[Content]:
    header = _header(match.match_info, match.live_data.match_details)
    events = [_event(event) for event in match.live_data.event]
    # lastUpdated follows the fixture, and need not move when an event is edited.
    stamps = {
        "lastUpdated": match.match_info.last_updated,
        "lastModified": max(
            (str(e.attributes.get("lastModified", "")) for e in events), default=""
        ),
    }
    times = [optional_field(stamps, name, iso_time, "matchInfo") for name in stamps]
    issued_at = max(filter(None, times), default=None)
    yield MatchEvents(PROVIDER_NAME, match.match_info.id, issued_at, header, events)
    players = {
        event.provider_player_id: Details(str(name))
        for event in events
        if event.provider_player_id and (name := event.attributes.get("playerName"))
    }
    yield Names(PROVIDER_NAME, EVENT_FEED, header.month, players)
    info = match.match_info
    country, ruleset = info.competition.country or _Named(), info.ruleset or _Named()
    competition = Details(country=country.name, gender=gender_of(ruleset.name))
    yield Names(
        PROVIDER_NAME, MATCH_SHEET, header.month, competitions={header.competition_id: competition}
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
        qualifier_id = str(qualifier.qualifier_id)
        value = None if qualifier.value is None else str(qualifier.value)
        if qualifier_id in event.qualifiers:
            keep_repeat(event, qualifier_id, value)
        else:
            event.qualifiers[qualifier_id] = value
    return event


_NAME = "Stats Perform MA3"
FORMATS = [
    FeedFormat(_NAME, {"<matchEvents"}, read_xml, has_events=True),
    FeedFormat(_NAME, {"matchInfo"}, read_json, has_events=True),
    FeedFormat(_NAME, {"liveData"}, read_json, has_events=True),
    FeedFormat(_NAME, {"typeId", "contestantId"}, refuse_bare_events),
]
