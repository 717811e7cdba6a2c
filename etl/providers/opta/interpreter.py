"""What Opta's events mean. Deleted (43) and overturned (84) ones match no case, and drop out."""

from itertools import pairwise

import numpy as np

from touchline.core.arrays import Integers, Mask, is_any
from touchline.core.vocabulary import Ending, Restart, Type
from touchline.etl.feed import MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.conventions import apply_conventions
from touchline.etl.match.interpretation import Interpretation, Stoppage, count_unknown
from touchline.etl.match.involvements import infer_receptions_and_carries
from touchline.etl.match.plays import (
    FAIR_PLAY,
    KEEPER_CONTROL,
    ON_THE_BALL,
    Plays,
    blank_plays,
    choose,
    in_play,
    pass_type,
)
from touchline.etl.providers.opta.details import (
    number_of,
    read_cards,
    read_keeping,
    read_shots,
    read_traits,
)
from touchline.etl.providers.opta.ids import KNOWN_QUALIFIERS, KNOWN_TYPES
from touchline.etl.providers.opta.ids import EventType as E
from touchline.etl.providers.opta.ids import Qualifier as Q
from touchline.etl.providers.opta.lineups import read_flanks, read_lineups

_OTHER_KICKS = (E.BALL_TOUCH, E.CLEARANCE, E.BALL_RECOVERY, E.INTERCEPTION)


def interpret(events: EventColumns, sheet: MatchSheet) -> Interpretation:
    """The plays, line-ups and cards in a match's F24 or MA3 events."""
    plays = _classify(events, sheet)
    is_play = in_play(plays, events, sheet)
    # By clock, then file position. Ids and timestamps mislead: events are added months later.
    order = np.lexsort((events.clock, events.period))
    plays = plays.take(order[is_play[order]])
    is_deflection = (events.type == E.BALL_TOUCH) & (events.outcome == 1)
    plays = apply_conventions(plays, is_deflection, _other_halves(plays, events))
    plays = infer_receptions_and_carries(plays)

    lineups, unknown = read_lineups(events, sheet, is_play)
    unknown += count_unknown("event type", events.type.tolist(), KNOWN_TYPES)
    unknown += count_unknown("qualifier", events.qualifier_counts, KNOWN_QUALIFIERS)
    is_last_whistle = (events.type == E.PERIOD_END) & events.has(Q.MATCH_OVER)
    is_finished = bool((is_last_whistle | (events.type == E.COLLECTION_END)).any())
    return Interpretation(
        plays,
        lineups,
        read_cards(events),
        is_finished,
        unknown,
        read_flanks(events),
        _stoppages(events),
        shots=read_shots(events),
        keeping=read_keeping(events),
        traits=read_traits(events),
    )


def _stoppages(events: EventColumns) -> list[Stoppage]:
    """Each delay, from its start to its end. Both marks usually come once for each team."""
    marks = events.where(is_any(events.type, E.DELAY_STARTS, E.DELAY_ENDS))
    marks.sort(key=lambda mark: (mark.period, mark.clock_seconds, mark.provider_type_id))
    return [
        Stoppage(start.period, end.clock_seconds - start.clock_seconds)
        for start, end in pairwise(marks)
        if (start.provider_type_id, end.provider_type_id) == (E.DELAY_STARTS, E.DELAY_ENDS)
        and start.period == end.period
    ]


def _classify(events: EventColumns, sheet: MatchSheet) -> Plays:
    """A play for each event. One that matches no case has the type NO_PLAY."""
    kind, has, won = events.type, events.has, events.outcome == 1
    is_pass = is_any(kind, E.PASS, E.OFFSIDE_PASS)
    is_own_goal = (kind == E.GOAL) & has(Q.OWN_GOAL)
    is_shot = is_any(kind, E.MISS, E.POST, E.SHOT_STOPPED, E.GOAL) & ~is_own_goal
    is_beaten = is_any(kind, E.DRIBBLED_PAST, E.ATTEMPTED_TACKLE)

    plays = blank_plays(events, sheet)
    plays["is_header"] = has(Q.HEAD, Q.HEAD_PASS, Q.FLICK_ON)
    _locate(plays, events, is_shot)
    plays["restart_id"] = choose(
        [
            (is_pass & has(Q.CORNER), Restart.CORNER),
            (is_pass & has(Q.THROW_IN), Restart.THROW_IN),
            (is_pass & has(Q.GOAL_KICK), Restart.GOAL_KICK),
            (is_pass & has(Q.FREE_KICK) | is_shot & has(Q.DIRECT_FREE_KICK), Restart.FREE_KICK),
            (is_pass & has(Q.KICK_OFF), Restart.KICK_OFF),
            (is_shot & has(Q.PENALTY), Restart.PENALTY),
        ]
    )
    plays["type_id"] = choose(
        [
            (has(Q.FAIR_PLAY) & (is_pass | is_any(kind, *_OTHER_KICKS)), FAIR_PLAY),
            (is_pass, pass_type(plays, has(Q.CROSS))),
            (is_shot, np.where(has(Q.HEAD), Type.HEADED_SHOT, Type.SHOT)),
            (is_own_goal | (kind == E.BALL_TOUCH), Type.BALL_TOUCH),
            (kind == E.TAKE_ON, Type.TAKE_ON),
            (kind == E.FOUL, np.where(won, Type.FOULED, Type.FOUL_COMMITTED)),
            (is_beaten | (kind == E.TACKLE), Type.TACKLE),
            (is_any(kind, E.INTERCEPTION, E.BLOCKED_PASS), Type.INTERCEPTION),
            ((kind == E.SAVE) & has(Q.OUTFIELD_BLOCK), Type.SHOT_BLOCKED),
            (is_any(kind, E.CLEARANCE, E.PUNCH), Type.CLEARANCE),
            (kind == E.AERIAL_DUEL, Type.AERIAL_DUEL),
            (kind == E.BALL_RECOVERY, Type.BALL_RECOVERY),
            (kind == E.DISPOSSESSED, ON_THE_BALL),
            ((kind == E.KEEPER_PICK_UP) | (kind == E.CLAIM) & won, KEEPER_CONTROL),
        ]
    )
    plays["is_successful"] = choose(
        [
            # `outcome` is 1 on every shot and offside pass, whatever came of it.
            (is_shot, kind == E.GOAL),
            (is_beaten | is_own_goal | (kind == E.OFFSIDE_PASS), False),
            # A tackle always takes the ball. Its `outcome` only says who then picked it up.
            (won | (kind == E.TACKLE), True),
        ]
    )
    plays["ending_id"] = choose([(is_own_goal, Ending.OWN_GOAL), (kind == E.GOAL, Ending.GOAL)])
    return plays


def _locate(plays: Plays, events: EventColumns, is_shot: Mask) -> None:
    """Fill in the coordinates. A shot ends where it was stopped, or else on the goal line."""
    plays["x"], plays["y"] = events.stored["x"], events.stored["y"]
    plays["end_x"], plays["end_y"] = events.numbers(Q.END_X), events.numbers(Q.END_Y)
    stopped_x = events.numbers(Q.STOPPED_X, is_shot)
    stopped_y = events.numbers(Q.STOPPED_Y, is_shot)
    mouth_y = events.numbers(Q.GOAL_MOUTH_Y, is_shot)
    was_stopped = ~np.isnan(stopped_x)
    mouth_x = np.where(np.isnan(mouth_y), np.nan, 100)
    plays["end_x"][is_shot] = np.where(was_stopped, stopped_x, mouth_x)
    plays["end_y"][is_shot] = np.where(was_stopped, stopped_y, mouth_y)


def _other_halves(plays: Plays, events: EventColumns) -> Integers:
    """For each play, the index of the opponent's play that its Q233 names, or else -1.

    Q233 holds that play's number in the other team's own count of events. Feeds up to 2012 have no
    such links.
    """
    linked = np.flatnonzero(events.has(Q.OPPOSITE_EVENT)[plays["event_seq"]]).tolist()
    rows = [events.rows[seq] for seq in plays["event_seq"][linked]]
    sides = plays["is_home"][linked].tolist()
    by_number = {}
    for index, is_home, row in zip(linked, sides, rows, strict=True):
        by_number[is_home, number_of(row)] = index
    halves = np.full(len(plays), -1)
    halves[linked] = [
        by_number.get((not is_home, row.qualifiers[Q.OPPOSITE_EVENT]), -1)
        for is_home, row in zip(sides, rows, strict=True)
    ]
    return halves
