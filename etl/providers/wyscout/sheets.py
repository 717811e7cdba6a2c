"""Wyscout's matches, players and teams, which are alike in every version."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from touchline.core.vocabulary import Role
from touchline.etl.documents import Document
from touchline.etl.feed import (
    MATCH_SHEET,
    SQUAD_LIST,
    Content,
    Details,
    FeedError,
    MatchSheet,
    Names,
    SeparateSheet,
    Side,
    Substitution,
    full_name_of,
)
from touchline.etl.syntax.fields import optional_field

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
ROLES = {"GK": Role.GOALKEEPER, "DF": Role.DEFENDER, "MD": Role.MIDFIELDER, "FW": Role.FORWARD}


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


class Match(Struct, rename="camel"):
    """A match, with its line-ups."""

    wy_id: int
    competition_id: int
    season_id: int
    dateutc: Annotated[datetime, Meta(tz=False)]
    status: str
    teams_data: dict[str, _Team]
    label: str = ""
    gameweek: int | None = None


def sheets_of(matches: list[Match], document: Document) -> Iterator[Content]:
    """A sheet with line-ups for each match, and then the competition's country."""
    competitions = {}
    for match in matches:
        teams = {team.side: team for team in match.teams_data.values()}
        if teams.keys() != {"home", "away"}:
            raise FeedError("teamsData needs a home and an away side", f"match {match.wy_id}")
        # "Home - Away, 1 - 0" names the teams until teams.json does.
        label = re.fullmatch(r"(.+) - (.+), \d+ ?- ?\d+.*", _unescape(match.label) or "")
        sheet = MatchSheet(
            str(match.competition_id),
            COMPETITIONS.get(match.competition_id, document.competition),
            SEASONS.get(match.season_id, document.season or f"Season {match.season_id}"),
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


class Player(Struct, rename="camel"):
    """A player's details."""

    wy_id: int
    short_name: str | None = None
    first_name: str | None = None
    last_name: str | None = None
    birth_date: str | None = None
    height: int | Literal["", "null"] | None = None
    weight: int | Literal["", "null"] | None = None
    foot: str | None = None
    role: _Role | None = None


def _player(player: Player) -> Details:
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


class Club(Struct, rename="camel"):
    """A team."""

    wy_id: int
    name: str
    gender: str | None = None


def names_of(players: list[Player], clubs: list[Club]) -> Names:
    """The names and details of these players and teams."""
    return Names(
        PROVIDER_NAME,
        SQUAD_LIST,
        players={str(player.wy_id): _player(player) for player in players},
        teams={str(club.wy_id): Details(_unescape(club.name)) for club in clubs},
    )


def _unescape(text: str | None) -> str | None:
    r"""Names are escaped twice, so a literal \u00e9 is left after parsing."""
    if not text or text == "null":
        return None
    text = re.sub(r"\\u(?!d[89a-f])([0-9a-f]{4})", lambda m: chr(int(m[1], 16)), text, flags=re.I)
    return text.replace("\N{SOFT HYPHEN}", "").strip()
