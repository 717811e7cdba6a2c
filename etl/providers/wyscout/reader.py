"""Wyscout's files: the public set's arrays, and one match as the API gives it."""

from collections.abc import Callable, Iterable, Iterator

from msgspec import Raw, Struct

from touchline.etl.documents import Document
from touchline.etl.feed import (
    MATCH_SHEET,
    Content,
    Details,
    Event,
    MatchEvents,
    Names,
    gender_of,
)
from touchline.etl.provider import FeedFormat, check_match_size, read_nothing, refusal
from touchline.etl.providers.wyscout import events_v2, events_v3
from touchline.etl.providers.wyscout.sheets import (
    PROVIDER_NAME,
    Club,
    Match,
    Player,
    names_of,
    sheets_of,
)
from touchline.etl.syntax.json_syntax import is_object, json_keys, parse_json

_FIRST_EVENT_BYTES = 4096


class _ListedPlayer(Struct):
    player: Player | None = None


class _ListedClub(Struct):
    team: Club


class _OneMatch(Struct):
    """What the API gives. All but the events come only if they were asked for."""

    events: Raw = Raw(b"[]")
    match: Match | None = None
    # By team id. An empty one is written as an array.
    teams: dict[str, _ListedClub] | tuple[()] = ()
    players: dict[str, list[_ListedPlayer | None]] | tuple[()] = ()


def split(data: bytes) -> Iterator[bytes]:
    """Cut a season's array of events into matches. One match's object stays whole."""
    return iter([data]) if is_object(data) else events_v2.split_matches(data)


def read_events(document: Document) -> Iterator[Content]:
    """One match's events, and whatever came with them of its sheet, teams and players."""
    check_match_size(len(document.data))
    matches: Iterable[bytes] = [document.data]
    if is_object(document.data):
        given = parse_json(document.data, _OneMatch)
        yield from _details(given, document)
        matches = events_v2.split_matches(bytes(given.events))
    for data in matches:
        match_id, events = _events_reader(data)(data)
        yield MatchEvents(PROVIDER_NAME, match_id, None, None, events)


def _events_reader(events: bytes) -> Callable[[bytes], tuple[str, list[Event]]]:
    keys = json_keys(events[:_FIRST_EVENT_BYTES])
    if "primary" in keys:
        return events_v3.read_events
    return events_v2.read_events if "eventId" in keys else events_v2.read_named_events


def _details(given: _OneMatch, document: Document) -> Iterator[Content]:
    clubs = [listed.team for listed in dict(given.teams).values()]
    listed = [entry for squad in dict(given.players).values() for entry in squad]
    yield names_of([entry.player for entry in listed if entry and entry.player], clubs)
    if given.match:
        yield from sheets_of([given.match], document)
        for club in clubs[:1]:
            competitions = {str(given.match.competition_id): Details(gender=gender_of(club.gender))}
            yield Names(PROVIDER_NAME, MATCH_SHEET, competitions=competitions)


def read_matches(document: Document) -> Iterator[Content]:
    """The sheets in the public set's array of matches, or in the API's one match."""
    if not is_object(document.data):
        return sheets_of(parse_json(document.data, list[Match]), document)
    if "events" in parse_json(document.data, dict[str, Raw]):  # too far down to have been seen
        return read_events(document)
    return sheets_of([parse_json(document.data, Match)], document)


def read_players(document: Document) -> Iterator[Content]:
    """The names and details of the players in players.json."""
    yield names_of(parse_json(document.data, list[Player]), [])


def read_teams(document: Document) -> Iterator[Content]:
    """The names of the teams in teams.json."""
    yield names_of([], parse_json(document.data, list[Club]))


_NAME = "Wyscout"
FORMATS = [
    FeedFormat(_NAME, {"matchPeriod", "matchId"}, read_events, split, has_events=True),
    FeedFormat(_NAME, {"wyId", "teamsData"}, read_matches),
    FeedFormat(_NAME, {"wyId", "shortName", "role", "code2"}, read_players),
    FeedFormat(_NAME, {"wyId", "officialName"}, read_teams),
    FeedFormat(_NAME, {"wyId", "shortName"}, read_nothing),  # coaches and referees
    FeedFormat(_NAME, {"wyId", "format", "area"}, read_nothing),  # competitions
    FeedFormat(_NAME, {"playerankScore"}, read_nothing),
    refusal(
        {"matches", "matchId", "dateutc"},
        "is Wyscout's list of a season's matches, which has no line-ups. Save each match as the "
        "API gives it at /matches/ID/events?fetch=match,teams,players",
    ),
]
