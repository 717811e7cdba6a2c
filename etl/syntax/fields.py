"""Reading one field, so that an error names it and says where it is."""

from collections.abc import Callable, Mapping
from datetime import UTC, datetime, tzinfo
from typing import Any, TypeVar

from touchline.etl.feed import FeedError

T = TypeVar("T")


def iso_time(text: str, zone: tzinfo = UTC) -> datetime:
    """`zone` is that of a time without an offset."""
    time = datetime.fromisoformat(text)
    return time if time.tzinfo else time.replace(tzinfo=zone)


def field(source: Mapping[str, Any], name: str, parse: Callable[[Any], T], place: str) -> T:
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
    if source.get(name) in (None, "", "Unknown", "null"):
        return None
    return field(source, name, parse, place)
