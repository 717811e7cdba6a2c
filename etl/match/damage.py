"""Whether a match's play is all there, and the right way round. Any finding holds it back.

Each limit lies beyond what sound real matches reach. `make bench-checks` tries them.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from touchline.core.arrays import Floats, Mask, following, is_any
from touchline.core.vocabulary import PASSES, SHOTS, Type
from touchline.etl.feed import PERIOD_STARTS
from touchline.etl.match.checks import SIDES, Finding
from touchline.etl.match.columns import NOBODY
from touchline.etl.match.interpretation import Interpretation, Stoppage
from touchline.etl.match.plays import MIDDLE, Plays, metres, start_of

PERIOD_NAMES = {
    1: "the first half",
    2: "the second half",
    3: "the first half of extra time",
    4: "the second half of extra time",
}
FULL_MINUTES = {1: 45, 2: 45, 3: 15, 4: 15}
SHORTEST_MATCH_MINUTES = 85
SHORTEST_HALF_MINUTES = 40

LONGEST_PAUSE_MINUTES = 1  # a longer wait between two plays is a stoppage, or a hole in the feed
MOST_LOST_MINUTES = 6  # in one period
MOST_SILENT_MINUTES = 8  # of one side, while the other plays on
FEWEST_MINUTES_TO_JUDGE = 7.5  # a golden goal can cut a period shorter than this
FEWEST_PLAYS_A_MINUTE = 8
FEWEST_PASSES_A_MINUTE = 0.7  # by one side

# A play nearly repeats the same player's last one of that type if it is this close to it.
NEAR_REPEAT_SECONDS = 3
NEAR_REPEAT_METRES = 3
MOST_NEAR_REPEATS = 0.1  # as a share of a period's plays

JUMP_METRES = 25  # from the end of a completed pass to the start of the next play
MOST_JUMPS = 0.1  # as a share of a period's completed passes
MOST_JUMPS_OF_A_SIDE = 0.2
FEWEST_PASSES_TO_JUDGE = 50

ATTACKING = (*SHOTS, Type.CORNER, Type.CROSS)
DEFENDING = (Type.CLEARANCE, Type.SHOT_BLOCKED)
MOST_AT_THE_WRONG_END = 0.4  # as a share of a side's attacking and defending plays in a period
FEWEST_AT_THE_WRONG_END = 4
MOST_ON_THE_WRONG_FLANK = 0.6
FEWEST_ON_THE_WRONG_FLANK = 10


@dataclass
class _Period:
    """The recorded plays of one period, with their times in minutes."""

    name: str
    plays: Plays  # in order of time
    minutes: Floats  # from the period's start to each play, and last to its end
    full_minutes: float  # without added time

    @property
    def waits(self) -> Floats:
        """The minutes between each play and the one before. The last runs to the period's end."""
        return np.diff(self.minutes, prepend=0)

    @property
    def live_minutes(self) -> Floats:
        """As `minutes`, on a clock that stops once a wait has lasted LONGEST_PAUSE_MINUTES."""
        return np.minimum(self.waits, LONGEST_PAUSE_MINUTES).cumsum()


def find_damage(interpretation: Interpretation) -> Iterator[Finding]:
    """The signs that a finished match's plays are missing, doubled or turned round."""
    plays = interpretation.plays
    # Only what every provider records, so that one limit serves them all.
    is_recorded = (plays["type_id"] > 0) & ~plays["is_inferred"]
    is_recorded &= ~is_any(plays["type_id"], Type.BALL_RECEIVED, Type.BALL_CARRY)
    plays = plays.compress(is_recorded)

    time = interpretation.lineups.time
    lengths = {period: seconds / 60 for period, seconds in time.lengths.items()}
    yield from _check_length(lengths)
    for number, length in lengths.items():
        period = _period(plays, number, length)
        marked = [stoppage for stoppage in interpretation.stoppages if stoppage.period == number]
        # The first cause that is found explains the later ones.
        yield from (
            [*_check_gaps(period, marked)]
            or [*_check_sides(period)]
            or [*_check_ends(period)]
            or [*_check_coverage(period)]
            or [*_check_near_repeats(period)]
            or [*_check_continuity(period)]
        )
    if len(plays) and not is_any(plays["type_id"], *SHOTS).any():
        yield _damage("coverage", "neither side has a shot")
    yield from _check_flanks(plays, interpretation.flanks)


def _damage(check_name: str, detail: str) -> Finding:
    return Finding("error", check_name, detail, is_damage=True)


def _period(plays: Plays, number: int, length: float) -> _Period:
    """The plays of the period with this `number`, which lasted `length` minutes."""
    inside = plays.compress(plays["period"] == number)
    inside = inside.take(inside["clock_seconds"].argsort(kind="stable"))
    minutes = (inside["clock_seconds"] - PERIOD_STARTS[number]) / 60
    minutes = np.append(minutes.clip(0, length), length)
    return _Period(PERIOD_NAMES[number], inside, minutes, min(FULL_MINUTES[number], length))


def _check_length(lengths: dict[int, float]) -> Iterator[Finding]:
    """Whether the match or a half is too short. `lengths` has each period's minutes."""
    if (total := sum(lengths.values())) < SHORTEST_MATCH_MINUTES:
        yield _damage("length", f"the match ends after {total:.0f} minutes")
        return
    for half in (1, 2):
        if (minutes := lengths.get(half, 0)) < SHORTEST_HALF_MINUTES:
            yield _damage("length", f"{PERIOD_NAMES[half]} ends after {minutes:.0f} minutes")


def _check_gaps(period: _Period, marked: list[Stoppage]) -> Iterator[Finding]:
    """Whether the period has minutes without any play that no stoppage explains.

    A real stoppage is either added on by the referee or `marked` by the feed. We count the minutes
    that each explanation leaves over, and take the smaller.
    """
    live = period.live_minutes[-1]
    not_added_on = period.full_minutes - live
    marked_minutes = sum(max(s.seconds / 60 - LONGEST_PAUSE_MINUTES, 0) for s in marked)
    not_marked = period.minutes[-1] - live - marked_minutes
    if (lost := min(not_added_on, not_marked)) > MOST_LOST_MINUTES:
        yield _damage("gap", f"about {lost:.0f} minutes of play are missing from {period.name}")


def _check_sides(period: _Period) -> Iterator[Finding]:
    """Whether one side has no play for a long time, while the other plays on."""
    live = period.live_minutes
    for side, is_home in SIDES.items():
        moments = live[:-1][period.plays["is_home"] == is_home]
        silent = np.diff(moments, prepend=0, append=live[-1]).max()
        if silent > MOST_SILENT_MINUTES:
            detail = f"the {side} side has no play for {silent:.0f} minutes of {period.name}"
            yield _damage("gap", detail)


def _check_ends(period: _Period) -> Iterator[Finding]:
    """Whether a side too often attacks in its own half, or defends in the other."""
    type_id, x = period.plays["type_id"], period.plays["x"]
    is_attacking, is_defending = is_any(type_id, *ATTACKING), is_any(type_id, *DEFENDING)
    is_wrong = (is_attacking & (x < MIDDLE)) | (is_defending & (x > MIDDLE))
    for side, is_home in SIDES.items():
        is_judged = (is_attacking | is_defending) & (period.plays["is_home"] == is_home)
        wrong, judged = is_wrong[is_judged].sum(), is_judged.sum()
        if wrong >= FEWEST_AT_THE_WRONG_END and wrong > MOST_AT_THE_WRONG_END * judged:
            yield _damage(
                "shot_end",
                f"the {side} side is turned round in {period.name}: {wrong} of its {judged} "
                "shots, crosses, corners, clearances and blocks are at the wrong end",
            )


def _check_coverage(period: _Period) -> Iterator[Finding]:
    """Whether there are too few plays, or passes by a side, for the minutes of live play."""
    live = period.live_minutes[-1]
    if live < FEWEST_MINUTES_TO_JUDGE:
        return
    if (count := len(period.plays)) < FEWEST_PLAYS_A_MINUTE * live:
        yield _damage("coverage", f"{count} plays are too few for {period.name}")
        return
    passers = period.plays["is_home"][is_any(period.plays["type_id"], *PASSES)]
    for side, is_home in SIDES.items():
        if (count := (passers == is_home).sum()) < FEWEST_PASSES_A_MINUTE * live:
            yield _damage("coverage", f"the {side} side has only {count} passes in {period.name}")


def _check_near_repeats(period: _Period) -> Iterator[Finding]:
    """Whether many plays come twice, slightly changed. We cannot tell which version is right."""
    plays = period.plays.compress(period.plays["player"] != NOBODY)
    plays = plays.take(np.lexsort((plays["clock_seconds"], plays["type_id"], plays["player"])))
    earlier, later = plays[:-1], plays[1:]
    is_repeat = (earlier["player"] == later["player"]) & (earlier["type_id"] == later["type_id"])
    is_repeat &= later["clock_seconds"] - earlier["clock_seconds"] <= NEAR_REPEAT_SECONDS
    is_repeat &= metres(earlier["x"], earlier["y"], later["x"], later["y"]) <= NEAR_REPEAT_METRES
    if (repeats := is_repeat.sum()) > MOST_NEAR_REPEATS * len(plays):
        detail = f"{repeats} of the {len(plays)} plays in {period.name} nearly repeat another"
        yield _damage("repeated_event", detail)


def _check_continuity(period: _Period) -> Iterator[Finding]:
    """Whether play often goes on far from where a completed pass ended, as when events are lost."""
    plays = period.plays
    next_x, next_y = start_of(following(plays), seen_from=plays)
    is_jump = metres(plays["end_x"], plays["end_y"], next_x, next_y) > JUMP_METRES
    is_completed = is_any(plays["type_id"], *PASSES) & plays["is_successful"]
    groups: list[tuple[str, Mask, float]] = [
        ("the", is_completed, MOST_JUMPS),
        ("the home side's", is_completed & plays["is_home"], MOST_JUMPS_OF_A_SIDE),
        ("the away side's", is_completed & ~plays["is_home"], MOST_JUMPS_OF_A_SIDE),
    ]
    for whose, is_chosen, most in groups:
        jumps, passes = is_jump[is_chosen].sum(), is_chosen.sum()
        if passes >= FEWEST_PASSES_TO_JUDGE and jumps > most * passes:
            yield _damage(
                "continuity",
                f"events are lost or misplaced in {period.name}: after {jumps} of "
                f"{whose} {passes} completed passes, play goes on over {JUMP_METRES} m away",
            )
            return


def _check_flanks(plays: Plays, flanks: Floats) -> Iterator[Finding]:
    """Whether left and right are swapped. `flanks` has each event's likely flank, or 0.

    It is judged over the whole match, since one side's full-backs do sometimes change flanks.
    """
    agreement = flanks[plays["event_seq"]] * (plays["y"] - MIDDLE)
    wrong, judged = (agreement < 0).sum(), (agreement != 0).sum()
    if wrong >= FEWEST_ON_THE_WRONG_FLANK and wrong > MOST_ON_THE_WRONG_FLANK * judged:
        yield _damage(
            "flank",
            f"left and right are swapped: {wrong} of {judged} plays that belong on one flank "
            "are on the other",
        )
