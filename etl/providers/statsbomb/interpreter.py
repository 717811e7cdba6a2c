"""What StatsBomb's events mean. It records receptions and carries, so we infer neither."""

import numpy as np

from touchline.core.arrays import Mask, is_any, latest
from touchline.core.vocabulary import Ending, Position, Restart, Type
from touchline.etl.feed import MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Cards, Interpretation, count_unknown
from touchline.etl.match.lineups import MatchTime
from touchline.etl.match.plays import (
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
from touchline.etl.providers.statsbomb.ids import (
    FLANKS,
    KNOWN_TYPES,
    POSITIONS,
    Detail,
    Id,
    Kind,
    Reference,
    details_of,
    ids_of,
)
from touchline.etl.providers.statsbomb.lineups import read_lineups
from touchline.etl.syntax.json_syntax import convert


def interpret(events: EventColumns, sheet: MatchSheet) -> Interpretation:
    details = details_of(events)
    positions = convert(
        [objects.get("position", {}) for objects in events.qualifiers], list[Reference]
    )
    plays = _classify(events, details, positions, sheet)
    is_play = in_play(plays, events, sheet)
    won_header = is_play & np.array([detail.aerial_won for detail in details])
    intercepted = (
        is_play & (events.type == Kind.PASS) & (ids_of(details, "type") == Id.INTERCEPTION)
    )
    plays = insert_before(
        plays,
        (np.flatnonzero(won_header), implied(plays, won_header, Type.AERIAL_DUEL)),
        (np.flatnonzero(intercepted), implied(plays, intercepted, Type.INTERCEPTION)),
    )
    plays = put_answers_last(plays[is_play[plays["event_seq"]]])

    is_whistle = events.type == Kind.HALF_END
    lineups = read_lineups(events, details, sheet, MatchTime(events, is_play, is_whistle))
    is_finished = bool(
        (is_whistle & (events.period == events.period.max()) & (events.period > 1)).any()
    )
    unknown = count_unknown("event type", events.type.tolist(), KNOWN_TYPES)
    flanks = np.array([FLANKS.get(position.id, 0.0) for position in positions])
    card = ids_of(details, "card")
    cards = Cards(card != 0, is_dismissal=card != Id.YELLOW_CARD)
    return Interpretation(plays, lineups, cards, is_finished, unknown, flanks)


def _classify(
    events: EventColumns, details: list[Detail], positions: list[Reference], sheet: MatchSheet
) -> Plays:
    kind, sub, outcome = events.type, ids_of(details, "type"), ids_of(details, "outcome")
    is_pass, is_shot, is_keeper = kind == Kind.PASS, kind == Kind.SHOT, kind == Kind.KEEPER
    is_goal = is_shot & (outcome == Id.GOAL)
    is_fumble: Mask = np.array([detail.recovery_failure for detail in details])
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
    last_kick = latest(is_kick)
    plays["type_id"] = choose(
        [
            (is_pass, pass_type(plays, np.array([detail.cross for detail in details]))),
            (
                is_shot,
                np.where(ids_of(details, "body_part") == Id.HEAD, Type.HEADED_SHOT, Type.SHOT),
            ),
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
