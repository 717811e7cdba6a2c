"""What StatsBomb's events mean. It records receptions and carries, so we infer neither."""

from enum import IntEnum
from typing import Any

import numpy as np
from msgspec import Struct

from touchline.etl.columns import EventColumns, Integers, Mask, is_any
from touchline.etl.feed import Sheet
from touchline.etl.interpreters.interpretation import Interpretation, count_unknown
from touchline.etl.lineups import Lineups, MatchTime
from touchline.etl.plays import (
    CARRY_METRES,
    KEEPER_CONTROL,
    ON_THE_BALL,
    Plays,
    blank_plays,
    choose,
    implied,
    in_play,
    insert_before,
    length,
    pass_type,
    put_answers_last,
)
from touchline.etl.readers.json_syntax import convert
from touchline.sql.vocabulary import Ending, Position, Restart, Type


class Kind(IntEnum):
    RECOVERY = 2
    DISPOSSESSED = 3
    DUEL = 4
    BLOCK = 6
    CLEARANCE = 9
    INTERCEPTION = 10
    DRIBBLE = 14
    SHOT = 16
    SUBSTITUTION = 19
    OWN_GOAL = 20
    FOUL_WON = 21
    FOUL_COMMITTED = 22
    KEEPER = 23
    PLAYER_OFF = 27
    PASS = 30
    HALF_END = 34
    STARTING_XI = 35
    TACTICAL_SHIFT = 36
    MISCONTROL = 38
    RECEIPT = 42
    CARRY = 43


class Id(IntEnum):
    """Sub-types, outcomes, body parts and cards share one series of ids."""

    WON = 4
    RED_CARD = 5
    SECOND_YELLOW = 6
    COMPLETE = 8
    AERIAL_LOST = 10
    TACKLE = 11
    SUCCESS = 15
    SUCCESS_IN_PLAY = 16
    SUCCESS_OUT = 17
    COLLECTED = 25
    PUNCH = 30
    HEAD = 37
    CLAIM = 47
    FAIL = 50
    SAVED_TWICE = 56
    CORNER = 61
    FREE_KICK = 62
    GOAL_KICK = 63
    INTERCEPTION = 64
    KICK_OFF = 65
    THROW_IN = 67
    PENALTY = 88
    GOAL = 97


KNOWN_TYPES = {*Kind, 5, 8, 17, 18, 24, 25, 26, 28, 29, 33, 37, 39, 40, 41}
# By position id, from 1: keeper, back line, wing-backs, holding, midfield, attacking, forwards.
POSITIONS = dict(
    enumerate(
        map(
            Position,
            [
                "GK",
                "FB",
                "CD",
                "CD",
                "CD",
                "FB",
                "FB",
                "FB",
                "CM",
                "CM",
                "CM",
                "W",
                "CM",
                "CM",
                "CM",
                "W",
                "W",
                "CM",
                "CM",
                "CM",
                "W",
                "ST",
                "ST",
                "ST",
                "ST",
            ],
        ),
        1,
    )
)
# An event's own object is named after its type. These are the other objects on it.
_SHARED_OBJECTS = {"type", "possession_team", "play_pattern", "team", "player", "position"}


class _Reference(Struct, frozen=True):
    id: int = 0


class _Placed(Struct):
    player: _Reference
    position: _Reference
    jersey_number: int | None = None


class _Detail(Struct):
    type: _Reference = _Reference()
    outcome: _Reference = _Reference()
    body_part: _Reference = _Reference()
    card: _Reference = _Reference()
    replacement: _Reference = _Reference()
    end_location: list[float] = []
    lineup: list[_Placed] = []
    cross: bool = False
    aerial_won: bool = False
    recovery_failure: bool = False
    permanent: bool = False


def interpret(events: EventColumns, sheet: Sheet) -> Interpretation:
    details = convert([_own_object(objects) for objects in events.qualifiers], list[_Detail])
    plays = _classify(events, details, sheet)
    is_play = in_play(plays, events, sheet)
    won_header = is_play & np.array([detail.aerial_won for detail in details])
    intercepted = is_play & (events.type == Kind.PASS) & (_ids(details, "type") == Id.INTERCEPTION)
    plays = insert_before(
        plays,
        (np.flatnonzero(won_header), implied(plays, won_header, Type.AERIAL_DUEL)),
        (np.flatnonzero(intercepted), implied(plays, intercepted, Type.INTERCEPTION)),
    )
    plays = put_answers_last(plays[is_play[plays["event_seq"]]])

    is_whistle = events.type == Kind.HALF_END
    lineups = _lineups(events, details, sheet, MatchTime(events, is_play, is_whistle))
    is_finished = bool(
        (is_whistle & (events.period == events.period.max()) & (events.period > 1)).any()
    )
    return Interpretation(
        plays, lineups, is_finished, count_unknown("event type", events.type.tolist(), KNOWN_TYPES)
    )


def _own_object(objects: dict[str, Any]) -> Any:
    return next((value for key, value in objects.items() if key not in _SHARED_OBJECTS), {})


def _ids(details: list[_Detail], name: str) -> Integers:
    return np.array([getattr(detail, name).id for detail in details])


def _classify(events: EventColumns, details: list[_Detail], sheet: Sheet) -> Plays:
    kind, sub, outcome = events.type, _ids(details, "type"), _ids(details, "outcome")
    is_pass, is_shot, is_keeper = kind == Kind.PASS, kind == Kind.SHOT, kind == Kind.KEEPER
    is_goal = is_shot & (outcome == Id.GOAL)
    is_fumble: Mask = np.array([detail.recovery_failure for detail in details])
    positions = convert(
        [objects.get("position", {}) for objects in events.qualifiers], list[_Reference]
    )
    is_in_goal = np.array([POSITIONS.get(position.id) == Position.GK for position in positions])
    keeper_holds = is_keeper & (
        (sub == Id.COLLECTED) & (outcome != Id.FAIL)
        | is_any(outcome, Id.SUCCESS, Id.CLAIM, Id.SAVED_TWICE)
    )

    plays = blank_plays(events, sheet)
    end_x, end_y = np.array([[*detail.end_location, np.nan, np.nan][:2] for detail in details]).T
    # The pitch is 120 by 80, and y = 0 is on the attacker's left.
    plays["x"], plays["y"] = events.stored["x"] / 1.2, 100 - events.stored["y"] / 0.8
    plays["end_x"], plays["end_y"] = end_x / 1.2, 100 - end_y / 0.8
    is_kick = is_pass | is_shot
    plays["restart_id"] = choose(
        [
            (is_kick & (sub == Id.CORNER), Restart.CORNER),
            (is_kick & (sub == Id.THROW_IN), Restart.THROW_IN),
            (is_kick & (sub == Id.GOAL_KICK), Restart.GOAL_KICK),
            (is_kick & (sub == Id.FREE_KICK), Restart.FREE_KICK),
            (is_kick & (sub == Id.KICK_OFF), Restart.KICK_OFF),
            (is_kick & (sub == Id.PENALTY), Restart.PENALTY),
        ]
    )
    # A pressure or the keeper's event can come between a shot and its block.
    last_kick = np.maximum.accumulate(np.where(is_kick, np.arange(len(events)), 0))
    plays["type_id"] = choose(
        [
            (is_pass, pass_type(plays, np.array([detail.cross for detail in details]))),
            (is_shot, np.where(_ids(details, "body_part") == Id.HEAD, Type.HEADED_SHOT, Type.SHOT)),
            ((kind == Kind.RECEIPT) & (outcome == 0), Type.BALL_RECEIVED),
            ((kind == Kind.CARRY) & (length(plays) > CARRY_METRES), Type.BALL_CARRY),
            (is_fumble | is_any(kind, Kind.MISCONTROL, Kind.OWN_GOAL), Type.BALL_TOUCH),
            (keeper_holds | (kind == Kind.RECOVERY) & is_in_goal, KEEPER_CONTROL),
            (kind == Kind.RECOVERY, Type.BALL_RECOVERY),
            (kind == Kind.DRIBBLE, Type.TAKE_ON),
            (kind == Kind.DISPOSSESSED, ON_THE_BALL),
            ((kind == Kind.DUEL) & (sub == Id.AERIAL_LOST), Type.AERIAL_DUEL),
            ((kind == Kind.DUEL) & (sub == Id.TACKLE), Type.TACKLE),
            ((kind == Kind.BLOCK) & is_shot[last_kick], Type.SHOT_BLOCKED),
            (is_any(kind, Kind.BLOCK, Kind.INTERCEPTION), Type.INTERCEPTION),
            ((kind == Kind.CLEARANCE) | is_keeper & (sub == Id.PUNCH), Type.CLEARANCE),
            (kind == Kind.FOUL_WON, Type.FOULED),
            (kind == Kind.FOUL_COMMITTED, Type.FOUL_COMMITTED),
        ]
    )
    plays["is_successful"] = choose(
        [
            (is_shot, is_goal),
            (is_pass, outcome == 0),  # a completed pass has no outcome
            (
                is_any(kind, Kind.DUEL, Kind.DRIBBLE),
                is_any(outcome, Id.WON, Id.COMPLETE, Id.SUCCESS_IN_PLAY, Id.SUCCESS_OUT),
            ),
            (~is_any(plays["type_id"], Type.BALL_TOUCH, Type.FOUL_COMMITTED), True),
        ]
    )
    plays["ending_id"] = choose([(kind == Kind.OWN_GOAL, Ending.OWN_GOAL), (is_goal, Ending.GOAL)])
    return plays


def _lineups(
    events: EventColumns, details: list[_Detail], sheet: Sheet, time: MatchTime
) -> Lineups:
    lineups = Lineups(time)
    is_dismissal = is_any(_ids(details, "card"), Id.RED_CARD, Id.SECOND_YELLOW)
    is_change = is_any(
        events.type, Kind.STARTING_XI, Kind.TACTICAL_SHIFT, Kind.SUBSTITUTION, Kind.PLAYER_OFF
    )
    for seq in np.flatnonzero(is_change | is_dismissal).tolist():
        event, detail = events.rows[seq], details[seq]
        is_home, at = (
            event.provider_team_id == sheet.home.team_id,
            time.at(event.period, event.clock_seconds),
        )
        for placed in detail.lineup:
            player_id, position = str(placed.player.id), POSITIONS.get(placed.position.id)
            member = lineups.member(player_id, is_home)
            member.shirt_number = placed.jersey_number
            member.move_to(position, at)
            if event.provider_type_id == Kind.STARTING_XI:
                lineups.start(player_id, is_home, position)
        if event.provider_player_id and detail.replacement.id:
            leaver = lineups.member(event.provider_player_id, is_home)
            leaver.go_off(at)
            substitute = lineups.member(str(detail.replacement.id), is_home)
            substitute.move_to(leaver.position, at)
            substitute.come_on(at)
        elif event.provider_player_id and (is_dismissal[seq] or detail.permanent):
            lineups.lose(event.provider_player_id, at)
    return lineups
