"""Proof that a match loaded right. An error means that its ratings may be wrong."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from touchline.etl.columns import EventColumns, is_any
from touchline.etl.interpreters.interpretation import Interpretation
from touchline.etl.involvements import Involvements
from touchline.etl.lineups import SHORTEST_MATCH_MINUTES, Lineups, Member
from touchline.sql.vocabulary import SHOTS

Score = tuple[int, int]

MINUTES_TOLERANCE = 2  # in a side's total; the two halves of a substitution are timed apart
FEWEST_INVOLVEMENTS_A_MINUTE = 8  # feeds give 17 to 30


class Finding(NamedTuple):
    severity: str
    check_name: str
    detail: str
    occurrences: int = 1


def check_score(official: Score | None, from_events: Score) -> Iterator[Finding]:
    if official and official != from_events:
        detail = "the official score is {}-{}, but the events give {}-{}"
        yield Finding("error", "score", detail.format(*official, *from_events))


def check_lineups(lineups: Lineups, played: Mapping[str, Member]) -> Iterator[Finding]:
    for side, is_home in (("home", True), ("away", False)):
        members = [member for member in played.values() if member.is_home == is_home]
        if (starters := sum(member.is_starter for member in members)) != 11:
            yield Finding("error", "starters", f"the {side} side has {starters} starters")
        minutes = sum(member.seconds for member in members) / 60
        expected = (11 * lineups.time.total - lineups.seconds_short[is_home]) / 60
        if abs(minutes - expected) > MINUTES_TOLERANCE:
            detail = f"the {side} side's minutes add up to {minutes:.0f}, not {expected:.0f}"
            yield Finding("error", "minutes", detail)
    for player_id, member in played.items():
        if not member.is_listed:
            detail = f"player {player_id} is in no line-up; his minutes span his involvements"
            yield Finding("warning", "unlisted_player", detail)


def check_coverage(involvements: Involvements, minutes: float) -> Iterator[Finding]:
    if minutes < SHORTEST_MATCH_MINUTES:
        yield Finding("error", "length", f"the match ends after {minutes:.0f} minutes")
    if (count := len(involvements["type_id"])) < FEWEST_INVOLVEMENTS_A_MINUTE * minutes:
        yield Finding(
            "error", "coverage", f"{count} involvements are too few for {minutes:.0f} minutes"
        )


def check_shots(involvements: Involvements) -> Iterator[Finding]:
    """The odd shot from a side's own half is ambition. More mean that a half was turned round."""
    is_shot = is_any(involvements["type_id"], *SHOTS)
    for side, is_home in (("home", True), ("away", False)):
        x = involvements["x"][is_shot & (involvements["is_home"] == is_home)]
        if (wrong := int((x < 50).sum())) > max(1, len(x) / 5):
            detail = f"{wrong} of the {side} side's {len(x)} shots come from its own half"
            yield Finding("error", "shot_end", detail, wrong)


def check_feed(events: EventColumns, interpretation: Interpretation) -> Iterator[Finding]:
    for name, occurrences in sorted(interpretation.unknown.items()):
        yield Finding("note", "unknown_id", name[:100], occurrences)
    for repair in interpretation.repairs:
        yield Finding("warning", "repaired", repair)
    if repeats := len(events) - len(set(events.stored["source_event_id"])):
        yield Finding("error", "repeated_event", "event ids occur more than once", repeats)
