"""What StatsBomb's events say of shots, goalkeepers and the manner of each play."""

import numpy as np

from touchline.core.arrays import is_any
from touchline.core.vocabulary import GOAL_METRES, KeeperAction, Recorded, ShotOutcome, Trait
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Box, Keeping, Shots, Traits, marked
from touchline.etl.match.plays import Plays, choose
from touchline.etl.providers.statsbomb.ids import FROM_COUNTER, EventDetail, EventType, Id, ids_of

GOAL_LINE_X, GOAL_MIDDLE_Y = 120, 40
METRES_PER_YARD = GOAL_METRES / 8  # the feed's unit
BOX = Box(from_x=85, half_width=27.5)


def read_shots(events: EventColumns, details: list[EventDetail]) -> Shots:
    """Each shot's outcome, its place in the goal mouth, and its key pass."""
    is_shot, said = events.type == EventType.SHOT, ids_of(details, "outcome")
    outcome = choose(
        [
            (~is_shot, ShotOutcome.UNKNOWN),
            (said == Id.GOAL, ShotOutcome.GOAL),
            (said == Id.BLOCKED, ShotOutcome.BLOCKED),
            (is_any(said, Id.SAVED, Id.SAVED_TO_POST), ShotOutcome.SAVED),
            (said == Id.POST, ShotOutcome.POST),
            (is_shot, ShotOutcome.OFF_TARGET),
        ]
    )
    goal_y, goal_z = np.full((2, len(events)), np.nan)
    assist = np.full(len(events), -1)
    index_of = {id: n for n, id in enumerate(events.stored["source_event_id"])}
    for n in np.flatnonzero(is_shot).tolist():
        assist[n] = index_of.get(details[n].key_pass_id, -1)
        x, y = events.stored["x"][n], events.stored["y"][n]
        # An end without a height is of a shot that never neared the goal.
        if len(end := details[n].end_location) == 3 and end[0] > x:
            # A saved shot ends at the keeper, so carry its line on to the goal.
            crossing = y + (end[1] - y) * (GOAL_LINE_X - x) / (end[0] - x)
            if outcome[n] == ShotOutcome.SAVED:
                crossing = np.clip(crossing, GOAL_MIDDLE_Y - 4, GOAL_MIDDLE_Y + 4)
            goal_y[n], goal_z[n] = GOAL_MIDDLE_Y - crossing, end[2]
    return Shots(outcome, goal_y * METRES_PER_YARD, goal_z * METRES_PER_YARD, assist)


def read_keeping(plays: Plays, events: EventColumns, details: list[EventDetail]) -> Keeping:
    """The saves, claims, punches and sweeps. `plays` has each event's location."""
    kind = np.where(events.type == EventType.KEEPER, ids_of(details, "type"), 0)
    saves = Id.SHOT_SAVED, Id.PENALTY_SAVED, Id.SHOT_SAVED_TO_POST, Id.PENALTY_SAVED_TO_POST
    action = choose(
        [
            (is_any(kind, *saves), KeeperAction.SAVE),
            (kind == Id.COLLECTED, KeeperAction.CLAIM),
            (kind == Id.PUNCH, KeeperAction.PUNCH),
            (kind == Id.SWEEPER, KeeperAction.SWEEP),
        ]
    )
    return Keeping(action, ids_of(details, "outcome") != Id.FAIL, plays["x"], plays["y"])


def read_traits(events: EventColumns, details: list[EventDetail]) -> Traits:
    """How each pass and shot was struck, and what came of each tackle."""
    technique, is_shot = ids_of(details, "technique"), events.type == EventType.SHOT
    is_break = is_shot.copy()
    is_break[is_shot] = [
        shot.qualifiers.get("play_pattern", {}).get("id") == FROM_COUNTER
        for shot in events.where(is_shot)
    ]
    is_won = is_any(ids_of(details, "outcome"), Id.WON, Id.SUCCESS_IN_PLAY, Id.SUCCESS_OUT)
    is_punch = (events.type == EventType.KEEPER) & (ids_of(details, "type") == Id.PUNCH)
    marks = {
        Trait.THROUGH_BALL: (technique == Id.THROUGH_BALL) | [d.through_ball for d in details],
        Trait.CUT_BACK: np.array([detail.cut_back for detail in details]),
        Trait.FAST_BREAK: is_break,
        Trait.VOLLEY: is_any(technique, Id.VOLLEY, Id.HALF_VOLLEY),
        Trait.FIRST_TIME: np.array([detail.first_time for detail in details]),
        Trait.ONE_ON_ONE: np.array([detail.one_on_one or detail.open_goal for detail in details]),
        Trait.BALL_WON: (events.type == EventType.DUEL) & is_won,
        Trait.BLOCKED_PASS: events.type == EventType.BLOCK,
        Trait.WITH_HANDS: is_punch | (ids_of(details, "body_part") == Id.KEEPER_ARM),
    }
    return Traits(marked(marks), ~Recorded.BIG_CHANCES, BOX)
