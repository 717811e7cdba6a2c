"""What Wyscout's events say of shots, goalkeepers and cards."""

import numpy as np

from touchline.core.arrays import is_any
from touchline.core.vocabulary import BAR_METRES, GOAL_METRES, KeeperAction, ShotOutcome
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Cards, Keeping, Shots
from touchline.etl.match.plays import choose
from touchline.etl.providers.wyscout.ids import FOULS, GOAL_ZONES, EventType, SubType, Tag

# By a zone's first letter: its outcome, the metres from the goal's middle to a zone at the side,
# and the height of one at the top. In the goal, those are the middles of its thirds.
_ZONE_KINDS = {
    "g": (ShotOutcome.SAVED, GOAL_METRES / 3, BAR_METRES * 5 / 6),
    "p": (ShotOutcome.POST, GOAL_METRES / 2, BAR_METRES),
    "o": (ShotOutcome.OFF_TARGET, np.nan, np.nan),  # by how much it missed is unknown
}


def read_shots(events: EventColumns) -> Shots:
    """Each shot's outcome, and the middle of its zone of the goal. Only some assists are tagged."""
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
    return Shots(outcome, goal_y, goal_z)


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
