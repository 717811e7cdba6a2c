"""Ways in which a delivery goes wrong, done to any provider's events."""

from functools import partial
from random import Random

import numpy as np
from lxml import etree
from msgspec.structs import replace

from support.feeds.opta import add_element, read
from touchline.etl.feed import PERIOD_STARTS

# Period markers, line-ups, cards and substitutions, which a damaged delivery tends to keep.
OPTA_MARKERS = {17, 18, 19, 20, 21, 30, 32, 34, 37, 40}
MARKERS = {
    "opta": OPTA_MARKERS,
    "statsperform": OPTA_MARKERS,
    "statsbomb": {18, 19, 24, 34, 35, 36},
    "wyscout": set(),
}
WHISTLES = {"opta": 30, "statsperform": 30, "statsbomb": 34}


def without(provider, events, is_lost):
    return [e for e in events if e.provider_type_id in MARKERS[provider] or not is_lost(e)]


def second_half_lost(provider, events):
    return without(provider, events, lambda event: event.period == 2)


def quarter_hour_lost(provider, events):
    return without(provider, events, lambda event: 900 < event.clock_seconds < 1800)


def one_side_lost(provider, events, from_minute=0):
    team = events[0].provider_team_id
    return without(
        provider,
        events,
        lambda event: event.provider_team_id == team and event.clock_seconds >= 60 * from_minute,
    )


def thinned(provider, events, share=0.5):
    random = Random(len(events))
    return without(provider, events, lambda event: random.random() < share)


def doubled(provider, events):
    return [copy for event in events for copy in (event, event)]


def doubled_under_new_ids(provider, events):
    return events + [replace(e, source_event_id=f"9{e.source_event_id}") for e in events]


def doubled_a_second_later(provider, events):
    return [
        copy
        for e in events
        for copy in (
            e,
            replace(e, source_event_id=f"9{e.source_event_id}", clock_seconds=e.clock_seconds + 1),
        )
    ]


def mirrored(provider, events, axes="x", periods=(1, 2, 3, 4)):
    sizes = {"x": 120, "y": 80} if provider == "statsbomb" else {"x": 100, "y": 100}

    def flip(value, axis):
        return value if value is None or axis not in axes else sizes[axis] - float(value)

    def flip_qualifier(id, value):
        if isinstance(value, dict) and "end_location" in value:
            return value | {"end_location": list(map(flip, value["end_location"], "xy"))}
        if id in ("140", "141") and value:
            return str(flip(value, "x" if id == "140" else "y"))
        return value

    def flip_event(event):
        places = {
            name: flip(getattr(event, name), name[-1]) for name in ("x", "y", "end_x", "end_y")
        }
        qualifiers = {id: flip_qualifier(id, value) for id, value in event.qualifiers.items()}
        return replace(event, **places, qualifiers=qualifiers)

    return [flip_event(event) if event.period in periods else event for event in events]


def abandoned(provider, events, minute):
    """The referee blows for the last time at this minute, and the feed closes as usual."""
    last = (1 if minute < 45 else 2), 60 * minute
    return [
        replace(event, clock_seconds=last[1]) if moment > last and moment[0] == last[0] else event
        for event in events
        if (moment := (event.period, event.clock_seconds)) <= last
        or event.period not in PERIOD_STARTS
        or (event.period, event.provider_type_id) == (last[0], WHISTLES.get(provider))
    ]


MENDED = {"doubled": doubled, "doubled under new ids": doubled_under_new_ids}
HELD = {
    "second half lost": second_half_lost,
    "a quarter of an hour lost": quarter_hour_lost,
    "one side lost": one_side_lost,
    "one side lost after 75 minutes": partial(one_side_lost, from_minute=75),
    "half lost at random": thinned,
    "doubled a second later": doubled_a_second_later,
    "ends swapped": mirrored,
    "ends swapped in the second half": partial(mirrored, periods=[2]),
    "flanks swapped": partial(mirrored, axes="y"),
    "turned round": partial(mirrored, axes="xy"),
    "abandoned after 30 minutes": partial(abandoned, minute=30),
    "abandoned after 60 minutes": partial(abandoned, minute=60),
}


def is_same_play(one, other):
    """Whether two built matches would be rated alike."""
    columns = one.involvements.keys() - {"event_seq"}
    return one.appearances["minutes"] == other.appearances["minutes"] and all(
        np.array_equal(one.involvements[name], other.involvements[name], equal_nan=True)
        for name in columns
    )


def rewrite_f24(file, spoil=None, *, to=None, issued=None, **game):
    """Save an F24 with its events spoilt, another year of issue, or other facts of the game."""
    [match] = read(file.read_bytes())
    root = etree.fromstring(file.read_bytes())
    root[0].attrib.update(game)
    if issued:
        root.set("timestamp", f"{issued}{root.get('timestamp')[4:]}")
    if spoil:
        del root[0][:]
        for event in spoil("opta", match.events):
            minute, second = divmod(int(event.clock_seconds), 60)
            attributes = event.attributes | {
                "id": event.source_event_id, "type_id": event.provider_type_id,
                "period_id": event.period, "min": minute, "sec": second,
                "team_id": event.provider_team_id, "player_id": event.provider_player_id,
                "outcome": event.outcome, "x": event.x, "y": event.y,
            }  # fmt: skip
            element = add_element(root[0], "Event", attributes)
            for id, value in event.qualifiers.items():
                add_element(element, "Q", {"qualifier_id": id, "value": value})
    (to or file).write_bytes(etree.tostring(root))
    return to or file
