"""Events that a delivery holds more than once."""

import numpy as np

from touchline.etl.columns import EventColumns, Integers
from touchline.etl.feed import Event


def find_repeats(events: EventColumns) -> dict[int, int]:
    """For each exact repeat, the event that it repeats. Both are places in `events`.

    A repeat has the same type, moment, player, place and qualifiers. Its ids may be new.
    """
    repeats: dict[int, int] = {}
    originals: dict[object, list[int]] = {}
    for seq in _alike(events).tolist():
        event = events.rows[seq]
        earlier = originals.setdefault(_content(event), [])
        same = [other for other in earlier if events.qualifiers[other] == event.qualifiers]
        if same:
            repeats[seq] = same[0]
        else:
            earlier.append(seq)
    return repeats


def _alike(events: EventColumns) -> Integers:
    """The few events that share a moment, a type and a player with another."""
    keys = np.array([events.player, events.type, events.clock])
    order = np.lexsort(keys)
    is_like_next = (np.diff(keys[:, order]) == 0).all(axis=0)
    return np.union1d(order[:-1][is_like_next], order[1:][is_like_next])


def _content(event: Event) -> object:
    return (
        event.provider_type_id,
        event.provider_sub_type_id,
        event.period,
        event.clock_seconds,
        event.provider_team_id,
        event.provider_player_id,
        event.outcome,
        str([event.x, event.y, event.end_x, event.end_y]),  # as text, since NaN equals nothing
    )
