"""Opta F1: a season's fixtures and results."""

from collections.abc import Iterator

from touchline.etl.documents import Document
from touchline.etl.feed import MATCH_SHEET, Content, Details, MatchSheet, Names, SeparateSheet
from touchline.etl.provider import FeedFormat
from touchline.etl.providers.opta.f7 import fixture_of, teams_of
from touchline.etl.providers.opta.syntax import PROVIDER_NAME, id_of, london_time, season_of
from touchline.etl.syntax.fields import field, optional_field
from touchline.etl.syntax.xml_syntax import Element, attributes_of, child, parse_xml, place_of


def read(document: Document) -> Iterator[Content]:
    """The `contents` of an XML file."""
    return contents(parse_xml(document.data))


def contents(root: Element) -> Iterator[Content]:
    """The names of the competition and its teams, and a sheet for each match that is over."""
    issued_at = optional_field(attributes_of(root), "timestamp", london_time, place_of(root))
    season = child(root, "SoccerDocument")
    about, place = attributes_of(season), place_of(season)
    competition_id, name = field(about, "competition_id", str, place), about.get("competition_name")
    competitions = {competition_id: Details(name)}
    yield Names(PROVIDER_NAME, MATCH_SHEET, issued_at, {}, teams_of(season), competitions)
    for match in season.iterfind("MatchData"):
        info = child(match, "MatchInfo")
        if info.get("Period") == "FullTime":
            matchday = optional_field(attributes_of(info), "MatchDay", int, place_of(info))
            sheet = MatchSheet(
                competition_id, name, season_of(about, place), *fixture_of(match), matchday, True
            )
            yield SeparateSheet(PROVIDER_NAME, id_of(match), issued_at, sheet)


FORMATS = [FeedFormat("Opta F1", {"<SoccerFeed", "SoccerDocument@season_id", "<MatchData"}, read)]
