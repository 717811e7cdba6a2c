"""Opta F40: a season's squads. Only a snapshot, so it never says whom a player played for."""

from collections.abc import Iterator
from datetime import date

from touchline.etl.documents import Document
from touchline.etl.feed import SQUAD_LIST, Content, Details, Names, full_name_of
from touchline.etl.provider import FeedFormat
from touchline.etl.providers.opta.f7 import teams_of
from touchline.etl.providers.opta.syntax import PROVIDER_NAME, ROLES, id_of, london_time, stats_of
from touchline.etl.syntax.fields import optional_field
from touchline.etl.syntax.xml_syntax import Element, attributes_of, child, parse_xml, place_of


def read(document: Document) -> Iterator[Content]:
    """The `contents` of an XML file."""
    return contents(parse_xml(document.data))


def contents(root: Element) -> Iterator[Content]:
    """The names and details of the feed's players, and the names of its teams."""
    squads = child(root, "SoccerDocument")
    # Those who left during the season are listed only under PlayerChanges.
    players = [*squads.iterfind("PlayerChanges/Team/Player"), *squads.iterfind("Team/Player")]
    yield Names(
        PROVIDER_NAME,
        SQUAD_LIST,
        optional_field(attributes_of(root), "timestamp", london_time, place_of(root)),
        {id_of(player): _player(player) for player in players},
        teams_of(squads),
    )


def _player(player: Element) -> Details:
    stats, place = stats_of(player), place_of(player)

    def text(name: str) -> str | None:
        return optional_field(stats, name, str, place)

    return Details(
        text("known_name") or player.findtext("Name"),
        full_name_of(text("first_name"), text("middle_name"), text("last_name")),
        optional_field(stats, "birth_date", date.fromisoformat, place),
        optional_field(stats, "height", _measure, place),
        optional_field(stats, "weight", _measure, place),
        (text("preferred_foot") or "").lower().removeprefix("mostly ") or None,
        ROLES.get(player.findtext("Position", "")),
    )


def _measure(text: str) -> int | None:
    """A height or a weight, rounded. The feed writes 0 for unknown."""
    return round(float(text)) or None


FORMATS = [
    FeedFormat("Opta F40", {"<SoccerFeed", "SoccerDocument@season_id", "<Team"}, read),
]
