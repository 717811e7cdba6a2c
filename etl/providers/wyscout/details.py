"""What Wyscout's events say of shots, goalkeepers, cards and the manner of each play."""

import numpy as np

from touchline.core.arrays import Integers, is_any, latest, preceding
from touchline.core.vocabulary import (
    BAR_METRES,
    GOAL_METRES,
    KeeperAction,
    Recorded,
    ShotOutcome,
    Trait,
)
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Box, Cards, Keeping, Shots, Traits, marked
from touchline.etl.match.plays import choose
from touchline.etl.providers.wyscout.ids import FOULS, GOAL_ZONES, SHOTS, EventType, SubType, Tag

# By a zone's first letter: its outcome, the metres from the goal's middle to a zone at the side,
# and the height of one at the top. In the goal, those are the middles of its thirds.
_ZONE_KINDS = {
    "g": (ShotOutcome.SAVED, GOAL_METRES / 3, BAR_METRES * 5 / 6),
    "p": (ShotOutcome.POST, GOAL_METRES / 2, BAR_METRES),
    "o": (ShotOutcome.OFF_TARGET, np.nan, np.nan),  # by how much it missed is unknown
}
ASSIST_SECONDS = 15  # the longest from an assist to its shot
BOX = Box(from_x=84, half_width=31)
# Most carries are hidden inside passes, and most miscontrols inside duels. Five times as many
# passes are tagged as through balls as others would call so.
_NOT_RECORDED = (
    Recorded.BIG_CHANCES
    | Recorded.THROUGH_BALLS
    | Recorded.CARRIES
    | Recorded.MISCONTROLS
    | Recorded.TACKLE_OUTCOMES
    | Recorded.BLOCKED_PASSES
    | Recorded.CLAIMS
    | Recorded.SWEEPS
)


def read_shots(events: EventColumns) -> Shots:
    """Each shot's outcome, the middle of its zone of the goal, and any tagged assist."""
    outcome = np.full(len(events), ShotOutcome.OFF_TARGET)
    goal_y, goal_z = np.full((2, len(events)), np.nan)
    for tag in GOAL_ZONES.keys() & events.qualifier_counts:
        is_there = events.has(tag)
        kind, sides = GOAL_ZONES[tag][0], GOAL_ZONES[tag][1:]
        outcome[is_there], across, top = _ZONE_KINDS[kind]
        if kind != "o":
            goal_y[is_there] = across * (("l" in sides) - ("r" in sides))
            low_or_middle = BAR_METRES / 6 if "b" in sides else BAR_METRES / 2
            goal_z[is_there] = top if "t" in sides else low_or_middle
    outcome[events.has(Tag.BLOCKED)] = ShotOutcome.BLOCKED
    outcome[events.has(Tag.GOAL)] = ShotOutcome.GOAL
    return Shots(outcome, goal_y, goal_z, _tagged_assists(events), names_every_assist=False)


def _tagged_assists(events: EventColumns) -> Integers:
    """For each shot, the index of a teammate's tagged assist since the last shot, or else -1."""
    is_shot = is_any(events.sub_type, *SHOTS)
    is_tagged = events.has(Tag.ASSIST, Tag.KEY_PASS) & ~is_shot
    last = preceding(latest(is_tagged | is_shot))
    is_assisted = is_shot & is_tagged[last] & (events.team[last] == events.team)
    is_assisted &= (events.player[last] != events.player) & (events.period[last] == events.period)
    is_assisted &= (events.clock - events.clock[last] <= ASSIST_SECONDS) & (
        events.sub_type == SubType.SHOT
    )
    return np.where(is_assisted, last, -1)


def read_keeping(events: EventColumns) -> Keeping:
    """The saves, and the times that he left his line. The feed does not say where he stood."""
    action = choose(
        [
            ((events.type == EventType.SAVE) & ~events.has(Tag.GOAL), KeeperAction.SAVE),
            (events.sub_type == SubType.LEAVING_LINE, KeeperAction.LEAVES_LINE),
        ]
    )
    nowhere = np.full(len(events), np.nan)
    return Keeping(action, np.ones(len(events), bool), nowhere, nowhere)


def read_cards(events: EventColumns) -> Cards:
    """The cards, each of which is a tag on the offence."""
    return Cards(
        is_card=events.has(Tag.YELLOW_CARD, Tag.SECOND_YELLOW, Tag.RED_CARD),
        is_dismissal=~events.has(Tag.YELLOW_CARD),
        is_for_foul=is_any(events.sub_type, *FOULS, SubType.LATE_CARD),
    )


def read_traits(events: EventColumns) -> Traits:
    """Through balls, counter-attacks and keepers' throws.

    The tag "opportunity" is no big chance: most shots have it, and every goal.
    """
    marks = {
        Trait.THROUGH_BALL: events.has(Tag.THROUGH_BALL),
        Trait.FAST_BREAK: events.has(Tag.COUNTER_ATTACK),
        Trait.WITH_HANDS: events.sub_type == SubType.HAND_PASS,
    }
    return Traits(marked(marks), ~_NOT_RECORDED, BOX)
