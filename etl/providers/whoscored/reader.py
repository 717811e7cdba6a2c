"""WhoScored's matchCentreData: inside a saved match page, or as a JSON file of its own."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from msgspec import Struct

from touchline.etl.documents import Document
from touchline.etl.feed import (
    EVENT_FEED,
    Content,
    Details,
    Event,
    FeedError,
    MatchEvents,
    MatchSheet,
    Names,
    Side,
)
from touchline.etl.provider import WEB_PAGE, FeedFormat
from touchline.etl.providers.opta.ids import EventType
from touchline.etl.providers.opta.syntax import add_qualifier
from touchline.etl.providers.whoscored import origin
from touchline.etl.providers.whoscored.interpreter import RATINGS
from touchline.etl.providers.whoscored.origin import Origin
from touchline.etl.syntax.fields import iso_time, optional_field
from touchline.etl.syntax.json_syntax import convert, parse_embedded_json, parse_json

PROVIDER_NAME = "whoscored"
_DATA_STARTS = re.compile(r"matchCentreData[\"']?\s*[:=]\s*(?=\{)")
# Three signs that a match is over. `elapsed` is in the site's language, and the codes can lag.
_FINAL_WORDS = {"FT", "FIN", "F", "Fim", "AET", "PEN"}
_FINAL_STATUS, _FINAL_PERIOD = 6, 7
_FIRST_OWN_TYPE = 10_000  # WhoScored adds these itself, under ids that Opta may have used


class _Code(Struct, gc=False):
    value: int  # its displayName misleads


class _Qualifier(Struct, gc=False):
    type: _Code
    value: str | int | float | None = None


class _Event(Struct, rename="camel", gc=False):
    id: int | float
    type: _Code
    period: _Code
    minute: int
    second: int = 0
    team_id: int | None = None
    player_id: int | None = None
    outcome_type: _Code | None = None
    x: float | None = None
    y: float | None = None
    qualifiers: list[_Qualifier] = []


class _Stats(Struct):
    ratings: dict[int, float] = {}  # by minute


class _Player(Struct, rename="camel"):
    player_id: int
    name: str | None = None
    height: int | None = None
    weight: int | None = None
    stats: _Stats | None = None


class _Team(Struct, rename="camel"):
    team_id: int
    name: str | None = None
    players: list[_Player] = []


class _Match(Struct, rename="camel"):
    home: _Team
    away: _Team
    events: list[_Event]
    score: str = ""  # with extra time, and a star beside the winner of a shoot-out
    elapsed: str = ""
    status_code: int | None = None
    period_code: int | None = None


def read_page(document: Document) -> Iterator[Content]:
    """The match in a saved page."""
    text = document.data.decode(errors="replace")
    if not (start := _DATA_STARTS.search(text)):
        raise FeedError(
            "is a web page without a match's events. From WhoScored, save the Match Centre page "
            "once it has loaded. If it should be another feed, its download failed"
        )
    data = parse_embedded_json(text, start.end())
    return _contents(data, document, origin.from_page(text[: start.start()]))


def read_json(document: Document) -> Iterator[Content]:
    """The match in a JSON file. Some tools add ids to the data, or wrap it as the page does."""
    outer = parse_json(document.data, dict[str, Any])
    data = convert(outer.get("matchCentreData", outer), dict[str, Any], "matchCentreData")
    match_id = outer.get("matchId") or outer.get("game_id")
    competition = origin.LEAGUES_BY_ID.get(str(outer.get("competition_id")))
    return _contents(data, document, Origin(match_id and str(match_id), competition))


def _contents(data: dict[str, Any], document: Document, stated: Origin) -> Iterator[Content]:
    match = convert(data, _Match)
    is_finished = (
        match.elapsed in _FINAL_WORDS
        or match.status_code == _FINAL_STATUS
        or match.period_code == _FINAL_PERIOD
    )
    kickoff_at = _kickoff(data, document, is_finished)
    if code := data.get("season_id"):
        stated = stated._replace(
            season=stated.season or origin.season_of(str(code), kickoff_at.year)
        )
    match_id, competition, season = stated.or_else(
        origin.from_path(document, kickoff_at.year).or_else(origin.from_options(document))
    )
    if is_finished and not (competition and season):
        raise FeedError(
            "is a WhoScored match that does not name its competition and season. Give "
            "--competition and --season, or keep it in a folder such as ENG-Premier League_2223"
        )
    # A match still in play is held back, and its finished copy will replace it.
    competition = competition or origin.Competition("unnamed", "Unnamed competition")
    goals = [int(number) for number in re.findall(r"[0-9]{1,2}", match.score)]
    home_goals, away_goals = goals if len(goals) == 2 else (None, None)
    sheet = MatchSheet(
        competition.id,
        competition.name,
        season or str(kickoff_at.year),
        kickoff_at,
        Side(str(match.home.team_id), match.home.name, home_goals),
        Side(str(match.away.team_id), match.away.name, away_goals),
        is_finished=is_finished,
    )
    match_id = match_id or f"{kickoff_at:%Y-%m-%d}-{match.home.team_id}-{match.away.team_id}"
    issued_at = optional_field(data, "timeStamp", _time, "")
    yield MatchEvents(PROVIDER_NAME, match_id, issued_at, sheet, _events(match, data["events"]))

    players = {
        str(p.player_id): Details(p.name, height_cm=p.height or None, weight_kg=p.weight or None)
        for p in match.home.players + match.away.players
    }
    competitions = {competition.id: Details(country=competition.country)}
    yield Names(PROVIDER_NAME, EVENT_FEED, sheet.month, players, competitions=competitions)


def _time(value: object) -> datetime:
    """The site's times are in no one zone, so we take them as UTC."""
    return iso_time(str(value))


def _kickoff(data: dict[str, Any], document: Document, is_finished: bool) -> datetime:
    for name in ("startTime", "startDate"):
        if time := optional_field(data, name, _time, ""):
            return time
    if is_finished:
        raise FeedError("startTime is missing")
    return document.saved_at  # it was saved while the match was on


def _events(match: _Match, raw_events: list[dict[str, Any]]) -> list[Event]:
    """The events. Each team's set-up also gets its players' ratings, to be stored with it."""
    events = list(map(_event, match.events, raw_events))
    teams = {str(team.team_id): team for team in (match.home, match.away)}
    for event in events:
        if event.provider_type_id == EventType.TEAM_SET_UP:
            team = teams.get(event.provider_team_id or "")
            event.attributes[RATINGS] = {
                str(player.player_id): player.stats.ratings[max(player.stats.ratings)]
                for player in (team.players if team else [])
                if player.stats and player.stats.ratings
            }
    return events


def _event(given: _Event, raw: dict[str, Any]) -> Event:
    for name in _Event.__struct_encode_fields__:
        raw.pop(name, None)
    event_id = str(given.id).removesuffix(".0")
    if given.type.value >= _FIRST_OWN_TYPE:
        event_id += f"-{given.type.value}"
    event = Event(
        event_id,
        given.type.value,
        None,
        given.period.value,
        given.minute * 60 + given.second,
        str(given.team_id) if given.team_id else None,
        str(given.player_id) if given.player_id else None,
        given.outcome_type.value if given.outcome_type else 1,
        given.x,
        given.y,
        None,
        None,
        {},
        raw,
    )
    for qualifier in given.qualifiers:
        add_qualifier(event, qualifier.type.value, qualifier.value)
    return event


_NAME = "WhoScored"
FORMATS = [
    FeedFormat(_NAME, {WEB_PAGE}, read_page, has_events=True),
    # Which of these comes near the start depends on the tool that saved it.
    FeedFormat(_NAME, {"playerIdNameDictionary"}, read_json, has_events=True),
    FeedFormat(_NAME, {"formationSlots"}, read_json, has_events=True),
    FeedFormat(_NAME, {"outcomeType", "qualifiers", "teamId"}, read_json, has_events=True),
]
