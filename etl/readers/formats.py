"""How a reader announces itself."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from touchline.etl.documents import MB, Document
from touchline.etl.feed import Content, FeedError
from touchline.etl.games import Game

MAX_MATCH_BYTES = 32 * MB  # real ones are 1 to 4 MB


@dataclass(frozen=True)
class Format:
    name: str
    # All must be found near the start: XML's "<tag" and "tag@attribute", or JSON's keys.
    marks: set[str]
    read: Callable[[Document], Iterable[Content | Game]]
    # Cuts a season into matches, which then load in parallel. It raises before it iterates.
    split: Callable[[bytes], Iterable[bytes]] | None = None
    # Events wait for the sheets that were started before them, and so are built only once.
    has_events: bool = False


def nothing(document: Document) -> list[Content]:
    """For a file that is published with a feed but holds nothing that we use."""
    return []


def check_match_size(size: int) -> None:
    if size > MAX_MATCH_BYTES:
        raise FeedError(f"is larger than this feed's limit of {MAX_MATCH_BYTES // MB} MB")
