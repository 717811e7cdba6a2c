"""Whether a match agrees with its own score and line-ups. `damage.py` looks at the play itself."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Interpretation
from touchline.etl.match.lineups import Lineups, Member

Scoreline = tuple[int, int]

SIDES = {"home": True, "away": False}
MINUTES_TOLERANCE = 2  # in a side's total; the two halves of a substitution are timed apart
# The most that a small flaw comes to. Anything more is damage.
MOST_WRONG_GOALS = 1
MOST_WRONG_STARTERS = 2
MOST_WRONG_MINUTES = 180
MOST_SHARED_IDS = 0.02  # as a share of the events


class Finding(NamedTuple):
    """An error means that the ratings may be wrong. If it is damage, the match is held back."""

    severity: str
    check_name: str
    detail: str
    occurrences: int = 1
    is_damage: bool = False


def check_score(official: Scoreline | None, from_events: Scoreline) -> Iterator[Finding]:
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
    for side, is_home in SIDES.items():
        members = [member for member in played.values() if member.is_home == is_home]
        if (starters := sum(member.is_starter for member in members)) != 11:
            detail = f"the {side} side has {starters} starters"
            is_damage = abs(starters - 11) > MOST_WRONG_STARTERS
            yield Finding("error", "starters", detail, is_damage=is_damage)
        minutes = sum(member.seconds for member in members) / 60
        expected = (11 * lineups.time.total - lineups.seconds_short[is_home]) / 60
        if (gap := abs(minutes - expected)) > MINUTES_TOLERANCE:
            detail = f"the {side} side's minutes add up to {minutes:.0f}, not {expected:.0f}"
            yield Finding("error", "minutes", detail, is_damage=gap > MOST_WRONG_MINUTES)
    for player_id, member in played.items():
        if not member.is_listed:
            detail = f"player {player_id} is in no line-up; his minutes span his involvements"
            yield Finding("warning", "unlisted_player", detail)


def check_feed(events: EventColumns, interpretation: Interpretation) -> Iterator[Finding]:
    """`events` must be rid of exact repeats, so that an id that comes twice is in doubt."""
    for name, occurrences in sorted(interpretation.unknown.items()):
        yield Finding("note", "unknown_id", name[:100], occurrences)
    for repair in interpretation.repairs:
        yield Finding("warning", "repaired", repair)
    if shared := len(events) - len(set(events.stored["source_event_id"])):
        detail = f"events that have an earlier one's id, but differ from it: {shared}"
        is_damage = shared > MOST_SHARED_IDS * len(events)
        yield Finding("error", "repeated_event", detail, shared, is_damage)
