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
    """The document's format, and the parts to read in it: one for each match of a season's file.

    Any other document is its own only part. Raises FeedError if no provider's format fits.
    """
    head = as_utf8(document.data[:HEAD_BYTES], errors="ignore").lstrip()
    if head.startswith(b"<"):
        marks = xml_marks(document.data[:HEAD_BYTES])
    elif head.startswith((b"[", b"{")):
        marks = json_keys(head)
        document = replace(document, data=as_utf8(document.data))
    elif not head:
        raise FeedError("is empty")
    elif head.startswith(b"%PDF"):
        raise FeedError("is a PDF, not a feed")
    else:
        raise FeedError("is neither XML nor JSON, not a feed")

    format = next((format for format in FORMATS if format.marks <= marks), None)
    if format is None:
        known = ", ".join(dict.fromkeys(format.name for format in FORMATS))
        raise FeedError(f"is none of the feeds that Touchline reads ({known})")
    if format.split:
        return format, (replace(document, data=part) for part in format.split(document.data))
    check_match_size(len(document.data))
    return format, [document]
