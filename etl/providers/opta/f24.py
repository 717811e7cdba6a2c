"""Opta F24: every event of one match."""

from collections.abc import Iterator

from touchline.etl.documents import Document
from touchline.etl.feed import Content, Event, FeedError, MatchEvents, MatchSheet, Side
from touchline.etl.provider import FeedFormat
from touchline.etl.providers.opta.syntax import (
    PROVIDER_NAME,
    EventKeys,
    keep_repeat,
    london_time,
    season_of,
)
from touchline.etl.syntax.fields import field, optional_field
from touchline.etl.syntax.xml_syntax import parse_xml

EVENT_KEYS = EventKeys("type_id", "period_id", "min", "sec", "team_id", "player_id")


class Target:
    """Takes tags straight from the parser, which is much faster than walking a tree."""

    def __init__(self) -> None:
        self.root: dict[str, str] = {}
        self.games: list[tuple[dict[str, str], list[Event]]] = []
        self.events: list[Event] = []
        self.qualifiers: dict[str, str | None] = {}

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        """Take in one opening tag."""
        if tag == "Q":
            qualifier_id = attributes.get("qualifier_id")
            if qualifier_id and qualifier_id not in self.qualifiers:
                self.qualifiers[qualifier_id] = attributes.get("value")
            elif qualifier_id and self.events:
                keep_repeat(self.events[-1], qualifier_id, attributes.get("value"))
            elif self.events:
                raise FeedError(
                    "qualifier_id is missing", f"event {self.events[-1].source_event_id}"
                )
        elif tag == "Event":
            self.qualifiers = {}
            self.events.append(EVENT_KEYS.event(attributes or {}, self.qualifiers))
        elif tag == "Game":
            self.events = []
            self.games.append((attributes, self.events))
        elif tag == "Games":
            self.root = attributes

    def close(self) -> None:
        """Do nothing. The parser needs it."""


def read(document: Document) -> Iterator[Content]:
    """The `contents` of an XML file."""
    target = Target()
    parse_xml(document.data, target)
    return contents(target, document)


def contents(target: Target, document: Document) -> Iterator[Content]:
    """The events of each game that `target` took in, with the game's own sheet as their header."""
    issued_at = optional_field(target.root, "timestamp", london_time, "Games")
    for game, events in target.games:
        match_id = field(game, "id", str, "Game")
        yield MatchEvents(PROVIDER_NAME, match_id, issued_at, _header(game, document), events)


def _side(game: dict[str, str], side: str) -> Side:
    return Side(
        field(game, f"{side}_team_id", str, "Game"),
        game.get(f"{side}_team_name") or None,
        optional_field(game, f"{side}_score", int, "Game"),
    )


def _header(game: dict[str, str], document: Document) -> MatchSheet:
    home, away = _side(game, "home"), _side(game, "away")
    return MatchSheet(
        field(game, "competition_id", str, "Game"),
        game.get("competition_name", document.competition),
        season_of({"season_name": document.season} | game, "Game"),
        field(game, "game_date", london_time, "Game"),
        home,
        away,
        optional_field(game, "matchday", int, "Game"),
    )


FORMATS = [FeedFormat("Opta F24", {"<Games", "<Game"}, read, has_events=True)]
