"""Events that a delivery holds more than once."""

import msgspec
import numpy as np
from msgspec.structs import replace

from touchline.core.arrays import Integers
from touchline.etl.match.columns import EventColumns


def find_repeats(events: EventColumns) -> dict[int, int]:
    """For each exact repeat, the event that it repeats. Both are indexes into `events`.

    A repeat has the same type, moment, player, location and qualifiers. Its ids may be new.
    """
    repeats: dict[int, int] = {}
    originals: dict[bytes, int] = {}
    for seq in _possible_repeats(events).tolist():
        without_ids = replace(events.rows[seq], source_event_id="", attributes={})
        content = msgspec.json.encode(without_ids, order="deterministic")
        if (original := originals.setdefault(content, seq)) != seq:
            repeats[seq] = original
    return repeats


def _possible_repeats(events: EventColumns) -> Integers:
    """The indexes of the few events that share a moment, a type and a player with another."""
    keys = np.array([events.player, events.type, events.clock])
    order = np.lexsort(keys)
    is_like_next = (np.diff(keys[:, order]) == 0).all(axis=0)
    return np.union1d(order[:-1][is_like_next], order[1:][is_like_next])
