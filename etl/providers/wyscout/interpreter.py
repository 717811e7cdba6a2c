"""What Wyscout's events mean. Tackles, interceptions and blocks are only tags there."""

import numpy as np

from touchline.core.arrays import Integers, Mask, following, is_any, latest, preceding
from touchline.core.vocabulary import Ending, Restart, Type
from touchline.etl.feed import SHOOT_OUT, MatchSheet
from touchline.etl.match.columns import NOBODY, EventColumns
from touchline.etl.match.conventions import apply_conventions, infer_recoveries
from touchline.etl.match.interpretation import LEFT, RIGHT, Interpretation, count_unknown
from touchline.etl.match.involvements import infer_receptions_and_carries
from touchline.etl.match.plays import (
    CARRY_METRES,
    FAIR_PLAY,
    KEEPER_CONTROL,
    LOOSE_BALL,
    MIDDLE,
    ON_THE_BALL,
    Plays,
    blank_plays,
    choose,
    implied,
    implied_before,
    in_play,
    insert_before,
    length,
    mirror,
    pass_type,
)
from touchline.etl.providers.wyscout.details import (
    read_cards,
    read_keeping,
    read_shots,
    read_traits,
)
from touchline.etl.providers.wyscout.ids import (
    DRIBBLE_TAGS,
    FOULS,
    FREE_KICKS,
    KNOWN_SUB_TYPES,
    KNOWN_TAGS,
    SET_PIECE_PASSES,
    SHOTS,
    EventType,
    SubType,
    Tag,
)
from touchline.etl.providers.wyscout.lineups import read_lineups

FOUL_SECONDS = 5  # how long before a foul its victim can have been on the ball
HOLDING_SECONDS = 8  # a pause this long in a side's own box means that the keeper had the ball
# A side's own penalty box, and where we put its goal kicks, on the 0 to 100 scale.
BOX_DEPTH, BOX_HALF_WIDTH = 17, 29
GOAL_KICK_X = 5
# A side is turned round if so many of its shots, corners and clearances in a period are at the
# wrong end, and they are more than this share.
FEWEST_AT_THE_WRONG_END = 3
SHARE_AT_THE_WRONG_END = 0.8


def interpret(events: EventColumns, sheet: MatchSheet) -> Interpretation:
    """The plays, line-ups and cards in a match's Wyscout events and its sheet."""
    plays = blank_plays(events, sheet)
    repairs = _locate(plays, events)
    _classify(plays, events)
    is_play = in_play(plays, events, sheet)
    is_kicked_pass = (events.type == EventType.PASS) & (events.sub_type != SubType.HAND_PASS)
    is_run = events.sub_type == SubType.ACCELERATION
    is_interception = is_play & events.has(Tag.INTERCEPTION) & (is_kicked_pass | is_run)
    is_interception &= plays["type_id"] != FAIR_PLAY
    was_in_hands = is_play & _was_in_hands(plays, events)
    plays = insert_before(
        plays,
        implied_before(plays, is_interception, Type.INTERCEPTION),
        implied_before(plays, was_in_hands, KEEPER_CONTROL),
        _fouled_plays(plays, is_play & is_any(events.sub_type, SubType.FOUL, SubType.VIOLENT_FOUL)),
    )
    plays = plays[is_play[plays["event_seq"]]]
    plays = plays.take(np.lexsort((plays["clock_seconds"], plays["period"])))
    is_deflection = (events.sub_type == SubType.TOUCH) & ~events.has(
        Tag.INTERCEPTION, Tag.MISSED_BALL
    )
    plays = infer_recoveries(apply_conventions(plays, is_deflection))
    plays = infer_receptions_and_carries(plays)

    lineups = read_lineups(events, sheet, is_dismissal=events.has(Tag.RED_CARD, Tag.SECOND_YELLOW))
    sub_types = events.sub_type[~np.isnan(events.sub_type)].astype(int).tolist()
    unknown = count_unknown("event type", sub_types, KNOWN_SUB_TYPES)
    unknown += count_unknown("tag", events.qualifier_counts, KNOWN_TAGS)
    # There are no formations, but most crosses are struck with the foot of their flank.
    feet = LEFT * events.has(Tag.LEFT_FOOT) + RIGHT * events.has(Tag.RIGHT_FOOT)
    flanks = feet * (events.sub_type == SubType.CROSS)
    is_finished = bool(sheet.is_finished)  # no event marks the end
    return Interpretation(
        plays,
        lineups,
        read_cards(events),
        is_finished,
        unknown,
        flanks,
        repairs=repairs,
        shots=read_shots(events),
        keeping=read_keeping(events),
        traits=read_traits(events),
    )


def _classify(plays: Plays, events: EventColumns) -> None:
    """Fill in each play's restart, type, success and ending. Its coordinates must be set."""
    kind, sub_type, has = events.type, events.sub_type, events.has
    is_shot = is_any(sub_type, *SHOTS)
    is_pass = (kind == EventType.PASS) | is_any(sub_type, *SET_PIECE_PASSES)
    is_goal = has(Tag.GOAL) & (kind != EventType.SAVE)  # the beaten keeper has the tag too
    is_own_goal = has(Tag.OWN_GOAL)
    won = has(Tag.WON)
    is_touch = sub_type == SubType.TOUCH
    goes_on_himself = (following(events.player) == events.player) & (events.player != NOBODY)

    is_teammate_next = following(plays["is_home"]) == plays["is_home"]
    follows_opponent = preceding(plays["is_home"]) != plays["is_home"]
    is_block = preceding(is_shot & has(Tag.BLOCKED)) & follows_opponent
    is_attacking_duel = sub_type == SubType.ATTACKING_DUEL
    is_take_on = is_attacking_duel & has(*DRIBBLE_TAGS) & (won | has(Tag.LOST))
    is_defending_duel = sub_type == SubType.DEFENDING_DUEL
    is_beaten = is_defending_duel & has(Tag.LOST) & has(*DRIBBLE_TAGS, Tag.SLIDING_TACKLE)
    is_missed = has(Tag.MISSED_BALL) & (is_touch | (sub_type == SubType.CLEARANCE))
    plays["is_header"] = (sub_type == SubType.HEAD_PASS) | is_shot & has(Tag.HEAD_OR_BODY)
    keeper_passes_next = goes_on_himself & following(kind == EventType.PASS)
    plays["restart_id"] = choose(
        [
            (sub_type == SubType.CORNER, Restart.CORNER),
            (sub_type == SubType.THROW_IN, Restart.THROW_IN),
            (sub_type == SubType.GOAL_KICK, Restart.GOAL_KICK),
            (is_any(sub_type, *FREE_KICKS), Restart.FREE_KICK),
            (sub_type == SubType.PENALTY, Restart.PENALTY),
        ]
    )
    plays["type_id"] = choose(
        [
            (is_own_goal, Type.BALL_TOUCH),
            (has(Tag.FAIR_PLAY) & ~is_goal, FAIR_PLAY),
            (is_pass, pass_type(plays, sub_type == SubType.CROSS)),
            (is_shot, np.where(has(Tag.HEAD_OR_BODY), Type.HEADED_SHOT, Type.SHOT)),
            (is_goal | is_missed, Type.BALL_TOUCH),
            (is_block & (is_touch | (sub_type == SubType.CLEARANCE)), Type.SHOT_BLOCKED),
            (is_touch & has(Tag.INTERCEPTION), Type.INTERCEPTION),
            (is_touch & goes_on_himself & (length(plays) > CARRY_METRES), Type.BALL_CARRY),
            (is_touch, Type.BALL_TOUCH),
            (sub_type == SubType.ACCELERATION, Type.BALL_CARRY),
            (sub_type == SubType.CLEARANCE, Type.CLEARANCE),
            ((sub_type == SubType.AIR_DUEL) & has(Tag.NEUTRAL), LOOSE_BALL),
            (sub_type == SubType.AIR_DUEL, Type.AERIAL_DUEL),
            (is_take_on, Type.TAKE_ON),
            (is_attacking_duel, ON_THE_BALL),
            (is_defending_duel & won | is_beaten, Type.TACKLE),
            ((sub_type == SubType.LOOSE_BALL_DUEL) & won, Type.BALL_RECOVERY),
            (is_any(sub_type, *FOULS), Type.FOUL_COMMITTED),
            ((kind == EventType.SAVE) & keeper_passes_next, KEEPER_CONTROL),
        ]
    )
    plays["is_successful"] = choose(
        [
            (is_own_goal | is_missed | is_pass & following(kind == EventType.OFFSIDE), False),
            (is_shot, is_goal),
            (kind == EventType.DUEL, won),
            (is_any(plays["type_id"], Type.INTERCEPTION, Type.SHOT_BLOCKED, Type.CLEARANCE), True),
            # These have no accuracy tag.
            (is_touch | (sub_type == SubType.GOAL_KICK), is_teammate_next),
            (has(Tag.ACCURATE), True),
        ]
    )
    plays["ending_id"] = choose([(is_own_goal, Ending.OWN_GOAL), (is_goal, Ending.GOAL)])


def _locate(plays: Plays, events: EventColumns) -> list[str]:
    """Fill in the coordinates, in the frame of plays, and return what was repaired, in words.

    Wyscout's y runs the other way, and it writes (0, 0) or (100, 100) for "no location".
    """
    sub_type = events.sub_type
    x, y, end_x, end_y = (events.stored[name] for name in ("x", "y", "end_x", "end_y"))
    has_end = (events.type == EventType.PASS) | is_any(
        sub_type, *SET_PIECE_PASSES, SubType.ACCELERATION, SubType.CLEARANCE, SubType.TOUCH
    )
    has_end &= ~((end_x == end_y) & is_any(end_x, 0, 100))
    end_x = np.where(has_end, end_x, np.nan)
    end_y = np.where(has_end, end_y, np.nan)
    coordinates = np.array([x, mirror(y), end_x, mirror(end_y)])

    repairs = []
    for period, is_home in _turned_round(plays, events):
        is_theirs = (plays["period"] == period) & (plays["is_home"] == is_home)
        coordinates[:, is_theirs] = mirror(coordinates[:, is_theirs])
        side = "home" if is_home else "away"
        repairs.append(f"the {side} side's period {period} came turned round, and was turned back")

    plays["x"], plays["y"], plays["end_x"], plays["end_y"] = coordinates
    is_goal_kick = sub_type == SubType.GOAL_KICK
    plays["x"][is_goal_kick] = GOAL_KICK_X
    plays["y"][is_goal_kick] = MIDDLE
    return repairs


def _turned_round(plays: Plays, events: EventColumns) -> list[tuple[int, bool]]:
    """Each (period, is_home) in which one side's events are coded from the other end.

    If both sides' are, we know neither the cause nor the cure, and leave it to the checks.
    """
    sub_type, x = events.sub_type, events.stored["x"]
    is_judged = is_any(sub_type, *SHOTS, SubType.CORNER, SubType.CLEARANCE) & (
        events.period != SHOOT_OUT
    )
    is_wrong = is_judged & np.where(sub_type == SubType.CLEARANCE, x > MIDDLE, x < MIDDLE)
    found = []
    for period, is_home in sorted(set(plays[["period", "is_home"]][is_wrong].tolist())):
        is_theirs = (plays["period"] == period) & (plays["is_home"] == is_home)
        wrong, judged = is_wrong[is_theirs].sum(), is_judged[is_theirs].sum()
        if wrong >= FEWEST_AT_THE_WRONG_END and wrong > SHARE_AT_THE_WRONG_END * judged:
            found.append((period, is_home))
    return [(period, is_home) for period, is_home in found if (period, not is_home) not in found]


def _was_in_hands(plays: Plays, events: EventColumns) -> Mask:
    """Which events begin with the ball in the keeper's hands, since Wyscout has no pick-up.

    A throw shows it. So does a pass from a side's own box, long after an opponent's event.
    """
    is_won_back = preceding(plays["is_home"]) != plays["is_home"]
    has_paused = events.clock - preceding(events.clock) >= HOLDING_SECONDS
    is_in_box = (plays["x"] <= BOX_DEPTH) & (np.abs(plays["y"] - MIDDLE) <= BOX_HALF_WIDTH)
    is_kick = (events.type == EventType.PASS) & is_won_back & has_paused & is_in_box
    return (events.sub_type == SubType.HAND_PASS) | is_kick


def _fouled_plays(plays: Plays, is_foul: Mask) -> tuple[Integers, Plays]:
    """A FOULED play for each foul, paired with its index for `insert_before`.

    Wyscout has no event for being fouled. We take the victim to be the opponent who last had one.
    """
    last_home, last_away = latest(plays["is_home"]), latest(~plays["is_home"])
    last = plays.take(np.where(plays["is_home"], last_away, last_home))
    seconds = plays["clock_seconds"] - last["clock_seconds"]
    is_known = is_foul & (last["is_home"] != plays["is_home"]) & (np.abs(seconds) <= FOUL_SECONDS)
    victims = implied(plays, is_known, Type.FOULED)
    victims["player"] = last["player"][is_known]
    victims["is_home"] = ~victims["is_home"]
    victims["x"], victims["y"] = mirror(victims["x"]), mirror(victims["y"])
    return np.flatnonzero(is_known), victims
