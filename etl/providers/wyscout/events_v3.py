"""Events in version 3 of Wyscout's format.

Each gets the type and the tags that say the same in version 2, so that one interpreter reads both
alike. All that was delivered stays in the event's attributes.
"""

from collections.abc import Iterator
from datetime import time
from typing import Any, Literal

import msgspec
from msgspec import Struct

from touchline.etl.feed import Event
from touchline.etl.providers.wyscout.ids import GOAL_ZONES, PERIODS, EventType, SubType, Tag
from touchline.etl.syntax.fields import seconds_of
from touchline.etl.syntax.json_syntax import convert, parse_json

_PERIODS = PERIODS | {"1E": 3, "2E": 4}
_ZONE_TAGS = {code: tag for tag, code in GOAL_ZONES.items()} | {"bc": Tag.BLOCKED}
_UNKNOWN = 999  # a sub-type that version 2 lacks, so that the checks note it
# By primary type, for those that need nothing else to place them.
_SUB_TYPES: dict[str, int | None] = {
    "acceleration": SubType.ACCELERATION,
    "clearance": SubType.CLEARANCE,
    "corner": SubType.CORNER,
    "fairplay": SubType.TOUCH,
    "free_kick": SubType.FREE_KICK,
    "game_interruption": SubType.BALL_OUT,
    "goal_kick": SubType.GOAL_KICK,
    "goalkeeper_exit": SubType.LEAVING_LINE,
    "interception": SubType.TOUCH,
    "own_goal": SubType.TOUCH,
    "penalty": SubType.PENALTY,
    "postmatch_penalty": SubType.PENALTY,
    "postmatch_penalty_faced": SubType.SAVE_ATTEMPT,
    "shot": SubType.SHOT,
    "shot_against": SubType.SAVE_ATTEMPT,
    "throw_in": SubType.THROW_IN,
    "touch": SubType.TOUCH,
} | dict.fromkeys(["offside", "pressing_attempt", "received_pass"])
# By secondary type, in order of precedence.
_PASSES = {"cross": SubType.CROSS, "hand_pass": SubType.HAND_PASS, "head_pass": SubType.HEAD_PASS}
_DUELS = {
    "aerial_duel": SubType.AIR_DUEL,
    "offensive_duel": SubType.ATTACKING_DUEL,
    "defensive_duel": SubType.DEFENDING_DUEL,
}
_FOULS = {
    "hand_foul": SubType.HAND_BALL,
    "late_card_foul": SubType.LATE_CARD,
    "out_of_play_foul": SubType.OUT_OF_PLAY_FOUL,
    "protest_foul": SubType.PROTEST,
    "simulation_foul": SubType.SIMULATION,
    "time_lost_foul": SubType.TIME_WASTING,
    "violent_foul": SubType.VIOLENT_FOUL,
}
# By primary or secondary type.
_TAGS = {
    "assist": Tag.ASSIST,
    "shot_assist": Tag.KEY_PASS,
    "conceded_goal": Tag.GOAL,
    "counterattack": Tag.COUNTER_ATTACK,
    "fairplay": Tag.FAIR_PLAY,
    "interception": Tag.INTERCEPTION,
    "own_goal": Tag.OWN_GOAL,
    "sliding_tackle": Tag.SLIDING_TACKLE,
    "through_pass": Tag.THROUGH_BALL,
}


class _Part(Struct, rename="camel", gc=False):
    """Any object inside an event."""


class _Point(_Part):
    x: float | None = None
    y: float | None = None


class _Named(_Part):
    id: int | None = None


class _Type(_Part):
    primary: str
    secondary: list[str] = []


class _Move(_Part):
    """A pass or a carry."""

    accurate: bool | None = None
    end_location: _Point | None = None


class _Shot(_Part):
    is_goal: bool | None = None
    body_part: str | None = None
    goal_zone: str | None = None


class _Duel(_Part):
    related_duel_id: int | None = None
    first_touch: bool | None = None
    duel_type: str | None = None
    progressed_with_ball: bool | None = None
    recovered_possession: bool | None = None


class _Infraction(_Part):
    type: str | None = None
    yellow_card: bool | None = None
    red_card: bool | None = None


class _Event(_Part):
    id: int
    match_id: int
    match_period: Literal["1H", "2H", "E1", "E2", "1E", "2E", "P"]
    match_timestamp: time  # the match clock
    type: _Type
    team: _Named | None = None
    player: _Named | None = None
    location: _Point | None = None
    pass_: _Move | None = msgspec.field(default=None, name="pass")
    carry: _Move | None = None
    shot: _Shot | None = None
    ground_duel: _Duel | None = None
    aerial_duel: _Duel | None = None
    infraction: _Infraction | None = None

    @property
    def duel(self) -> _Duel:
        return self.ground_duel or self.aerial_duel or _Duel()


def read_events(data: bytes) -> tuple[str, list[Event]]:
    """The match's id and events, from the JSON array of one match."""
    raw = parse_json(data, list[dict[str, Any]], "events")
    events = convert(raw, list[_Event], "events")
    by_id = {event.id: event for event in events}
    opponents = [by_id.get(event.duel.related_duel_id or 0) for event in events]
    return str(events[0].match_id), list(map(_event, events, opponents, raw))


def _event(event: _Event, opponent: _Event | None, raw: dict[str, Any]) -> Event:
    """`opponent` is the other half of a duel."""
    sub_type, clock = _sub_type(event), event.match_timestamp
    is_offside = event.type.primary == "offside"
    start = event.location or _Point()
    end = (event.pass_ or event.carry or _Move()).end_location or _Point()
    return Event(
        str(event.id),
        EventType.OFFSIDE.value if is_offside else (sub_type or 0) // 10,
        sub_type and int(sub_type),
        _PERIODS[event.match_period],
        seconds_of(clock),
        str(event.team.id) if event.team and event.team.id else None,
        str(event.player.id) if event.player and event.player.id else None,
        None,
        start.x,
        start.y,
        end.x,
        end.y,
        dict.fromkeys(map(str, _tags(event, opponent))),
        {name: value for name, value in raw.items() if value is not None},
    )


def _sub_type(event: _Event) -> int | None:
    primary, secondary = event.type.primary, event.type.secondary
    if primary == "pass" or (primary == "interception" and event.pass_):
        return next((id for name, id in _PASSES.items() if name in secondary), SubType.SIMPLE_PASS)
    if primary == "duel":
        return next(
            (id for name, id in _DUELS.items() if name in secondary), SubType.LOOSE_BALL_DUEL
        )
    if primary == "infraction":
        return _FOULS.get((event.infraction or _Infraction()).type or "", SubType.FOUL)
    if primary == "free_kick" and event.shot:
        return SubType.FREE_KICK_SHOT
    if primary == "corner" and event.shot and event.shot.is_goal:
        return SubType.SHOT
    return _SUB_TYPES.get(primary, _UNKNOWN)


def _tags(event: _Event, opponent: _Event | None) -> Iterator[str]:
    types = [event.type.primary, *event.type.secondary]
    yield from (_TAGS[name] for name in types if name in _TAGS)
    if event.pass_.accurate if event.pass_ else "acceleration" in types and "loss" not in types:
        yield Tag.ACCURATE
    if shot := event.shot:
        if shot.is_goal and "own_goal" not in types:
            yield Tag.GOAL
        if shot.body_part == "head_or_other":
            yield Tag.HEAD_OR_BODY
        if shot.goal_zone in _ZONE_TAGS:
            yield _ZONE_TAGS[shot.goal_zone]
    if (foul := event.infraction) and (foul.yellow_card or foul.red_card):
        yield Tag.RED_CARD if foul.red_card else Tag.YELLOW_CARD
    if event.type.primary == "duel":
        has_lost = opponent is not None and _has_won(opponent)
        yield Tag.WON if _has_won(event) else Tag.LOST if has_lost else Tag.NEUTRAL
        if "dribble" in (event.duel.duel_type, opponent and opponent.duel.duel_type):
            yield Tag.DRIBBLE


def _has_won(event: _Event) -> bool:
    """Whether he headed the ball first, got past his man, or came away with the ball."""
    if event.aerial_duel or event.ground_duel:
        duel = event.duel
        return bool(duel.first_touch or duel.progressed_with_ball or duel.recovered_possession)
    return "recovery" in event.type.secondary
