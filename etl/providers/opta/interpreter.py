"""What Opta's events mean. Deleted (43) and overturned (84) ones match no case, and drop out."""

from itertools import pairwise

import numpy as np

from touchline.core.arrays import Integers, Mask, is_any
from touchline.core.vocabulary import Ending, Restart, Type
from touchline.etl.feed import MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.interpretation import Cards, Interpretation, Stoppage, count_unknown
from touchline.etl.match.involvements import infer_receptions_and_carries
from touchline.etl.match.plays import (
    KEEPER_CONTROL,
    ON_THE_BALL,
    Plays,
    blank_plays,
    choose,
    in_play,
    pass_type,
    put_reactions_last,
)
from touchline.etl.providers.opta.ids import KNOWN_QUALIFIERS, KNOWN_TYPES
from touchline.etl.providers.opta.ids import EventType as E
from touchline.etl.providers.opta.ids import Qualifier as Q
from touchline.etl.providers.opta.lineups import read_flanks, read_lineups


def interpret(events: EventColumns, sheet: MatchSheet) -> Interpretation:
    """The plays, line-ups and cards in a match's F24 or MA3 events."""
    plays = _classify(events, sheet)
    is_play = in_play(plays, events, sheet)
    # By clock, then file position. Ids and timestamps mislead: events are added months later.
    order = np.lexsort((events.clock, events.period))
    plays = plays.take(order[is_play[order]])
    plays = infer_receptions_and_carries(put_reactions_last(plays, _other_halves(plays, events)))

    lineups, unknown = read_lineups(events, sheet, is_play)
    unknown += count_unknown("event type", events.type.tolist(), KNOWN_TYPES)
    unknown += count_unknown("qualifier", events.qualifier_counts, KNOWN_QUALIFIERS)
    is_last_whistle = (events.type == E.PERIOD_END) & events.has(Q.MATCH_OVER)
    is_finished = bool((is_last_whistle | (events.type == E.COLLECTION_END)).any())
    is_card = (events.type == E.CARD) & events.has(Q.YELLOW_CARD, Q.SECOND_YELLOW, Q.RED_CARD)
    cards = Cards(is_card, is_dismissal=~events.has(Q.YELLOW_CARD))
    return Interpretation(
        plays, lineups, cards, is_finished, unknown, read_flanks(events), _stoppages(events)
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

    plays = blank_plays(events, sheet)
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
            (is_pass, pass_type(plays, has(Q.CROSS))),
            (is_shot, np.where(has(Q.HEAD), Type.HEADED_SHOT, Type.SHOT)),
            (is_own_goal | (kind == E.BALL_TOUCH), Type.BALL_TOUCH),
            (kind == E.TAKE_ON, Type.TAKE_ON),
            (kind == E.FOUL, np.where(won, Type.FOULED, Type.FOUL_COMMITTED)),
            (kind == E.TACKLE, Type.TACKLE),
            (is_any(kind, E.INTERCEPTION, E.BLOCKED_PASS), Type.INTERCEPTION),
            ((kind == E.SAVE) & has(Q.OUTFIELD_BLOCK), Type.SHOT_BLOCKED),
            (is_any(kind, E.CLEARANCE, E.PUNCH), Type.CLEARANCE),
            (kind == E.AERIAL_DUEL, Type.AERIAL_DUEL),
            (kind == E.BALL_RECOVERY, Type.BALL_RECOVERY),
            (kind == E.DISPOSSESSED, ON_THE_BALL),
            ((kind == E.KEEPER_PICK_UP) | (kind == E.CLAIM) & won, KEEPER_CONTROL),
        ]
    )
    # `outcome` is 1 on every shot and offside pass, whatever came of it.
    plays["is_successful"] = np.where(
        is_shot, kind == E.GOAL, won & (kind != E.OFFSIDE_PASS) & ~is_own_goal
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
        number = row.attributes.get("event_id") or row.attributes.get("eventId")
        by_number[is_home, str(number)] = index
    halves = np.full(len(plays), -1)
    halves[linked] = [
        by_number.get((not is_home, row.qualifiers[Q.OPPOSITE_EVENT]), -1)
        for is_home, row in zip(sides, rows, strict=True)
    ]
    return halves
