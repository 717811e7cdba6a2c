"""StatsBomb: events/<match>.json, lineups/<match>.json and matches/<competition>/<season>.json."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, date, datetime, time
from typing import Any, TypeVar

from msgspec import Struct

from touchline.etl.documents import Document
from touchline.etl.feed import (
    EVENT_FEED,
    MATCH_SHEET,
    PERIOD_STARTS,
    SHOOT_OUT_START,
    Content,
    Details,
    Event,
    FeedError,
    MatchEvents,
    MatchSheet,
    Names,
    SeparateSheet,
    Side,
    gender_of,
)
from touchline.etl.provider import TABLE, FeedFormat, read_nothing, refusal
from touchline.etl.syntax.fields import iso_time, optional_field, seconds_of
from touchline.etl.syntax.json_syntax import convert, is_object, parse_json

PROVIDER_NAME = "statsbomb"
_IN_COLUMNS = ("id", "period", "location", "match_id")
_FLATTENED = (
    "is a flattened statsbombpy table, which has lost StatsBomb's ids. Save the raw JSON instead: "
    'json.dump(sb.events(match_id, fmt="dict"), file), and likewise sb.matches'
)

T = TypeVar("T")


class _Reference(Struct, gc=False):
    id: int
    name: str | None = None


class _Event(Struct, gc=False):
    id: str
    index: int
    period: int
    timestamp: time
    type: _Reference
    team: _Reference
    player: _Reference | None = None
    location: list[float] | None = None
    match_id: int | None = None


def read_events(document: Document) -> Iterator[Content]:
    """Each match's events in order, and its players' names.

    statsbombpy writes the match's id on every event. Otherwise it is the file's name.
    """
    raw = _items(document, dict[str, Any])
    if raw and isinstance(raw[0].get("type"), str):
        raise FeedError(_FLATTENED)
    pairs = list(zip(convert(raw, list[_Event]), raw, strict=True))
    pairs.sort(key=lambda pair: pair[0].index)
    matches = defaultdict(list)
    for event, whole in pairs:
        matches[str(event.match_id or document.stem)].append(_event(event, whole))
    for match_id, events in matches.items():
        if not match_id.isdecimal():
            raise FeedError(
                "is StatsBomb's events, and must be named by its match id, as in 3754058.json: "
                "nothing inside gives it"
            )
        yield MatchEvents(PROVIDER_NAME, match_id, None, None, events)
    players = {str(e.player.id): Details(e.player.name) for e, _ in pairs if e.player}
    yield Names(PROVIDER_NAME, EVENT_FEED, players=players)


def _items(document: Document, item: type[T]) -> list[T]:
    """The file's array. statsbombpy saves it as an object instead, with each item under its id."""
    if is_object(document.data):
        return list(parse_json(document.data, dict[str, item]).values())  # type: ignore[valid-type]
    return parse_json(document.data, list[item])  # type: ignore[valid-type]


def _event(event: _Event, raw: dict[str, Any]) -> Event:
    """Nested objects, such as `pass` and `position`, are the qualifiers."""
    rest = {key: value for key, value in raw.items() if key not in _IN_COLUMNS}
    x, y, *_ = [*(event.location or []), None, None]
    return Event(
        event.id,
        event.type.id,
        None,
        event.period,
        PERIOD_STARTS.get(event.period, SHOOT_OUT_START) + seconds_of(event.timestamp),
        str(event.team.id),
        str(event.player.id) if event.player else None,
        None,
        x,
        y,
        None,
        None,
        {key: value for key, value in rest.items() if isinstance(value, dict)},
        {key: value for key, value in rest.items() if not isinstance(value, dict)},
    )


class _Player(Struct):
    player_id: int
    player_name: str
    player_nickname: str | None = None
    birth_date: date | None = None  # customers get it; the open data does not have it


class _Lineup(Struct):
    lineup: list[_Player]


def read_lineups(document: Document) -> Iterator[Content]:
    """The players' names and birth dates. Who played is read from the events instead."""
    players = {
        str(p.player_id): Details(p.player_nickname or p.player_name, p.player_name, p.birth_date)
        for team in _items(document, _Lineup)
        for p in team.lineup
    }
    yield Names(PROVIDER_NAME, MATCH_SHEET, players=players)


class _Competition(Struct):
    competition_id: int
    competition_name: str
    country_name: str | None = None


class _Season(Struct):
    season_name: str


class _Home(Struct):
    home_team_id: int
    home_team_name: str
    home_team_gender: str | None = None


class _Away(Struct):
    away_team_id: int
    away_team_name: str


class _Match(Struct):
    match_id: int
    match_date: date
    competition: _Competition
    season: _Season
    home_team: _Home
    away_team: _Away
    kick_off: time | None = None
    home_score: int | None = None
    away_score: int | None = None
    match_week: int | None = None
    last_updated: str | None = None


def read_matches(document: Document) -> Iterator[Content]:
    """A sheet for each match of a season, and then the competition's country and gender."""
    competitions = {}
    for match in _items(document, _Match):
        home, away = match.home_team, match.away_team
        sheet = MatchSheet(
            str(match.competition.competition_id),
            match.competition.competition_name,
            match.season.season_name,
            # The feed names no time zone.
            datetime.combine(match.match_date, match.kick_off or time(), UTC),
            Side(str(home.home_team_id), home.home_team_name, match.home_score),
            Side(str(away.away_team_id), away.away_team_name, match.away_score),
            match.match_week,
        )
        stamp = {"last_updated": match.last_updated}
        issued_at = optional_field(stamp, "last_updated", iso_time, f"match {match.match_id}")
        yield SeparateSheet(PROVIDER_NAME, str(match.match_id), issued_at, sheet)
        competitions[sheet.competition_id] = Details(
            country=match.competition.country_name, gender=gender_of(home.home_team_gender)
        )
    yield Names(PROVIDER_NAME, MATCH_SHEET, competitions=competitions)


_NAME = "StatsBomb"
FORMATS = [
    FeedFormat(_NAME, {"possession_team", "play_pattern"}, read_events, has_events=True),
    FeedFormat(_NAME, {"team_id", "lineup", "player_name"}, read_lineups),
    FeedFormat(_NAME, {"match_id", "home_team_id"}, read_matches),
    FeedFormat(_NAME, {"competition_id", "season_id", "competition_gender"}, read_nothing),
    FeedFormat(_NAME, {"event_uuid", "visible_area"}, read_nothing),  # 360 frames
    refusal({"ball_receipt_outcome"}, _FLATTENED),
    refusal({"match_id", "home_team", "match_week"}, _FLATTENED),
    refusal({TABLE, "possession", "play", "pattern"}, _FLATTENED),
]
