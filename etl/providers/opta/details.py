"""What Opta's events say of shots, goalkeepers, cards and the manner of each play."""

import numpy as np

from touchline.core.arrays import Integers, Mask, is_any
from touchline.core.vocabulary import (
    BAR_METRES,
    GOAL_METRES,
    KeeperAction,
    Recorded,
    ShotOutcome,
    Trait,
)
from touchline.etl.feed import Event
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Box, Cards, Keeping, Shots, Traits, marked
from touchline.etl.match.plays import MIDDLE, choose
from touchline.etl.providers.opta.ids import EventType as E
from touchline.etl.providers.opta.ids import Qualifier as Q

# The goal on the scales of Q102 and Q103: from post to post, and from the ground to the bar.
GOAL_WIDTH, GOAL_HEIGHT = 9.6, 38
RELATED_SECONDS = 20  # the longest from an assist to its shot
BOX = Box(from_x=83, half_width=28.9)
_TRAIT_QUALIFIERS = {
    Trait.THROUGH_BALL: Q.THROUGH_BALL,
    Trait.CUT_BACK: Q.PULL_BACK,
    Trait.BIG_CHANCE: Q.BIG_CHANCE,
    Trait.FAST_BREAK: Q.FAST_BREAK,
    Trait.FROM_CORNER: Q.FROM_CORNER,
    Trait.FROM_FREE_KICK: Q.FROM_FREE_KICK,
    Trait.VOLLEY: Q.VOLLEY,
    Trait.ONE_ON_ONE: Q.ONE_ON_ONE,
    Trait.MEANT_ASSIST: Q.MEANT_ASSIST,
    Trait.OWN_WORK: Q.INDIVIDUAL_PLAY,
}


def number_of(event: Event) -> str:
    """The event's number in its own team's count, by which Q55 and Q233 refer to it."""
    return str(event.attributes.get("event_id") or event.attributes.get("eventId"))


def read_shots(events: EventColumns) -> Shots:
    """Each shot's outcome, its place in the goal mouth, and the event that Opta says led to it."""
    kind = events.type
    outcome = choose(
        [
            (kind == E.GOAL, ShotOutcome.GOAL),
            (kind == E.POST, ShotOutcome.POST),
            (kind == E.MISS, ShotOutcome.OFF_TARGET),
            ((kind == E.SHOT_STOPPED) & events.has(Q.BLOCKED), ShotOutcome.BLOCKED),
            (kind == E.SHOT_STOPPED, ShotOutcome.SAVED),
        ]
    )
    is_shot = outcome != ShotOutcome.UNKNOWN
    goal_y, goal_z = np.full((2, len(events)), np.nan)
    goal_y[is_shot] = (events.numbers(Q.GOAL_MOUTH_Y, is_shot) - MIDDLE) * GOAL_METRES / GOAL_WIDTH
    goal_z[is_shot] = events.numbers(Q.GOAL_MOUTH_Z, is_shot) * BAR_METRES / GOAL_HEIGHT
    is_assisted = is_shot & events.has(Q.RELATED_EVENT)
    return Shots(
        outcome, goal_y, goal_z, _related(events, is_assisted) if is_assisted.any() else None
    )


def _related(events: EventColumns, is_chosen: Mask) -> Integers:
    """For each chosen event, the index of its own team's event that its Q55 names. Otherwise -1."""
    # Only the few events near a chosen one are looked at, for speed.
    is_near = np.abs(events.clock - events.clock[is_chosen, None]) <= RELATED_SECONDS
    near = np.flatnonzero(is_near.any(axis=0)).tolist()
    by_number = {(events.rows[n].provider_team_id, number_of(events.rows[n])): n for n in near}
    related = np.full(len(events), -1)
    related[is_chosen] = [
        by_number.get((row.provider_team_id, row.qualifiers[Q.RELATED_EVENT]), -1)
        for row in events.where(is_chosen)
    ]
    return related


def read_keeping(events: EventColumns) -> Keeping:
    """The saves, claims, punches and sweeps. A cross that he missed is a failed claim."""
    kind = events.type
    action = choose(
        [
            ((kind == E.SAVE) & ~events.has(Q.OUTFIELD_BLOCK), KeeperAction.SAVE),
            (is_any(kind, E.CLAIM, E.CROSS_NOT_CLAIMED), KeeperAction.CLAIM),
            (kind == E.PUNCH, KeeperAction.PUNCH),
            (kind == E.KEEPER_SWEEPER, KeeperAction.SWEEP),
        ]
    )
    has_failed = is_any(kind, E.CLAIM, E.KEEPER_SWEEPER) & (events.outcome == 0)
    has_failed |= kind == E.CROSS_NOT_CLAIMED
    x, y = events.stored["x"], events.stored["y"]
    is_nowhere = (x == 0) & (y == 0)
    return Keeping(
        action, ~has_failed, np.where(is_nowhere, np.nan, x), np.where(is_nowhere, np.nan, y)
    )


def read_cards(events: EventColumns) -> Cards:
    """The cards. A qualifier gives the reason for each."""
    has = events.has
    return Cards(
        is_card=(events.type == E.CARD) & has(Q.YELLOW_CARD, Q.SECOND_YELLOW, Q.RED_CARD),
        is_dismissal=~has(Q.YELLOW_CARD),
        is_for_foul=has(Q.FOUL, Q.HANDBALL, Q.DIVE, Q.PROFESSIONAL_FOUL, Q.RELATED_EVENT),
    )


def read_traits(events: EventColumns) -> Traits:
    """How each pass and shot came about, and what kind of tackle or interception each was."""
    kind, has = events.type, events.has
    # A match may have no big chance, but a feed that judges shots says one of these of some.
    is_judged = has(Q.BIG_CHANCE, Q.MEANT_ASSIST, Q.INDIVIDUAL_PLAY).any()
    marks = {trait: has(qualifier) for trait, qualifier in _TRAIT_QUALIFIERS.items()} | {
        Trait.JUDGED: is_judged & is_any(kind, E.MISS, E.POST, E.SHOT_STOPPED, E.GOAL),
        Trait.BALL_WON: (kind == E.TACKLE) & (events.outcome == 1),
        Trait.BLOCKED_PASS: kind == E.BLOCKED_PASS,
        Trait.MISSED_LUNGE: kind == E.ATTEMPTED_TACKLE,
        Trait.WITH_HANDS: (kind == E.PUNCH) | has(Q.KEEPER_THROW),
    }
    recorded = ~Recorded(0)
    if not is_judged:
        recorded &= ~(Recorded.BIG_CHANCES | Recorded.THROUGH_BALLS)
    if E.BLOCKED_PASS not in kind:  # as in every match up to 2012
        recorded &= ~Recorded.BLOCKED_PASSES
    return Traits(marked(marks), recorded, BOX)
