"""One match's events as whole columns, which is how everything after the reader sees them."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
from msgspec.structs import astuple

from touchline.core.arrays import Floats, Integers, Mask
from touchline.etl.feed import MAX_EVENTS, Event, FeedError
from touchline.etl.syntax.fields import field

NOBODY = -1  # the player of an event that has none; as an index, it finds the last item
# The most that each column of store.events can hold, either side of 0.
_STORABLE = {"provider_type_id": 1e9, "provider_sub_type_id": 1e9, "period": 3e4, "outcome": 3e4}
_MEASURES = ("clock_seconds", "x", "y", "end_x", "end_y")


class EventColumns:
    """One match's events, with an array for each field and a row for each event.

    The rows are in the feed's order, and an event's index is its `event_seq`. `rows` has the events
    themselves, and `stored` has the columns of store.events. A missing number is NaN. Too many
    events, or a value that cannot be stored, raise FeedError.
    """

    def __init__(self, events: Sequence[Event]) -> None:
        if not 0 < len(events) <= MAX_EVENTS:
            raise FeedError(f"has {len(events)} events in a match; the limit is 1 to {MAX_EVENTS}")
        self.rows = events
        columns = zip(*map(astuple, events), strict=True)
        self.stored: dict[str, Any] = dict(zip(Event.__struct_fields__, columns, strict=True))
        for name in (*_STORABLE, *_MEASURES):
            self.stored[name] = np.fromiter(self.stored[name], float)  # None is NaN
        for name, most in _STORABLE.items():
            self.refuse(np.abs(self.stored[name]) > most, f"{name} is too large")
        # By cause, the events that an interpreter could not make plays of.
        self.left_out: dict[str, list[Event]] = {}

        self.type: Integers = self.stored["provider_type_id"].astype(int)
        self.sub_type: Floats = self.stored["provider_sub_type_id"]
        self.period: Integers = self.stored["period"].astype(int)
        self.clock: Floats = self.stored["clock_seconds"]
        self.outcome: Floats = self.stored["outcome"]
        self.qualifiers: Sequence[dict[str, Any]] = self.stored["qualifiers"]
        self.team = np.array(self.stored["provider_team_id"], object)

        ids = self.stored["provider_player_id"]
        self.player_ids: list[str] = sorted(set(ids) - {None})
        numbers = {None: NOBODY} | {id: number for number, id in enumerate(self.player_ids)}
        # Each event's player, as an index into player_ids.
        self.player: Integers = np.fromiter(map(numbers.__getitem__, ids), int, len(events))

        # Every qualifier of every event, end to end, so that `has` need not walk them again.
        # For each one we keep a code for its id, and the index of its event.
        flat = list(chain.from_iterable(self.qualifiers))
        self.qualifier_counts = Counter(flat)
        self._codes = {qualifier: code for code, qualifier in enumerate(self.qualifier_counts)}
        self._flat_codes = np.fromiter(map(self._codes.__getitem__, flat), int, len(flat))
        self._flat_events = np.repeat(np.arange(len(events)), list(map(len, self.qualifiers)))

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, is_chosen: Mask) -> list[Event]:
        """The events for which `is_chosen` is true."""
        return [self.rows[seq] for seq in np.flatnonzero(is_chosen).tolist()]

    def has(self, *qualifiers: str) -> Mask:
        """Which events have any of these qualifiers. The value is ignored: it may be "" or "0"."""
        found = np.zeros(len(self), bool)
        for qualifier in self.qualifier_counts.keys() & map(str, qualifiers):
            found[self._flat_events[self._flat_codes == self._codes[qualifier]]] = True
        return found

    def numbers(self, qualifier: str, where: Mask | None = None) -> Floats:
        """A qualifier's number on each event, or NaN. `where` keeps only some of the events."""
        rows = self.rows if where is None else self.where(where)
        qualifier = str(qualifier)
        values = [row.qualifiers.get(qualifier) or "nan" for row in rows]
        try:
            return np.fromiter(map(float, values), float, len(rows))
        except ValueError:
            # Go through them again one by one, to name the event at fault.
            name = f"qualifier {qualifier}"
            for row, value in zip(rows, values, strict=True):
                field({name: value}, name, float, f"event {row.source_event_id}")
            raise

    def refuse(self, is_wrong: Mask, cause: str) -> None:
        """Raise a FeedError that names the first event that `is_wrong`, if there is one."""
        if is_wrong.any():
            raise FeedError(cause, f"event {self.rows[int(is_wrong.argmax())].source_event_id}")
