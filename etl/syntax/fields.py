"""Reading one field, so that an error names it and says where it is."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, time, tzinfo
from typing import Any, TypeVar

from touchline.etl.feed import FeedError

T = TypeVar("T")


def iso_time(text: str, zone: tzinfo = UTC) -> datetime:
    """Parse an ISO 8601 time. One that has no offset is taken to be in `zone`."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def seconds_of(clock: time) -> float:
    """The seconds on a clock that a feed writes as a time of day, such as 00:45:03.211."""
    return clock.hour * 3600 + clock.minute * 60 + clock.second + clock.microsecond / 1e6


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
