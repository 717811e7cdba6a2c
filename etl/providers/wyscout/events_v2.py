"""Events in version 2 of Wyscout's format, which is that of the public set."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Literal

import msgspec
from msgspec import Raw, Struct

from touchline.etl.feed import (
    PERIOD_STARTS,
    SHOOT_OUT_START,
    Event,
    FeedError,
)
from touchline.etl.provider import check_match_size
from touchline.etl.providers.wyscout.ids import PERIODS
from touchline.etl.syntax.json_syntax import parse_json

_PERIOD_START_SECONDS = {
    name: PERIOD_STARTS.get(period, SHOOT_OUT_START) for name, period in PERIODS.items()
}


class _Tag(Struct, gc=False, frozen=True):
    id: int


class _Point(Struct, gc=False):
    x: float | None = None
    y: float | None = None


class _InMatch(Struct, rename="camel", gc=False):
    match_id: int


class _Event(_InMatch, gc=False):
    id: int
    team_id: int
    player_id: int
    match_period: Literal["1H", "2H", "E1", "E2", "P"]
    event_sec: float
    event_id: int  # the type
    sub_event_id: int | Literal[""] | None
    positions: list[_Point]
    tags: tuple[_Tag, ...]


class _NamedEvent(_Event, gc=False):
    """One edition of the set has the numbers where the others have names."""

    event_id: int = msgspec.field(name="eventName")
    sub_event_id: int | Literal[""] | None = msgspec.field(name="subEventName")


def split_matches(data: bytes) -> Iterator[bytes]:
    """Cut a season's JSON array of events into an array for each match."""
    matches: dict[int, list[Raw]] = defaultdict(list)
    events = zip(parse_json(data, list[_InMatch]), parse_json(data, list[Raw]), strict=True)
    for event, text in events:
        matches[event.match_id].append(text)
    return (b"[" + b",".join(texts) + b"]" for texts in matches.values())


def read_events(
    data: bytes, shape: type[Sequence[_Event]] = list[_Event]
) -> tuple[str, list[Event]]:
    """The match's id and events, from its JSON array. `shape` is the edition's type."""
    check_match_size(len(data))
    try:
        events = parse_json(data, shape)
    except FeedError as error:
        match_id = parse_json(data, list[_InMatch])[0].match_id
        raise FeedError(error.cause, f"match {match_id}, {error.place}") from None
    return str(events[0].match_id), list(map(_event, events))


def read_named_events(data: bytes) -> tuple[str, list[Event]]:
    """As `read_events`, for the edition that has numbers in place of the types' names."""
    return read_events(data, list[_NamedEvent])


_NO_POINTS = [_Point(), _Point()]


def _event(event: _Event) -> Event:
    start, end = (
        event.positions if len(event.positions) == 2 else (event.positions + _NO_POINTS)[:2]
    )
    return Event(
        str(event.id),
        event.event_id,
        event.sub_event_id or None,
        PERIODS[event.match_period],
        _PERIOD_START_SECONDS[event.match_period] + event.event_sec,
        str(event.team_id),
        str(event.player_id) if event.player_id else None,
        None,
        start.x,
        start.y,
        end.x,
        end.y,
        _qualifiers(event.tags),
        {},
    )


@lru_cache(4096)
def _qualifiers(tags: tuple[_Tag, ...]) -> dict[str, None]:
    """The tags as qualifiers. Events share these, since a season has only a few hundred sets."""
    return {str(tag.id): None for tag in tags}
