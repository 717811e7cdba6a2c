"""A kloppy EventDataset as our events.

An event's qualifiers are the names of its result and of kloppy's qualifiers, such as COMPLETE and
CROSS, and the provider's own name for it. Its coordinates are already in the frame of plays.
"""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from enum import Enum
from typing import Any

import msgspec

from touchline.etl.feed import (
    MATCH_SHEET,
    PERIOD_STARTS,
    SHOOT_OUT_START,
    Content,
    Details,
    Event,
    FeedError,
    MatchEvents,
    MatchSheet,
    Names,
    Side,
)
from touchline.etl.providers.via_kloppy import LOADERS
from touchline.etl.providers.via_kloppy.ids import EventType
from touchline.etl.providers.via_kloppy.sportec import halves_of_duel

_LONGEST_TO_WHISTLE = timedelta(minutes=3)  # from a period's last event


def read_dataset(dataset: Any, competition: str, season: str, day: date | None) -> list[Content]:
    """The match in a kloppy EventDataset. `day` is its date, for a feed that does not give it."""
    metadata = dataset.metadata
    provider = metadata.provider.value
    if provider not in LOADERS:
        raise FeedError(
            f"is {provider}'s, and we read only {', '.join(LOADERS)} through kloppy. `run` reads "
            "Opta's, Stats Perform's, StatsBomb's and Wyscout's own files"
        )
    kickoff_at = datetime.combine(day, time(), UTC) if day else metadata.date
    if not kickoff_at:
        raise FeedError(f"{provider}'s files do not say when the match was; give --date")
    if metadata.coordinate_system.provider.value != "kloppy":
        dataset = dataset.transform(to_coordinate_system="kloppy")

    teams = {team.ground.value: team for team in metadata.teams}
    home, away = (
        _side(teams[side], getattr(metadata.score, side, None)) for side in ("home", "away")
    )
    week = str(metadata.game_week)
    sheet = MatchSheet(
        competition,
        competition,
        season,
        kickoff_at.replace(tzinfo=kickoff_at.tzinfo or UTC),
        home,
        away,
        int(week) if week.isdecimal() else None,
    )
    match_id = metadata.game_id or f"{kickoff_at:%Y-%m-%d}-{home.team_id}-{away.team_id}"
    events = [*map(_line_up, metadata.teams), *_events(dataset), *_period_ends(dataset)]
    players = {
        str(player.player_id): Details(player.name, player.full_name)
        for team in metadata.teams
        for player in team.players
    }
    return [
        MatchEvents(provider, str(match_id), None, sheet, events),
        Names(provider, MATCH_SHEET, sheet.month, players),
    ]


def _side(team: Any, goals: object) -> Side:
    starters = [str(player.player_id) for player in team.players if player.starting]
    return Side(str(team.team_id), team.name, goals if isinstance(goals, int) else None, starters)


def _marker(id: str, type: EventType, period: int, clock: float, team_id: str | None) -> Event:
    nowhere = None, None, None, None
    return Event(id, int(type), None, period, clock, team_id, None, None, *nowhere, {}, {})


def _line_up(team: Any) -> Event:
    event = _marker(f"line-up-{team.team_id}", EventType.LINE_UP, 1, 0, str(team.team_id))
    event.attributes["players"] = {
        str(player.player_id): [player.jersey_no, getattr(player.starting_position, "code", None)]
        for player in team.players
    }
    return event


def _period_ends(dataset: Any) -> Iterator[Event]:
    """Each period that kloppy saw end. Some feeds' own end is far from their last event."""
    for period in dataset.metadata.periods:
        times = [event.timestamp for event in dataset.events if event.period.id == period.id]
        if times and period.end_timestamp is not None:
            is_sound = abs(period.duration - max(times)) <= _LONGEST_TO_WHISTLE
            clock = _clock(period, period.duration if is_sound else max(times))
            yield _marker(f"end-{period.id}", EventType.PERIOD_END, period.id, clock, None)


def _clock(period: Any, since_start: Any) -> float:
    return PERIOD_STARTS.get(period.id, SHOOT_OUT_START) + since_start.total_seconds()


def _events(dataset: Any) -> Iterator[Event]:
    teams = {str(team.team_id): team for team in dataset.metadata.teams}
    seen: set[str] = set()
    for number, given in enumerate(dataset.events):
        event = _event(given)
        if event.source_event_id in seen:  # kloppy can make several events of one
            event.source_event_id += f"-{number}"
        seen.add(event.source_event_id)
        for half in halves_of_duel(event) or [event]:
            if team := teams.get(half.provider_team_id or ""):
                _locate(half, given, team, dataset.metadata)
            yield half


def _event(given: Any) -> Event:
    kind = EventType.__members__.get(given.event_type.name, EventType.GENERIC)
    clock = _clock(given.period, given.timestamp)
    team_id = given.team and str(given.team.team_id)
    event = _marker(str(given.event_id), kind, given.period.id, clock, team_id)
    event.provider_player_id = given.player and str(given.player.player_id)
    words = [
        given.result,
        getattr(given, "card_type", None),
        *(q.value for q in given.qualifiers or []),
    ]
    event.qualifiers = {word.name: None for word in words if isinstance(word, Enum)}
    event.qualifiers[given.event_name] = None
    if replacement := getattr(given, "replacement_player", None):
        event.attributes["replacement"] = str(replacement.player_id)
    event.attributes["raw"] = msgspec.to_builtins(given.raw_event, enc_hook=str, str_keys=True)
    return event


def _locate(event: Event, given: Any, team: Any, metadata: Any) -> None:
    """kloppy's own system runs from 0 to 1, with y downwards."""
    from kloppy.domain import AttackingDirection

    if event.period not in PERIOD_STARTS:
        return
    owner = given.ball_owning_team or team
    homes_way = AttackingDirection.from_orientation(
        metadata.orientation, given.period, owner, given.team or team
    )
    attacks_right = (homes_way == AttackingDirection.LTR) == (team.ground.value == "home")

    def in_frame(point: Any) -> tuple[float | None, float | None]:
        if point is None or point.x is None or point.y is None:
            return None, None
        x, y = (point.x, 1 - point.y) if attacks_right else (1 - point.x, point.y)
        return 100 * x, 100 * y

    event.x, event.y = in_frame(given.coordinates)
    # For Sportec, kloppy makes up an end from the next event in the file, which is not in order.
    if metadata.provider.value != "sportec":
        end = getattr(given, "receiver_coordinates", None) or getattr(
            given, "end_coordinates", None
        )
        event.end_x, event.end_y = in_frame(end)
