"""What a provider brings: the formats of its files, and an interpreter of its events."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from touchline.etl.documents import MB, Document
from touchline.etl.feed import Content, FeedError
from touchline.etl.match.interpretation import Interpreter

MAX_MATCH_BYTES = 32 * MB  # real ones are 1 to 4 MB

# Two marks that stand for a kind of file. A table's other marks are the words at its top.
WEB_PAGE, TABLE = "a web page", "a table"

T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class FeedFormat(Generic[T_co]):
    """One kind of file: how to recognise it, and how to read it."""

    name: str
    # All must be found near the start: XML's "<tag" and "tag@attribute", or JSON's keys.
    marks: set[str]
    read: Callable[[Document], Iterable[T_co]]
    # Cuts a season into matches, which then load in parallel. It must raise any error when it is
    # called, and not while its result is iterated.
    split: Callable[[bytes], Iterable[bytes]] | None = None
    # A file of events waits for the match sheets ahead of it, so that its match is built only once.
    has_events: bool = False


@dataclass(frozen=True)
class Provider:
    """A source of football events. Its folder in `etl/providers/` exports one, as PROVIDER."""

    name: str  # as it is stored, and as users write it in provider:id
    formats: Sequence[FeedFormat[Content]]  # a file is in the first whose marks it has
    interpret: Interpreter
    # What to tell a user whose events came without a match sheet.
    missing_sheet: str = "Load the file that has their fixtures."


def read_nothing(document: Document) -> list[Content]:
    """The reader of a file that is published with a feed, but holds nothing that we use."""
    return []


def refusal(marks: set[str], cause: str) -> FeedFormat[Content]:
    """A format that we know and cannot use. `cause` says what it is, and what to do instead."""
    return FeedFormat("", marks, partial(_refuse, cause))


def _refuse(cause: str, document: Document) -> list[Content]:
    raise FeedError(cause)


def check_match_size(size: int) -> None:
    """Raise FeedError if so many bytes are too many for one match."""
    if size > MAX_MATCH_BYTES:
        raise FeedError(f"is larger than this feed's limit of {MAX_MATCH_BYTES // MB} MB")
