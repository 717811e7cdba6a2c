"""Which provider's format a file is in, by what the file holds and never by its name."""

import re
from collections.abc import Iterable
from dataclasses import replace

from touchline.etl.documents import Document
from touchline.etl.feed import Content, FeedError
from touchline.etl.provider import TABLE, WEB_PAGE, FeedFormat, check_match_size
from touchline.etl.providers import PROVIDERS
from touchline.etl.syntax.json_syntax import as_utf8, json_keys
from touchline.etl.syntax.xml_syntax import xml_marks

FORMATS = [format for provider in PROVIDERS.values() for format in provider.formats]
HEAD_BYTES = 64 * 1024
TOP_BYTES = 4 * 1024  # in which a page's first tag, or a table's headings, must come
_HTML = re.compile(rb"<!doctype\s+html|<html[\s>]", re.I)
# Files that are left among feeds, by how they begin.
_OTHER_FILES = {
    b"%PDF": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"PAR1": "a Parquet table",
    b"\x80\x04": "a Python pickle",
    b"\x80\x05": "a Python pickle",
    b"\xd0\xcf\x11\xe0": "an Office document",
}
_REMEDY = "Give the provider's own XML or JSON"


def recognise(document: Document) -> tuple[FeedFormat[Content], Iterable[Document]]:
    """The document's format, and the parts to read in it: one for each match of a season's file.

    Any other document is its own only part. If no provider's format fits, the FeedError says what
    the file seems to be.
    """
    for start, kind in _OTHER_FILES.items():
        if document.data.startswith(start):
            raise FeedError(f"is {kind}, not a feed. {_REMEDY}")
    if ".xlsx/" in document.path.lower():
        raise FeedError("is part of a workbook, not a feed. Save a fixtures sheet as CSV")
    head = as_utf8(document.data[:HEAD_BYTES], errors="ignore").lstrip()
    if not head:
        raise FeedError("is empty")
    if head.startswith(b"<") and _HTML.search(head[:TOP_BYTES]):
        kind, marks = "a web page", {WEB_PAGE}
    elif head.startswith(b"<"):
        kind, marks = "XML", xml_marks(document.data[:HEAD_BYTES])
    elif head.startswith((b"[", b"{")):
        kind, marks = "JSON", json_keys(head)
        document = replace(document, data=as_utf8(document.data))
    else:
        words = re.findall(rb"[a-z]+", head[:TOP_BYTES].lower())
        kind, marks = "neither XML nor JSON", {TABLE, *map(bytes.decode, words)}

    format = next((format for format in FORMATS if format.marks <= marks), None)
    if format is None:
        known = ", ".join(dict.fromkeys(format.name for format in FORMATS if format.name))
        raise FeedError(f"is {kind}, and none of the feeds that Touchline reads ({known})")
    if format.split:
        return format, (replace(document, data=part) for part in format.split(document.data))
    check_match_size(len(document.data))
    return format, [document]
