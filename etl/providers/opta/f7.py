"""Opta F7 and F9: a match's result and its players' names. Line-ups come from the F24."""

from collections.abc import Iterator
from datetime import datetime

from touchline.etl.documents import Document
from touchline.etl.feed import (
    MATCH_SHEET,
    Content,
    Details,
    MatchSheet,
    Names,
    SeparateSheet,
    Side,
    full_name_of,
)
from touchline.etl.provider import FeedFormat
from touchline.etl.providers.opta.syntax import (
    PROVIDER_NAME,
    ROLES,
    id_of,
    london_time,
    season_of,
    stats_of,
)
from touchline.etl.syntax.fields import field, optional_field
from touchline.etl.syntax.xml_syntax import Element, attributes_of, child, parse_xml, place_of


def read(document: Document) -> Iterator[Content]:
    """The `contents` of an XML file."""
    return contents(parse_xml(document.data))


def contents(root: Element) -> Iterator[Content]:
    """For each match in the feed, the names of its players and teams, and then its sheet."""
    issued_at = optional_field(attributes_of(root), "TimeStamp", london_time, place_of(root))
    # A second leg comes with the first.
    for match in root.iterfind("SoccerDocument"):
        players = {id_of(player): _player(player) for player in match.iterfind("Team/Player")}
        yield Names(PROVIDER_NAME, MATCH_SHEET, issued_at, players, teams_of(match))
        yield SeparateSheet(PROVIDER_NAME, id_of(match), issued_at, _sheet(match))


def _sheet(match: Element) -> MatchSheet:
    competition = child(match, "Competition")
    stats, info = stats_of(competition), child(match, "MatchData/MatchInfo")
    return MatchSheet(
        id_of(competition),
        competition.findtext("Name"),
        season_of(stats, place_of(competition)),
        *fixture_of(child(match, "MatchData")),
        optional_field(stats, "matchday", int, place_of(competition)),
        is_finished=match.get("Type") == "Result" or info.get("Period") == "FullTime",
    )


def teams_of(parent: Element) -> dict[str, Details]:
    """The name of each Team in `parent`, by its id."""
    return {id_of(team): Details(team.findtext("Name")) for team in parent.iterfind("Team")}


def fixture_of(match_data: Element) -> tuple[datetime, Side, Side]:
    """The kick-off, the home side and the away side in a MatchData."""
    info = child(match_data, "MatchInfo")
    return (
        field({"Date": info.findtext("Date")}, "Date", london_time, place_of(info)),
        _side(child(match_data, "TeamData[@Side='Home']")),
        _side(child(match_data, "TeamData[@Side='Away']")),
    )


def _side(team: Element) -> Side:
    goals = optional_field(attributes_of(team), "Score", int, place_of(team))
    return Side(id_of(team, "TeamRef"), goals=goals)


def _player(player: Element) -> Details:
    known_name = player.findtext("PersonName/Known")
    full_name = full_name_of(
        player.findtext("PersonName/First"), player.findtext("PersonName/Last")
    )
    return Details(known_name or full_name, full_name, role=ROLES.get(player.get("Position", "")))


FORMATS = [FeedFormat("Opta F7/F9", {"<SoccerFeed", "SoccerDocument@uID", "<Competition"}, read)]
