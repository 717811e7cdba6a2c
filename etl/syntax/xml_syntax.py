"""XML, parsed so that it cannot reach files or the network, or grow beyond its size."""

from typing import Any

from lxml import etree

from touchline.etl.feed import FeedError

Element = etree._Element

# With a parser target, resolve_entities=False would garble &amp;.
_SAFE: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "load_dtd": False}


def parse_xml(data: bytes, target: Any = None) -> Any:
    """The root element. Given an lxml parser `target`, what its close() returns instead."""
    try:
        return etree.fromstring(data, etree.XMLParser(target=target, **_SAFE))
    except etree.XMLSyntaxError as error:
        raise _malformed(error) from None


def xml_marks(head: bytes) -> set[str]:
    """The first few tags of a file, as "<tag" and "tag@attribute". They tell feeds apart.

    A file with a DOCTYPE raises FeedError.
    """
    marks = _Marks()
    try:
        etree.XMLParser(target=marks, **_SAFE).feed(head)  # type: ignore[arg-type]
    except _EnoughError:
        pass
    except etree.XMLSyntaxError as error:
        raise _malformed(error) from None
    return marks.found


class _EnoughError(Exception):
    """Stops the parser once the marks have been collected."""


class _Marks:
    """A parser target that collects the marks of the first TAGS tags."""

    TAGS = 4

    def __init__(self) -> None:
        self.found: set[str] = set()
        self.tags = 0

    def doctype(self, name: str, *identifiers: str | None) -> None:
        raise FeedError("declares a DOCTYPE, which no feed has and whose entities are unsafe")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = local_name(tag)
        self.found |= {f"<{tag}", *(f"{tag}@{name}" for name in attributes)}
        self.tags += 1
        if self.tags == self.TAGS:
            raise _EnoughError

    def close(self) -> None:
        pass


def local_name(tag: str) -> str:
    """A tag without its namespace."""
    return tag.rpartition("}")[2]


def child(parent: Element, path: str) -> Element:
    """The first element at `path` under `parent`. Raises FeedError if there is none."""
    found = parent.find(path)
    if found is None:
        raise FeedError(f"{path.replace('{*}', '')} is missing", place_of(parent))
    return found


def attributes_of(element: Element) -> dict[str, Any]:
    """A copy of the element's attributes, as a plain dict."""
    return dict(element.attrib)  # type: ignore[arg-type]


def place_of(element: Element) -> str:
    """Where the element is, for a message, such as "line 12, Player"."""
    line = f"line {element.sourceline}, " if element.sourceline else ""  # JSON has no lines
    return line + local_name(element.tag)


def _malformed(error: etree.XMLSyntaxError) -> FeedError:
    cause = str(error.msg).rpartition(", line")[0] or error.msg
    return FeedError(f"is cut short or is not well-formed XML: {cause}", f"line {error.lineno}")
