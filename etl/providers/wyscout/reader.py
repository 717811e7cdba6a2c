"""The public Wyscout set (Pappalardo and Massucco, 2019), in its published layout."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from functools import lru_cache, partial
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from touchline.core.vocabulary import Role
from touchline.etl.documents import Document
from touchline.etl.feed import (
    MATCH_SHEET,
    PERIOD_STARTS,
    SHOOT_OUT,
    SHOOT_OUT_START,
    SQUAD_LIST,
    Content,
    Details,
    Event,
    FeedError,
    MatchEvents,
    MatchSheet,
    Names,
    SeparateSheet,
    Side,
    Substitution,
    full_name_of,
)
from touchline.etl.provider import FeedFormat, check_match_size, read_nothing
from touchline.etl.syntax.fields import optional_field
from touchline.etl.syntax.json_syntax import parse_json

PROVIDER_NAME = "wyscout"
# The published files give these only as ids.
COMPETITIONS = {
    28: "World Cup",
    102: "European Championship",
    364: "Premier League",
    412: "Ligue 1",
    426: "Bundesliga",
    524: "Serie A",
    795: "La Liga",
}
COUNTRIES = {364: "England", 412: "France", 426: "Germany", 524: "Italy", 795: "Spain"}
SEASONS = {9291: "2016", 10078: "2018"} | dict.fromkeys(
    [181137, 181144, 181150, 181189, 181248], "2017/2018"
)
PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4, "P": SHOOT_OUT}
ROLES = {"GK": Role.GOALKEEPER, "DF": Role.DEFENDER, "MD": Role.MIDFIELDER, "FW": Role.FORWARD}
_PERIOD_START_SECONDS = {
    name: PERIOD_STARTS.get(period, SHOOT_OUT_START) for name, period in PERIODS.items()
}


class _Tag(Struct, gc=False, frozen=True):
    id: int


class _Point(Struct, gc=False):
    x: float | None = None
    y: float | None = None


class _InMatch(Struct, rename="camel", gc=False):
    match_id: int


class _Event(_InMatch, gc=False):
    id: int
    team_id: int
    player_id: int
    match_period: Literal["1H", "2H", "E1", "E2", "P"]
    event_sec: float
    event_id: int  # the type
    sub_event_id: int | Literal[""] | None
    positions: list[_Point]
    tags: tuple[_Tag, ...]


class _NamedEvent(_Event, gc=False):
    """One edition of the set has the numbers where the others have names."""

    event_id: int = msgspec.field(name="eventName")
    sub_event_id: int | Literal[""] | None = msgspec.field(name="subEventName")


def split_matches(data: bytes) -> Iterator[bytes]:
    """Cut a season's JSON array of events into an array for each match."""
    matches: dict[int, list[Raw]] = defaultdict(list)
    events = zip(parse_json(data, list[_InMatch]), parse_json(data, list[Raw]), strict=True)
    for event, text in events:
        matches[event.match_id].append(text)
    return (b"[" + b",".join(texts) + b"]" for texts in matches.values())


def read_events(
    document: Document, shape: type[Sequence[_Event]] = list[_Event]
) -> Iterator[Content]:
    """The events of one match, as `split_matches` cut it out. `shape` is the edition's type."""
    check_match_size(len(document.data))
    try:
        events = parse_json(document.data, shape)
    except FeedError as error:
        match_id = parse_json(document.data, list[_InMatch])[0].match_id
        raise FeedError(error.cause, f"match {match_id}, {error.place}") from None
    yield MatchEvents(PROVIDER_NAME, str(events[0].match_id), None, None, list(map(_event, events)))


_NO_POINTS = [_Point(), _Point()]


def _event(event: _Event) -> Event:
    start, end = (
        event.positions if len(event.positions) == 2 else (event.positions + _NO_POINTS)[:2]
    )
    return Event(
        str(event.id),
        event.event_id,
        event.sub_event_id or None,
        PERIODS[event.match_period],
        _PERIOD_START_SECONDS[event.match_period] + event.event_sec,
        str(event.team_id),
        str(event.player_id) if event.player_id else None,
        None,
        start.x,
        start.y,
        end.x,
        end.y,
        _qualifiers(event.tags),
        {},
    )


@lru_cache(4096)
def _qualifiers(tags: tuple[_Tag, ...]) -> dict[str, None]:
    """The tags as qualifiers. Events share these, since a season has only a few hundred sets."""
    return {str(tag.id): None for tag in tags}


class _SquadEntry(Struct, rename="camel"):
    player_id: int
    red_cards: int | Literal["null"] | None = None  # the minute, or 0


class _Substitution(Struct, rename="camel"):
    player_in: int
    player_out: int
    minute: int


class _Formation(Struct):
    lineup: list[_SquadEntry] = []
    bench: list[_SquadEntry] = []
    substitutions: list[_Substitution] | Literal["null"] | None = None


class _Team(Struct, rename="camel"):
    team_id: int
    side: str
    score: int
    score_extra_time: int = msgspec.field(default=0, name="scoreET")
    formation: _Formation | None = None


class _Match(Struct, rename="camel"):
    wy_id: int
    competition_id: int
    season_id: int
    dateutc: Annotated[datetime, Meta(tz=False)]
    status: str
    teams_data: dict[str, _Team]
    label: str = ""
    gameweek: int | None = None


def read_matches(document: Document) -> Iterator[Content]:
    """A sheet with line-ups for each match in the file, and then the competition's country."""
    competitions = {}
    for match in parse_json(document.data, list[_Match]):
        teams = {team.side: team for team in match.teams_data.values()}
        if teams.keys() != {"home", "away"}:
            raise FeedError("teamsData needs a home and an away side", f"match {match.wy_id}")
        # "Home - Away, 1 - 0" names the teams until teams.json does.
        label = re.fullmatch(r"(.+) - (.+), \d+ - \d+.*", _unescape(match.label) or "")
        sheet = MatchSheet(
            str(match.competition_id),
            COMPETITIONS.get(match.competition_id),
            SEASONS.get(match.season_id, f"Season {match.season_id}"),
            match.dateutc.replace(tzinfo=UTC),
            _side(teams["home"], label[1] if label else None),
            _side(teams["away"], label[2] if label else None),
            match.gameweek or None,
            match.status.strip().lower() == "played",
        )
        yield SeparateSheet(PROVIDER_NAME, str(match.wy_id), None, sheet)
        competitions[sheet.competition_id] = Details(country=COUNTRIES.get(match.competition_id))
    yield Names(PROVIDER_NAME, MATCH_SHEET, competitions=competitions)


def _side(team: _Team, name: str | None) -> Side:
    formation = team.formation or _Formation()
    changes = formation.substitutions if isinstance(formation.substitutions, list) else []
    return Side(
        str(team.team_id),
        name,
        max(team.score, team.score_extra_time),  # the second is a running total, or 0
        [str(player.player_id) for player in formation.lineup],
        [
            Substitution(c.minute, _player_id(c.player_out), _player_id(c.player_in))
            for c in changes
        ],
        {
            str(player.player_id): player.red_cards
            for player in formation.lineup + formation.bench
            if isinstance(player.red_cards, int) and player.red_cards
        },
    )


def _player_id(player_id: int) -> str | None:
    """The feed writes 0 for a player whom it does not know."""
    return str(player_id) if player_id else None


class _Role(Struct):
    code2: str | None = None


class _Player(Struct, rename="camel"):
    wy_id: int
    short_name: str | None = None
    first_name: str | None = None
    last_name: str | None = None
    birth_date: str | None = None
    height: int | Literal["", "null"] | None = None
    weight: int | Literal["", "null"] | None = None
    foot: str | None = None
    role: _Role | None = None


def read_players(document: Document) -> Iterator[Content]:
    """The names and details of the players in players.json."""
    players = {str(p.wy_id): _player(p) for p in parse_json(document.data, list[_Player])}
    yield Names(PROVIDER_NAME, SQUAD_LIST, players=players)


def _player(player: _Player) -> Details:
    born = {"birthDate": player.birth_date}
    return Details(
        _unescape(player.short_name),
        full_name_of(_unescape(player.first_name), _unescape(player.last_name)),
        optional_field(born, "birthDate", date.fromisoformat, f"player {player.wy_id}"),
        _measure(player.height),
        _measure(player.weight),
        _unescape(player.foot),
        ROLES.get((player.role.code2 or "").strip().upper()) if player.role else None,
    )


def _measure(value: Any) -> int | None:
    return value if isinstance(value, int) and value else None


class _Club(Struct, rename="camel"):
    wy_id: int
    name: str


def read_teams(document: Document) -> Iterator[Content]:
    """The names of the teams in teams.json."""
    clubs = parse_json(document.data, list[_Club])
    teams = {str(club.wy_id): Details(_unescape(club.name)) for club in clubs}
    yield Names(PROVIDER_NAME, SQUAD_LIST, teams=teams)


def _unescape(text: str | None) -> str | None:
    r"""Names are escaped twice, so a literal \u00e9 is left after parsing."""
    if not text or text == "null":
        return None
    text = re.sub(r"\\u(?!d[89a-f])([0-9a-f]{4})", lambda m: chr(int(m[1], 16)), text, flags=re.I)
    return text.replace("\N{SOFT HYPHEN}", "").strip()


_NAME = "Wyscout"
FORMATS = [
    FeedFormat(_NAME, {"matchPeriod", "eventId"}, read_events, split_matches, has_events=True),
    FeedFormat(
        _NAME,
        {"matchPeriod", "eventSec"},
        partial(read_events, shape=list[_NamedEvent]),
        split_matches,
        has_events=True,
    ),
    FeedFormat(_NAME, {"wyId", "teamsData"}, read_matches),
    FeedFormat(_NAME, {"wyId", "shortName", "role", "code2"}, read_players),
    FeedFormat(_NAME, {"wyId", "officialName"}, read_teams),
    FeedFormat(_NAME, {"wyId", "shortName"}, read_nothing),  # coaches and referees
    FeedFormat(_NAME, {"wyId", "format", "area"}, read_nothing),  # competitions
    FeedFormat(_NAME, {"playerankScore"}, read_nothing),
]
