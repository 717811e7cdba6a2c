"""Which provider's format a file is in, by what the file holds and never by its name."""

from collections.abc import Iterable
from dataclasses import replace

from touchline.etl.documents import Document
from touchline.etl.feed import Content, FeedError
from touchline.etl.provider import FeedFormat, check_match_size
from touchline.etl.providers import PROVIDERS
from touchline.etl.syntax.json_syntax import as_utf8, json_keys
from touchline.etl.syntax.xml_syntax import xml_marks

FORMATS = [format for provider in PROVIDERS.values() for format in provider.formats]
HEAD_BYTES = 64 * 1024


def recognise(document: Document) -> tuple[FeedFormat[Content], Iterable[Document]]:
    """The document's format, with the document: a match at a time, if it holds a season."""
    head = as_utf8(document.data[:HEAD_BYTES], errors="ignore").lstrip()
    if head.startswith(b"<"):
        marks = xml_marks(document.data[:HEAD_BYTES])
    elif head.startswith((b"[", b"{")):
        marks = json_keys(head)
        document = replace(document, data=as_utf8(document.data))
    elif not head:
        raise FeedError("is empty")
    else:
        raise FeedError(
            f"is {'a PDF' if head.startswith(b'%PDF') else 'neither XML nor JSON'}, not a feed"
        )

    format = next((format for format in FORMATS if format.marks <= marks), None)
    if format is None:
        known = ", ".join(dict.fromkeys(format.name for format in FORMATS))
        raise FeedError(f"is none of the feeds that Touchline reads ({known})")
    if format.split:
        return format, (replace(document, data=part) for part in format.split(document.data))
    check_match_size(len(document.data))
    return format, [document]
