"""XML, parsed so that it cannot reach files or the network, or grow beyond its size."""

from typing import Any

from lxml import etree

from touchline.etl.feed import FeedError

Element = etree._Element

# With a parser target, resolve_entities=False would garble &amp;.
_SAFE: dict[str, Any] = {"resolve_entities": "internal", "no_network": True, "load_dtd": False}


def parse_xml(data: bytes, target: Any = None) -> Any:
    """The root element, or what the target's close() returns."""
    try:
        return etree.fromstring(data, etree.XMLParser(target=target, **_SAFE))
    except etree.XMLSyntaxError as error:
        raise _malformed(error) from None


def xml_marks(head: bytes) -> set[str]:
    """The first few tags and their attributes' names, which tell feeds apart."""
    marks = _Marks()
    try:
        etree.XMLParser(target=marks, **_SAFE).feed(head)  # type: ignore[arg-type]
    except _EnoughError:
        pass
    except etree.XMLSyntaxError as error:
        raise _malformed(error) from None
    return marks.found


class _EnoughError(Exception):
    pass


class _Marks:
    TAGS = 4

    def __init__(self) -> None:
        self.found: set[str] = set()
        self.tags = 0

    def doctype(self, name: str, *identifiers: str | None) -> None:
        self._refuse_html(name)
        raise FeedError("declares a DOCTYPE, which no feed has and whose entities are unsafe")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._refuse_html(tag)
        tag = local_name(tag)
        self.found |= {f"<{tag}", *(f"{tag}@{name}" for name in attributes)}
        self.tags += 1
        if self.tags == self.TAGS:
            raise _EnoughError

    def close(self) -> None:
        pass

    def _refuse_html(self, name: str) -> None:
        if local_name(name).lower() == "html":
            raise FeedError("is a web page, not a feed; the download probably failed")


def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def child(parent: Element, path: str) -> Element:
    found = parent.find(path)
    if found is None:
        raise FeedError(f"{path.replace('{*}', '')} is missing", place_of(parent))
    return found


def attributes_of(element: Element) -> dict[str, Any]:
    return dict(element.attrib)  # type: ignore[arg-type]


def place_of(element: Element) -> str:
    return f"line {element.sourceline}, {local_name(element.tag)}"


def _malformed(error: etree.XMLSyntaxError) -> FeedError:
    cause = str(error.msg).rpartition(", line")[0] or error.msg
    return FeedError(f"is cut short or is not well-formed XML: {cause}", f"line {error.lineno}")
