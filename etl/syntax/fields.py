"""Reading one field, so that an error names it and says where it is."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, tzinfo
from typing import Any, TypeVar

from touchline.etl.feed import FeedError

T = TypeVar("T")


def iso_time(text: str, zone: tzinfo = UTC) -> datetime:
    """Parse an ISO 8601 time. One that has no offset is taken to be in `zone`."""
    time = datetime.fromisoformat(text)
    return time if time.tzinfo else time.replace(tzinfo=zone)


def field(source: Mapping[str, Any], name: str, parse: Callable[[Any], T], place: str) -> T:
    """The value called `name` in `source`, converted by `parse`.

    If it is missing or cannot be parsed, the FeedError gives its name and its `place` in the file.
    """
    value = source.get(name)
    if value is None or value == "":
        raise FeedError(f"{name} is missing", place)
    try:
        return parse(value)
    except (ValueError, OverflowError):
        raise FeedError(f"{name} cannot be {str(value)[:40]!r}", place) from None


def optional_field(
    source: Mapping[str, Any], name: str, parse: Callable[[Any], T], place: str
) -> T | None:
    """As `field`, but None if the value is absent, empty, "Unknown" or "null"."""
    if source.get(name) in (None, "", "Unknown", "null"):
        return None
    return field(source, name, parse, place)
