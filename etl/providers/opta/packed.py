"""Opta's feeds as JSON, which is their XML written another way.

An element is an object. Its attributes are under "@attributes" and its text under "@value", and
every other key is the tag of a child, or of a list of them. A file holds one feed, or a list of
feeds that are each wrapped as {"url": ..., "data": feed}.
"""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from touchline.etl.documents import Document
from touchline.etl.feed import Content, FeedError
from touchline.etl.provider import FeedFormat
from touchline.etl.providers.opta import f1, f7, f24, f40
from touchline.etl.syntax.json_syntax import convert, parse_json
from touchline.etl.syntax.xml_syntax import Element

_Node = dict[str, Any]
_XML_TAGS = {"OptaFeed": "SoccerFeed", "OptaDocument": "SoccerDocument"}
_UNUSED_TAGS = {"PlayerLineUp", "Goal", "Booking", "Substitution"}  # and most of an F9's bulk


def read(document: Document) -> Iterator[Content]:
    """What each F24, F7, F9, F1 or F40 in the file holds."""
    for wrapper in convert(_as_list(parse_json(document.data, object)), list[_Node]):
        feed = convert(wrapper.get("data", wrapper), _Node, "data")
        if "Games" in feed:
            yield from _read_f24(feed["Games"], document)
        elif root := feed.get("OptaFeed") or feed.get("SoccerFeed"):
            yield from _read_soccer_feed(_element("SoccerFeed", root))
        else:
            raise FeedError("is Opta's JSON, but none of F24, F7, F9, F1 and F40")


def _read_f24(games: object, document: Document) -> Iterator[Content]:
    """Hand the tags straight to the F24 reader, since a tree of them would double the time."""
    target = f24.Target()
    target.start("Games", _attributes(games))
    for game in _children(games, "Game"):
        target.start("Game", _attributes(game))
        for event in _children(game, "Event"):
            target.start("Event", _attributes(event))
            for qualifier in _children(event, "Q"):
                target.start("Q", _attributes(qualifier))
    return f24.contents(target, document)


def _read_soccer_feed(root: Element) -> Iterator[Content]:
    if root.find("SoccerDocument/Competition") is not None:
        return f7.contents(root)
    if root.find("SoccerDocument/MatchData") is not None:
        return f1.contents(root)
    return f40.contents(root)


def _element(tag: str, node: object) -> Element:
    try:
        element = etree.Element(_XML_TAGS.get(tag, tag), _attributes(node))
        text = node.get("@value") if isinstance(node, dict) else node
        element.text = None if text is None else str(text)
    except ValueError as error:
        raise FeedError(str(error), tag) from None
    for child_tag in node if isinstance(node, dict) else ():
        if child_tag[:1].isupper() and child_tag not in _UNUSED_TAGS:
            element.extend(_element(child_tag, child) for child in _children(node, child_tag))
    return element


def _children(node: object, tag: str) -> list[Any]:
    return _as_list(node.get(tag, [])) if isinstance(node, dict) else []


def _as_list(value: Any) -> list[Any]:
    """A lone child is not written as a list."""
    return value if isinstance(value, list) else [value]


def _attributes(node: object) -> dict[str, str]:
    """The node's attributes as text. A time may come as an object, which has it in UTC."""
    attributes = node.get("@attributes") if isinstance(node, dict) else None
    if not isinstance(attributes, dict):
        return {}
    return {
        name: str(value.get("utc", value) if isinstance(value, dict) else value)
        for name, value in attributes.items()
        if value is not None
    }


_NAME = "Opta JSON"
FORMATS = [
    FeedFormat(_NAME, {"Games", "Game"}, read, has_events=True),
    # An F24 may follow an F9 in one file, and far from its start.
    FeedFormat(_NAME, {"OptaFeed"}, read),
    FeedFormat(_NAME, {"SoccerFeed"}, read),
]
