"""Shots, goalkeepers' actions and cards, each tied to the involvement that it belongs with.

Each function returns the columns or rows of one table, without match_id. A `seq` is an
involvement's place in the match, from 1, and is NaN or None where there is no such involvement.
"""

from typing import Any

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask, is_any, latest
from touchline.core.vocabulary import (
    PASSES,
    SHOTS,
    Ending,
    KeeperAction,
    Recorded,
    Restart,
    ShotOutcome,
    Trait,
    Type,
)
from touchline.etl.feed import PERIOD_STARTS, MatchSheet
from touchline.etl.match.columns import NOBODY, EventColumns
from touchline.etl.match.interpretation import Box, Cards, Interpretation, Keeping, Shots, Traits
from touchline.etl.match.involvements import Involvements
from touchline.etl.match.plays import MIDDLE

SAVE_SECONDS = 6  # the longest from a shot to its save
CARD_SECONDS = 180  # from a foul to its card, when the referee plays on or watches it again
CLOCK_SLACK_SECONDS = 1  # by which a feed may time an effect before its cause


def shot_columns(rows: Involvements, shots: Shots | None) -> dict[str, Any]:
    """A row for each shot: its outcome, its place in the goal mouth, and its assist."""
    index = np.flatnonzero(is_any(rows["type_id"], *SHOTS))
    event = rows["event_seq"][index]
    unknown = np.full(len(index), np.nan)
    is_goal = rows["ending_id"][index] == Ending.GOAL
    outcome = shots.outcome[event] if shots else ShotOutcome.UNKNOWN
    is_blocked = outcome == ShotOutcome.BLOCKED
    assist = unknown
    if shots and shots.assist is not None:
        assist = _seq_of_events(rows, shots.assist[event])
    if not shots or shots.assist is None or not shots.names_every_assist:
        assist = np.where(np.isnan(assist), _infer_assists(rows)[index], assist)
    return {
        "seq": index + 1,
        "outcome_id": np.where(is_goal, ShotOutcome.GOAL, outcome),
        "goal_y": np.where(is_blocked, np.nan, shots.goal_y[event]) if shots else unknown,
        "goal_z": np.where(is_blocked, np.nan, shots.goal_z[event]) if shots else unknown,
        "assist_seq": assist,
    }


def trait_column(rows: Involvements, traits: Traits | None, shots: dict[str, Any]) -> Integers:
    """Each involvement's Trait flags. `shots` are the match's `shot_columns`."""
    flags = np.zeros(len(rows["type_id"]), int)
    if traits:
        flags = np.where(rows["is_inferred"], 0, traits.flags[rows["event_seq"]])
    box = traits.box if traits else Box()
    for trait, x, y in ((Trait.IN_BOX, "x", "y"), (Trait.ENDS_IN_BOX, "end_x", "end_y")):
        is_inside = (rows[x] >= box.from_x) & (np.abs(rows[y] - MIDDLE) <= box.half_width)
        flags |= trait.value * is_inside
    is_assisted = ~np.isnan(shots["assist_seq"])
    assists = shots["assist_seq"][is_assisted].astype(int) - 1
    flags[shots["seq"][is_assisted] - 1] |= flags[assists] & (Trait.THROUGH_BALL | Trait.CUT_BACK)
    return flags


def what_is_recorded(interpretation: Interpretation, shots: dict[str, Any]) -> Recorded:
    """What the interpreter says that its feed tells, less what this match turns out to lack."""
    recorded = interpretation.traits.recorded if interpretation.traits else Recorded(0)
    is_on_target = is_any(shots["outcome_id"], ShotOutcome.GOAL, ShotOutcome.SAVED)
    if is_on_target.any() and np.isnan(shots["goal_y"][is_on_target]).all():
        recorded &= ~Recorded.GOAL_MOUTH
    return recorded | Recorded.DETAILS


def _seq_of_events(rows: Involvements, event_seqs: Integers) -> Floats:
    """The seq of the involvement that each of these events was recorded as."""
    recorded = np.flatnonzero(~rows["is_inferred"])
    seqs = dict(zip(rows["event_seq"][recorded].tolist(), (recorded + 1).tolist(), strict=True))
    return np.array([seqs.get(event_seq) for event_seq in event_seqs.tolist()], float)


def _infer_assists(rows: Involvements) -> Floats:
    """For each involvement, the seq of the pass that gave its player the ball, if one did.

    Since that pass he must have kept the ball to himself, without a shot or a restart.
    """
    type_id = rows["type_id"]
    is_kick = is_any(type_id, *PASSES, *SHOTS, Type.BALL_RECOVERY, Type.CLEARANCE)
    last = np.roll(latest(is_kick), 1)
    is_assisted = (
        (rows["receiver"][last] == rows["player"])
        & (rows["player"] != NOBODY)
        & (rows["possession_id"][last] == rows["possession_id"])
        & (rows["restart_id"] == Restart.OPEN_PLAY)
    )
    return np.where(is_assisted, last + 1, np.nan)


def keeper_columns(
    rows: Involvements, keeping: Keeping | None, events: EventColumns, sheet: MatchSheet
) -> dict[str, Any]:
    """A row for each save, claim, punch and sweep. A save has the seq of its shot."""
    if keeping is None:
        nothing = np.zeros(len(events))
        keeping = Keeping(nothing.astype(int), nothing.astype(bool), nothing, nothing)
    index = np.flatnonzero((keeping.action != 0) & is_any(events.period, *PERIOD_STARTS))
    is_home = events.team[index] == sheet.home.team_id
    shots = np.flatnonzero(is_any(rows["type_id"], *SHOTS))
    is_save = keeping.action[index] == KeeperAction.SAVE
    is_his_shot = is_save[:, None] & (rows["is_home"][shots] != is_home[:, None])
    return {
        "event_seq": index,
        "player": events.player[index],
        "period": events.period[index],
        "clock_seconds": events.clock[index],
        "is_home": is_home,
        "action_id": keeping.action[index],
        "is_successful": keeping.is_successful[index],
        "x": keeping.x[index].clip(0, 100),
        "y": keeping.y[index].clip(0, 100),
        "shot_seq": _causes(rows, shots, events, index, is_his_shot, SAVE_SECONDS),
    }


def card_rows(
    rows: Involvements, cards: Cards, events: EventColumns, sheet: MatchSheet
) -> list[dict[str, Any]]:
    """The cards shown to players during play, each with the seq of the foul that it was for.

    A coach's card is left out, and so is one in a break.
    """
    is_kept = cards.is_card & is_any(events.period, *PERIOD_STARTS) & (events.player != NOBODY)
    index = np.flatnonzero(is_kept)
    fouls = np.flatnonzero(rows["type_id"] == Type.FOUL_COMMITTED)
    is_his_foul = rows["player"][fouls] == events.player[index, None]
    if cards.is_for_foul is not None:
        is_his_foul &= cards.is_for_foul[index, None]
    seqs = _causes(rows, fouls, events, index, is_his_foul, CARD_SECONDS)
    return [
        {
            "period": event.period,
            "clock_seconds": event.clock_seconds,
            "provider_player_id": event.provider_player_id,
            "is_dismissal": bool(is_dismissal),
            "is_home": event.provider_team_id == sheet.home.team_id,
            "seq": None if np.isnan(seq) else int(seq),
        }
        for event, is_dismissal, seq in zip(
            events.where(is_kept), cards.is_dismissal[index], seqs, strict=True
        )
    ]


def _causes(
    rows: Involvements,
    candidates: Integers,
    events: EventColumns,
    effects: Integers,
    could_cause: Mask,
    seconds: float,
) -> Floats:
    """For each of the events `effects`, the seq of the nearest of the involvements `candidates`.

    It must come at most `seconds` earlier. `could_cause` has a row for each effect, and a column
    for each candidate.
    """
    delay = events.clock[effects, None] - rows["clock_seconds"][candidates]
    fits = could_cause & (events.period[effects, None] == rows["period"][candidates])
    fits &= (delay >= -CLOCK_SLACK_SECONDS) & (delay <= seconds)
    if not fits.any():
        return np.full(len(effects), np.nan)
    nearest = np.where(fits, np.abs(delay), np.inf).argmin(axis=1)
    return np.where(fits.any(axis=1), candidates[nearest] + 1, np.nan)
