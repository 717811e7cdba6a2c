"""Whether a match agrees with its own score and line-ups. `damage.py` looks at the play itself."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from touchline.core.arrays import Mask, is_any
from touchline.etl.feed import PERIOD_STARTS, Event
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Interpretation
from touchline.etl.match.lineups import Lineups, Member

Scoreline = tuple[int, int]  # home goals, away goals

SIDES = {"home": True, "away": False}  # each with its is_home
PLAYERS_A_SIDE = 11
MINUTES_TOLERANCE = 2  # in a side's total; the two halves of a substitution are timed apart
# The most that a small flaw comes to. Anything more is damage.
MOST_WRONG_GOALS = 1
MOST_WRONG_STARTERS = 2
MOST_WRONG_MINUTES = 180
MOST_SHARED_IDS = 0.02  # as a share of the events
MOST_ODD_EVENTS, MOST_ODD_SHARE = 5, 0.02  # damage passes both
# Generous for every provider.
CLOCK_RANGE = (-600, 6 * 3600)
COORDINATE_RANGE = (-25, 145)


class Finding(NamedTuple):
    """One thing that a check found. Its severity is "note", "warning" or "error".

    An error means that the ratings may be wrong. If it `is_damage`, the match is held back.
    """

    severity: str
    check_name: str
    detail: str
    occurrences: int = 1
    is_damage: bool = False


def check_score(official: Scoreline | None, from_events: Scoreline) -> Iterator[Finding]:
    """An error if the events do not add up to the official score. Both have home goals first."""
    if not official or official == from_events:
        return
    gaps = [goals - found for goals, found in zip(official, from_events, strict=True)]
    # A goal that went to the wrong side is both missing and extra, and still only one flaw.
    missing = sum(gap for gap in gaps if gap > 0)
    extra = sum(-gap for gap in gaps if gap < 0)
    detail = "the official score is {}-{}, but the events give {}-{}".format(
        *official, *from_events
    )
    yield Finding("error", "score", detail, is_damage=max(missing, extra) > MOST_WRONG_GOALS)


def check_lineups(lineups: Lineups, played: Mapping[str, Member]) -> Iterator[Finding]:
    """Findings for a side without eleven starters or their minutes, and for unlisted players."""
    for side, is_home in SIDES.items():
        members = [member for member in played.values() if member.is_home == is_home]
        starters = sum(member.is_starter for member in members)
        if starters != PLAYERS_A_SIDE:
            detail = f"the {side} side has {starters} starters"
            is_damage = abs(starters - PLAYERS_A_SIDE) > MOST_WRONG_STARTERS
            yield Finding("error", "starters", detail, is_damage=is_damage)
        minutes = sum(member.seconds for member in members) / 60
        expected = (PLAYERS_A_SIDE * lineups.time.total - lineups.seconds_a_man_down[is_home]) / 60
        if (gap := abs(minutes - expected)) > MINUTES_TOLERANCE:
            detail = f"the {side} side's minutes add up to {minutes:.0f}, not {expected:.0f}"
            yield Finding("error", "minutes", detail, is_damage=gap > MOST_WRONG_MINUTES)
    for player_id, member in played.items():
        if not member.is_listed:
            detail = f"player {player_id} is in no line-up; his minutes span his involvements"
            yield Finding("warning", "unlisted_player", detail)


def check_feed(events: EventColumns, interpretation: Interpretation) -> Iterator[Finding]:
    """Findings for unknown ids, for repairs, and for different events that share an id.

    Exact repeats must already have been taken out of `events`.
    """
    for name, occurrences in sorted(interpretation.unknown.items()):
        yield Finding("note", "unknown_id", name[:100], occurrences)
    for repair in interpretation.repairs:
        yield Finding("warning", "repaired", repair)
    if shared := len(events) - len(set(events.stored["source_event_id"])):
        detail = f"events that have an earlier one's id, but differ from it: {shared}"
        is_damage = shared > MOST_SHARED_IDS * len(events)
        yield Finding("error", "repeated_event", detail, shared, is_damage)


def find_impossible(events: EventColumns) -> dict[str, Mask]:
    """By cause, the events that cannot have happened when or where they say."""

    def is_outside(name: str, bounds: tuple[int, int]) -> Mask:
        return (events.stored[name] < bounds[0]) | (events.stored[name] > bounds[1])

    is_in_play = is_any(events.period, *PERIOD_STARTS)  # before kick-off, the clock means nothing
    found = {"at an impossible time": is_in_play & is_outside("clock_seconds", CLOCK_RANGE)}
    for name in ("x", "y", "end_x", "end_y"):
        found[f"whose {name} is far off the pitch"] = is_outside(name, COORDINATE_RANGE)
    return found


def check_odd_events(left_out: Mapping[str, list[Event]], total: int) -> Iterator[Finding]:
    """A note for each cause for which events were `left_out`. Many, of the `total`, are damage."""
    count = sum(map(len, left_out.values()))
    is_damage = count > max(MOST_ODD_EVENTS, MOST_ODD_SHARE * total)
    for cause, odd in left_out.items():
        if odd:
            example = odd[0].source_event_id[:50]
            detail = f"events {cause}, which were left out: {len(odd)}, such as event {example}"
            severity = "error" if is_damage else "note"
            yield Finding(severity, "odd_event", detail, len(odd), is_damage)
