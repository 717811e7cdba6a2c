"""What kloppy's events mean."""

from collections import Counter

import numpy as np

from touchline.core.arrays import Floats, following, is_any, soonest
from touchline.core.positions import DetailedPosition
from touchline.core.vocabulary import (
    Ending,
    KeeperAction,
    Recorded,
    Restart,
    ShotOutcome,
    Trait,
    Type,
)
from touchline.etl.feed import MatchSheet
from touchline.etl.match.checks import PLAYERS_A_SIDE
from touchline.etl.match.columns import NOBODY, EventColumns
from touchline.etl.match.conventions import apply_conventions, infer_recoveries
from touchline.etl.match.interpretation import (
    LEFT,
    RIGHT,
    Cards,
    Interpretation,
    Keeping,
    Shots,
    Traits,
    marked,
)
from touchline.etl.match.involvements import infer_receptions_and_carries
from touchline.etl.match.lineups import Lineups, MatchTime
from touchline.etl.match.plays import (
    CARRY_METRES,
    FAIR_PLAY,
    KEEPER_CONTROL,
    ON_THE_BALL,
    Plays,
    blank_plays,
    choose,
    in_play,
    length,
    pass_type,
    start_of,
)
from touchline.etl.providers.via_kloppy.ids import EventType as E

# kloppy's codes that name no flank, such as FB, are left out, and those players are placed by us.
_POSITION_CODES = {
    "GK": "GK",
    "CD": "CB LCB RCB",
    "LB": "LB",
    "RB": "RB",
    "LWB": "LWB",
    "RWB": "RWB",
    "DM": "DM LDM CDM RDM",
    "CM": "CM LCM RCM",
    "AM": "AM CAM",
    "LW": "LM LAM LW",
    "RW": "RM RAM RW",
    "ST": "ST LF RF",
}
_POSITIONS = {
    code: DetailedPosition(ours)
    for ours, codes in _POSITION_CODES.items()
    for code in codes.split()
}
# Feeds differ in which of these they have. One that has them has some in every match.
_RECORDED_IF_SEEN = {
    Type.CROSS: Recorded.CROSSES,
    Type.INTERCEPTION: Recorded.INTERCEPTIONS,
    Type.CLEARANCE: Recorded.CLEARANCES,
}
_FLANKS = {"LB": LEFT, "LWB": LEFT, "RB": RIGHT, "RWB": RIGHT}
OWN_BOX_X = 17
_DISMISSALS = ("SECOND_YELLOW", "RED")


def interpret(events: EventColumns, sheet: MatchSheet) -> Interpretation:
    """The plays, line-ups and cards in a match's kloppy events."""
    plays = _classify(events, sheet)
    is_play = in_play(plays, events, sheet)
    keeping = _keeping(events)
    order = np.lexsort((events.clock, events.period))
    plays = plays.take(order[is_play[order]])
    plays = infer_recoveries(apply_conventions(plays, events.has("BallDeflection")))
    plays = infer_receptions_and_carries(plays)

    is_whistle = events.type == E.PERIOD_END
    lineups, flanks = _lineups(events, sheet, MatchTime(events, is_play, is_whistle))
    cards = Cards(events.type == E.CARD, events.has(*_DISMISSALS))
    is_finished = bool((is_whistle & (events.period == 2)).any())
    return Interpretation(
        plays,
        lineups,
        cards,
        is_finished,
        Counter(),
        flanks,
        shots=_shots(events),
        keeping=keeping,
        traits=_traits(events, plays),
    )


def _classify(events: EventColumns, sheet: MatchSheet) -> Plays:
    """A play for each event. Words that are not in capitals are providers' own names for events."""
    kind, has = events.type, events.has
    # Not every feed marks an own goal, but nobody scores from there.
    is_own_goal = has("OWN_GOAL") | has("GOAL") & (kind == E.SHOT) & (
        events.stored["x"] < OWN_BOX_X
    )
    is_pass, is_shot = kind == E.PASS, (kind == E.SHOT) & ~is_own_goal
    is_goal = is_shot & has("GOAL")
    is_duel = kind == E.DUEL

    plays = blank_plays(events, sheet)
    plays["is_header"] = has("HEAD", "HEAD_PASS")
    for name in ("x", "y", "end_x", "end_y"):
        plays[name] = events.stored[name]
    restarts = {
        "CORNER_KICK": Restart.CORNER,
        "THROW_IN": Restart.THROW_IN,
        "GOAL_KICK": Restart.GOAL_KICK,
        "FREE_KICK": Restart.FREE_KICK,
        "KICK_OFF": Restart.KICK_OFF,
        "PENALTY": Restart.PENALTY,
    }
    plays["restart_id"] = choose([((is_pass | is_shot) & has(w), id) for w, id in restarts.items()])
    _fill_locations(plays, events)
    plays["type_id"] = choose(
        [
            (has("FairPlay"), FAIR_PLAY),
            (is_pass, pass_type(plays, has("CROSS"))),
            (is_shot, np.where(plays["is_header"], Type.HEADED_SHOT, Type.SHOT)),
            (is_own_goal | (kind == E.MISCONTROL) | has("BallDeflection"), Type.BALL_TOUCH),
            (kind == E.TAKE_ON, Type.TAKE_ON),
            ((kind == E.CARRY) & (length(plays) > CARRY_METRES), Type.BALL_CARRY),
            ((kind == E.CLEARANCE) | has("PUNCH"), Type.CLEARANCE),
            (kind == E.INTERCEPTION, Type.INTERCEPTION),
            (kind == E.RECOVERY, Type.BALL_RECOVERY),
            (is_duel & has("AERIAL") & has("WON", "LOST"), Type.AERIAL_DUEL),
            (is_duel & has("TACKLE", "SLIDING_TACKLE") & has("WON", "LOST"), Type.TACKLE),
            (kind == E.FOUL_COMMITTED, Type.FOUL_COMMITTED),
            (has("FOULED"), Type.FOULED),
            (has("CLAIM", "PICK_UP", "SMOTHER"), KEEPER_CONTROL),
            (has("ON_THE_BALL", "OtherBallAction") & ~np.isnan(plays["x"]), ON_THE_BALL),
        ]
    )
    has_failed = has("INCOMPLETE", "OUT", "OFFSIDE", "LOST") | is_own_goal
    has_failed |= is_any(kind, E.MISCONTROL, E.FOUL_COMMITTED)
    plays["is_successful"] = np.where(is_shot, is_goal, ~has_failed)
    plays["ending_id"] = choose([(is_own_goal, Ending.OWN_GOAL), (is_goal, Ending.GOAL)])
    return plays


def _fill_locations(plays: Plays, events: EventColumns) -> None:
    """If a feed does not say, a pass ended where play went on, and a foul at its free kick."""
    order = np.lexsort((events.clock, events.period))
    in_order = plays.take(order)
    is_located = ~np.isnan(in_order["x"]) & (in_order["player"] != NOBODY)
    is_restart = in_order["restart_id"] != Restart.OPEN_PLAY
    next_play, next_restart = (
        in_order.take(following(soonest(is_marked))).take(order.argsort())
        for is_marked in (is_located, is_located & is_restart)
    )

    lacks_end = (events.type == E.PASS) & np.isnan(plays["end_x"])
    lacks_end &= (next_play["restart_id"] == Restart.OPEN_PLAY) & (
        next_play["period"] == plays["period"]
    )
    x, y = start_of(next_play, seen_from=plays)
    plays["end_x"][lacks_end], plays["end_y"][lacks_end] = x[lacks_end], y[lacks_end]

    lacks_place = (events.type == E.FOUL_COMMITTED) & np.isnan(plays["x"])
    x, y = start_of(next_restart, seen_from=plays)
    plays["x"][lacks_place], plays["y"][lacks_place] = x[lacks_place], y[lacks_place]


def _shots(events: EventColumns) -> Shots:
    outcome = choose([(events.has(outcome.name), outcome) for outcome in ShotOutcome])
    unknown = np.full(len(events), np.nan)
    return Shots(outcome, unknown, unknown)


def _traits(events: EventColumns, plays: Plays) -> Traits:
    recorded = Recorded.SHOT_OUTCOMES
    for type_id, flag in _RECORDED_IF_SEEN.items():
        if type_id in plays["type_id"]:
            recorded |= flag
    if E.CARRY in events.type:
        recorded |= Recorded.CARRIES
    if E.MISCONTROL in events.type:
        recorded |= Recorded.MISCONTROLS
    return Traits(marked({Trait.WITH_HANDS: events.has("PUNCH", "HAND_PASS")}), recorded)


def _keeping(events: EventColumns) -> Keeping:
    has = events.has
    action = choose(
        [
            (has("SAVE", "REFLEX"), KeeperAction.SAVE),
            (has("CLAIM"), KeeperAction.CLAIM),
            (has("PUNCH"), KeeperAction.PUNCH),
        ]
    )
    return Keeping(action, np.ones(len(events), bool), events.stored["x"], events.stored["y"])


def _lineups(events: EventColumns, sheet: MatchSheet, time: MatchTime) -> tuple[Lineups, Floats]:
    """The line-ups, and for each event the flank of its player if he started as a full-back."""
    lineups, flanks = Lineups(time), {}
    for event in events.where(events.type == E.LINE_UP):
        side = sheet.home if event.provider_team_id == sheet.home.team_id else sheet.away
        starters = set(side.starters)
        if len(starters) > PLAYERS_A_SIDE:  # some feeds list the coach
            starters &= set(events.player_ids)
        for player_id, (shirt_number, code) in event.attributes["players"].items():
            lineups.member(player_id, side is sheet.home).shirt_number = shirt_number or None
            if player_id in starters:
                lineups.start(player_id, side is sheet.home, _POSITIONS.get(code))
                flanks[player_id] = _FLANKS.get(code, 0)

    changes = events.where((events.type == E.SUBSTITUTION) | events.has(*_DISMISSALS))
    for event in sorted(changes, key=lambda event: (event.period, event.clock_seconds)):
        actor, is_home = event.provider_player_id, event.provider_team_id == sheet.home.team_id
        at = time.at(event.period, event.clock_seconds)
        if actor and (replacement := event.attributes.get("replacement")):
            vacated = lineups.substitute_off(actor, is_home, at)
            lineups.substitute_on(replacement, is_home, at, vacated)
        elif actor:
            lineups.send_off(actor, at)
    return lineups, np.array([flanks.get(row.provider_player_id, 0.0) for row in events.rows])
