"""What Wyscout's events mean. Tackles, interceptions and blocks are only tags there."""

import numpy as np

from touchline.core.arrays import Integers, Mask, following, is_any, latest, preceding
from touchline.core.vocabulary import Ending, Restart, Type
from touchline.etl.feed import SHOOT_OUT, MatchSheet
from touchline.etl.match.columns import NOBODY, EventColumns
from touchline.etl.match.interpretation import LEFT, RIGHT, Cards, Interpretation, count_unknown
from touchline.etl.match.involvements import infer_receptions_and_carries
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
from touchline.etl.providers.wyscout.ids import (
    DRIBBLE_TAGS,
    KNOWN_SUB_TYPES,
    KNOWN_TAGS,
    SET_PIECE_PASSES,
    SHOTS,
    Kind,
    Sub,
    Tag,
)
from touchline.etl.providers.wyscout.lineups import read_lineups

FOUL_SECONDS = 5  # how long before a foul its victim can have been on the ball
HOLDING_SECONDS = 8
# So many of a period's shots, corners and clearances, and such a share, are at the wrong end.
FEWEST_WRONG, MOSTLY = 3, 0.8


def interpret(events: EventColumns, sheet: MatchSheet) -> Interpretation:
    plays = blank_plays(events, sheet)
    repairs = _locate(plays, events)
    _classify(plays, events)
    is_play = in_play(plays, events, sheet)
    is_interception = (
        is_play
        & events.has(Tag.INTERCEPTION)
        & (
            (events.type == Kind.PASS) & (events.sub_type != Sub.HAND_PASS)
            | (events.sub_type == Sub.ACCELERATION)
        )
    )
    was_in_hands = is_play & _was_in_hands(plays, events)
    plays = insert_before(
        plays,
        (np.flatnonzero(is_interception), implied(plays, is_interception, Type.INTERCEPTION)),
        (np.flatnonzero(was_in_hands), implied(plays, was_in_hands, KEEPER_CONTROL)),
        _victims(plays, is_play & is_any(events.sub_type, Sub.FOUL, Sub.VIOLENT_FOUL)),
    )
    plays = plays[is_play[plays["event_seq"]]]
    plays = plays.take(np.lexsort((plays["clock_seconds"], plays["period"])))
    plays = infer_receptions_and_carries(put_answers_last(plays))

    lineups = read_lineups(events, sheet, is_dismissal=events.has(Tag.RED_CARD, Tag.SECOND_YELLOW))
    sub_types = events.sub_type[~np.isnan(events.sub_type)].astype(int).tolist()
    unknown = count_unknown("event type", sub_types, KNOWN_SUB_TYPES)
    unknown += count_unknown("tag", events.qualifier_counts, KNOWN_TAGS)
    # There are no formations, but most crosses are struck with the foot of their flank.
    feet = LEFT * events.has(Tag.LEFT_FOOT) + RIGHT * events.has(Tag.RIGHT_FOOT)
    flanks = feet * (events.sub_type == Sub.CROSS)
    is_finished = bool(sheet.is_finished)  # no event marks the end
    is_card = events.has(Tag.YELLOW_CARD, Tag.SECOND_YELLOW, Tag.RED_CARD)
    cards = Cards(is_card, is_dismissal=~events.has(Tag.YELLOW_CARD))
    return Interpretation(plays, lineups, cards, is_finished, unknown, flanks, repairs=repairs)


def _classify(plays: Plays, events: EventColumns) -> None:
    kind, sub, has = events.type, events.sub_type, events.has
    is_shot, is_pass = is_any(sub, *SHOTS), (kind == Kind.PASS) | is_any(sub, *SET_PIECE_PASSES)
    is_goal = has(Tag.GOAL) & (kind != Kind.SAVE)  # the beaten keeper has the tag too
    is_own_goal, won, is_intercepting = has(Tag.OWN_GOAL), has(Tag.WON), has(Tag.INTERCEPTION)
    is_touch = sub == Sub.TOUCH
    goes_on_himself = (following(events.player) == events.player) & (events.player != NOBODY)

    is_teammate_next = following(plays["is_home"]) == plays["is_home"]
    is_block = preceding(is_shot & has(Tag.BLOCKED)) & (
        preceding(plays["is_home"]) != plays["is_home"]
    )
    plays["restart_id"] = choose(
        [
            (sub == Sub.CORNER, Restart.CORNER),
            (sub == Sub.THROW_IN, Restart.THROW_IN),
            (sub == Sub.GOAL_KICK, Restart.GOAL_KICK),
            (
                is_any(sub, Sub.FREE_KICK, Sub.FREE_KICK_CROSS, Sub.FREE_KICK_SHOT),
                Restart.FREE_KICK,
            ),
            (sub == Sub.PENALTY, Restart.PENALTY),
        ]
    )
    plays["type_id"] = choose(
        [
            (is_own_goal, Type.BALL_TOUCH),
            (is_pass, pass_type(plays, sub == Sub.CROSS)),
            (is_shot, np.where(has(Tag.HEAD_OR_BODY), Type.HEADED_SHOT, Type.SHOT)),
            (is_goal, Type.BALL_TOUCH),
            (is_block & (is_touch | (sub == Sub.CLEARANCE)), Type.SHOT_BLOCKED),
            (is_touch & is_intercepting, Type.INTERCEPTION),
            (is_touch & goes_on_himself & (length(plays) > CARRY_METRES), Type.BALL_CARRY),
            (is_touch, Type.BALL_TOUCH),
            (sub == Sub.ACCELERATION, Type.BALL_CARRY),
            (sub == Sub.CLEARANCE, Type.CLEARANCE),
            (sub == Sub.AIR_DUEL, Type.AERIAL_DUEL),
            (
                (sub == Sub.ATTACKING_DUEL) & has(*DRIBBLE_TAGS) & (won | has(Tag.LOST)),
                Type.TAKE_ON,
            ),
            (sub == Sub.ATTACKING_DUEL, ON_THE_BALL),
            ((sub == Sub.DEFENDING_DUEL) & (won | has(Tag.SLIDING_TACKLE)), Type.TACKLE),
            ((sub == Sub.LOOSE_BALL_DUEL) & won, Type.BALL_RECOVERY),
            (
                is_any(sub, Sub.FOUL, Sub.HAND_BALL, Sub.SIMULATION, Sub.VIOLENT_FOUL),
                Type.FOUL_COMMITTED,
            ),
            ((kind == Kind.SAVE) & goes_on_himself & following(kind == Kind.PASS), KEEPER_CONTROL),
        ]
    )
    plays["is_successful"] = choose(
        [
            (is_own_goal | following(kind == Kind.OFFSIDE), False),
            (is_shot, is_goal),
            (kind == Kind.DUEL, won),
            (is_any(plays["type_id"], Type.INTERCEPTION, Type.SHOT_BLOCKED), True),
            (is_touch | (sub == Sub.GOAL_KICK), is_teammate_next),  # these have no accuracy tag
            (has(Tag.ACCURATE), True),
        ]
    )
    plays["ending_id"] = choose([(is_own_goal, Ending.OWN_GOAL), (is_goal, Ending.GOAL)])


def _locate(plays: Plays, events: EventColumns) -> list[str]:
    """Wyscout's y runs the other way, and two corners of its pitch stand for "no location"."""
    sub = events.sub_type
    x, y, end_x, end_y = (events.stored[name] for name in ("x", "y", "end_x", "end_y"))
    has_end = (events.type == Kind.PASS) | is_any(
        sub, *SET_PIECE_PASSES, Sub.ACCELERATION, Sub.CLEARANCE, Sub.TOUCH
    )
    has_end &= ~((end_x == end_y) & is_any(end_x, 0, 100))
    places = np.array([x, 100 - y, *np.where(has_end, [end_x, 100 - end_y], np.nan)])

    repairs = []
    for period, is_home in _turned_round(plays, events):
        is_theirs = (plays["period"] == period) & (plays["is_home"] == is_home)
        places[:, is_theirs] = 100 - places[:, is_theirs]
        side = "home" if is_home else "away"
        repairs.append(f"the {side} side's period {period} came turned round, and was turned back")

    places[:2, sub == Sub.GOAL_KICK] = [[5], [50]]
    plays["x"], plays["y"], plays["end_x"], plays["end_y"] = places
    return repairs


def _turned_round(plays: Plays, events: EventColumns) -> list[tuple[int, bool]]:
    """Now and then one side's whole period is coded from the other end: each period and is_home.

    If both sides' is, the cause is another and the cure is unknown, so it is left to the checks.
    """
    sub, x = events.sub_type, events.stored["x"]
    is_telling = is_any(sub, *SHOTS, Sub.CORNER, Sub.CLEARANCE) & (events.period != SHOOT_OUT)
    is_wrong = is_telling & np.where(sub == Sub.CLEARANCE, x > 50, x < 50)
    found = []
    for period, is_home in sorted(set(plays[["period", "is_home"]][is_wrong].tolist())):
        is_theirs = (plays["period"] == period) & (plays["is_home"] == is_home)
        wrong, telling = is_wrong[is_theirs].sum(), is_telling[is_theirs].sum()
        if wrong >= FEWEST_WRONG and wrong > MOSTLY * telling:
            found.append((period, is_home))
    return [(period, is_home) for period, is_home in found if (period, not is_home) not in found]


def _was_in_hands(plays: Plays, events: EventColumns) -> Mask:
    """Wyscout has no pick-up. A throw shows one, and so does a long pause in a side's own box."""
    is_won_back = preceding(plays["is_home"]) != plays["is_home"]
    has_paused = events.clock - preceding(events.clock) >= HOLDING_SECONDS
    is_in_box = (plays["x"] <= 17) & (np.abs(plays["y"] - 50) <= 29)
    is_kick = (events.type == Kind.PASS) & is_won_back & has_paused & is_in_box
    return (events.sub_type == Sub.HAND_PASS) | is_kick


def _victims(plays: Plays, is_foul: Mask) -> tuple[Integers, Plays]:
    """Wyscout has no event for being fouled. The victim is the opponent who last had an event."""
    last_home, last_away = latest(plays["is_home"]), latest(~plays["is_home"])
    last = plays.take(np.where(plays["is_home"], last_away, last_home))
    seconds = plays["clock_seconds"] - last["clock_seconds"]
    is_known = is_foul & (last["is_home"] != plays["is_home"]) & (np.abs(seconds) <= FOUL_SECONDS)
    victims = implied(plays, is_known, Type.FOULED)
    victims["player"], victims["is_home"] = last["player"][is_known], ~victims["is_home"]
    victims["x"], victims["y"] = 100 - victims["x"], 100 - victims["y"]
    return np.flatnonzero(is_known), victims
