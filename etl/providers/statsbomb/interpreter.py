"""What StatsBomb's events mean. It records receptions and carries, so we infer neither."""

import numpy as np

from touchline.core.arrays import Floats, Mask, is_any, latest
from touchline.core.positions import DetailedPosition
from touchline.core.vocabulary import PASSES, Ending, Restart, Type
from touchline.etl.feed import MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.conventions import apply_conventions
from touchline.etl.match.interpretation import Cards, Interpretation, count_unknown
from touchline.etl.match.lineups import MatchTime
from touchline.etl.match.plays import (
    CARRY_METRES,
    FAIR_PLAY,
    KEEPER_CONTROL,
    NO_PLAY,
    ON_THE_BALL,
    Plays,
    blank_plays,
    choose,
    implied_before,
    in_play,
    insert_before,
    length,
    pass_type,
)
from touchline.etl.providers.statsbomb.details import read_keeping, read_shots, read_traits
from touchline.etl.providers.statsbomb.ids import (
    FLANKS,
    KNOWN_TYPES,
    POSITIONS,
    EventDetail,
    EventType,
    Id,
    Reference,
    details_of,
    ids_of,
)
from touchline.etl.providers.statsbomb.lineups import read_lineups
from touchline.etl.syntax.json_syntax import convert


def interpret(events: EventColumns, sheet: MatchSheet) -> Interpretation:
    """The plays, line-ups and cards in a match's StatsBomb events."""
    details = details_of(events)
    positions = convert(
        [objects.get("position", {}) for objects in events.qualifiers], list[Reference]
    )
    is_in_goal = np.array(
        [POSITIONS.get(position.id) == DetailedPosition.GK for position in positions]
    )
    plays = _classify(events, details, is_in_goal, sheet)
    keeping = read_keeping(plays, events, details)
    is_play = in_play(plays, events, sheet)
    plays = _add_implied(plays, details, is_in_goal)
    plays = apply_conventions(plays[is_play[plays["event_seq"]]])

    is_whistle = events.type == EventType.HALF_END
    lineups = read_lineups(events, details, sheet, MatchTime(events, is_play, is_whistle))
    is_last_period = (events.period == events.period.max()) & (events.period > 1)
    is_finished = bool((is_whistle & is_last_period).any())
    unknown = count_unknown("event type", events.type.tolist(), KNOWN_TYPES)
    flanks = np.array([FLANKS.get(position.id, 0.0) for position in positions])
    card = ids_of(details, "card")
    cards = Cards(card != 0, card != Id.YELLOW_CARD, events.type == EventType.FOUL_COMMITTED)
    return Interpretation(
        plays,
        lineups,
        cards,
        is_finished,
        unknown,
        flanks,
        shots=read_shots(events, details),
        keeping=keeping,
        traits=read_traits(events, details),
    )


def _add_implied(plays: Plays, details: list[EventDetail], is_in_goal: Mask) -> Plays:
    """Add the plays that have no event of their own, but are marked on the pass or kick after."""
    won_header = np.array([detail.aerial_won for detail in details])
    sub_type = np.where(is_any(plays["type_id"], *PASSES), ids_of(details, "type"), 0)
    # A duel that he won is how he got the ball, so it is no recovery as well.
    is_recovery = (sub_type == Id.RECOVERY) & ~won_header
    return insert_before(
        plays,
        implied_before(plays, won_header, Type.AERIAL_DUEL),
        implied_before(plays, sub_type == Id.INTERCEPTION, Type.INTERCEPTION),
        implied_before(plays, is_recovery & ~is_in_goal, Type.BALL_RECOVERY),
        implied_before(plays, is_recovery & is_in_goal, KEEPER_CONTROL),
    )


def _to_frame(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """To the frame of plays, from a pitch of 120 by 80 with y = 0 on the attacker's left."""
    return x / 1.2, 100 - y / 0.8


def _classify(
    events: EventColumns, details: list[EventDetail], is_in_goal: Mask, sheet: MatchSheet
) -> Plays:
    """A play for each event. One that matches no case has the type NO_PLAY."""
    kind = events.type
    sub_type = ids_of(details, "type")
    outcome = ids_of(details, "outcome")
    is_pass = kind == EventType.PASS
    is_shot = kind == EventType.SHOT
    is_keeper = kind == EventType.KEEPER
    is_header = ids_of(details, "body_part") == Id.HEAD
    is_goal = is_shot & (outcome == Id.GOAL)
    is_fumble: Mask = np.array([detail.recovery_failure for detail in details])
    is_beaten = kind == EventType.DRIBBLED_PAST
    is_tackle = (kind == EventType.DUEL) & (sub_type == Id.TACKLE)
    # The ball hit him and went on, or was his own side's.
    is_in_the_way = np.array([detail.deflection or detail.offensive for detail in details])
    keeper_holds = is_keeper & (
        (sub_type == Id.COLLECTED) & (outcome != Id.FAIL)
        | is_any(outcome, Id.SUCCESS, Id.CLAIM, Id.SAVED_TWICE)
    )

    plays = blank_plays(events, sheet)
    plays["is_header"] = is_header
    # An end may be absent, and a shot's has a height too.
    ends = np.array([[*detail.end_location, np.nan, np.nan][:2] for detail in details])
    plays["x"], plays["y"] = _to_frame(events.stored["x"], events.stored["y"])
    plays["end_x"], plays["end_y"] = _to_frame(ends[:, 0], ends[:, 1])
    is_kick = is_pass | is_shot
    plays["restart_id"] = choose(
        [
            (is_kick & (sub_type == Id.CORNER), Restart.CORNER),
            (is_kick & (sub_type == Id.THROW_IN), Restart.THROW_IN),
            (is_kick & (sub_type == Id.GOAL_KICK), Restart.GOAL_KICK),
            (is_kick & (sub_type == Id.FREE_KICK), Restart.FREE_KICK),
            (is_kick & (sub_type == Id.KICK_OFF), Restart.KICK_OFF),
            (is_kick & (sub_type == Id.PENALTY), Restart.PENALTY),
        ]
    )
    # A pressure or the keeper's event can come between a shot and its block.
    last_kick = latest(is_kick)
    plays["type_id"] = choose(
        [
            (is_pass & (outcome == Id.INJURY_CLEARANCE), FAIR_PLAY),
            ((kind == EventType.BLOCK) & is_in_the_way, NO_PLAY),
            (is_pass, pass_type(plays, np.array([detail.cross for detail in details]))),
            (is_shot, np.where(is_header, Type.HEADED_SHOT, Type.SHOT)),
            ((kind == EventType.RECEIPT) & (outcome == 0), Type.BALL_RECEIVED),
            ((kind == EventType.CARRY) & (length(plays) > CARRY_METRES), Type.BALL_CARRY),
            (is_fumble | is_any(kind, EventType.MISCONTROL, EventType.OWN_GOAL), Type.BALL_TOUCH),
            (keeper_holds | (kind == EventType.RECOVERY) & is_in_goal, KEEPER_CONTROL),
            (kind == EventType.RECOVERY, Type.BALL_RECOVERY),
            (kind == EventType.DRIBBLE, Type.TAKE_ON),
            (kind == EventType.DISPOSSESSED, ON_THE_BALL),
            ((kind == EventType.DUEL) & (sub_type == Id.AERIAL_LOST), Type.AERIAL_DUEL),
            (is_tackle | is_beaten, Type.TACKLE),
            ((kind == EventType.BLOCK) & is_shot[last_kick], Type.SHOT_BLOCKED),
            (is_any(kind, EventType.BLOCK, EventType.INTERCEPTION), Type.INTERCEPTION),
            ((kind == EventType.CLEARANCE) | is_keeper & (sub_type == Id.PUNCH), Type.CLEARANCE),
            (kind == EventType.FOUL_WON, Type.FOULED),
            (kind == EventType.FOUL_COMMITTED, Type.FOUL_COMMITTED),
        ]
    )
    plays["is_successful"] = choose(
        [
            (is_shot, is_goal),
            (is_pass, outcome == 0),  # a completed pass has no outcome
            (kind == EventType.DRIBBLE, outcome == Id.COMPLETE),
            # A tackle always takes the ball. Its outcome only says who then picked it up.
            (is_tackle, True),
            (is_beaten | (kind == EventType.DUEL), False),
            (
                kind == EventType.INTERCEPTION,
                ~is_any(outcome, Id.LOST, Id.LOST_IN_PLAY, Id.LOST_OUT),
            ),
            (~is_any(plays["type_id"], Type.BALL_TOUCH, Type.FOUL_COMMITTED), True),
        ]
    )
    plays["ending_id"] = choose(
        [(kind == EventType.OWN_GOAL, Ending.OWN_GOAL), (is_goal, Ending.GOAL)]
    )
    return plays
