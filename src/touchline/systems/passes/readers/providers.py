"""Providers' tracking and events, as kloppy reads them, turned into arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from touchline.etl.feed import PERIOD_STARTS
from touchline.etl.syntax.kloppy_files import load_with_kloppy
from touchline.systems.passes.readers.alignment import Period
from touchline.systems.passes.vocabulary import PITCH_METRES

FRAME_RATE = 10  # the paper's. Faster feeds are thinned, which also bounds kloppy's memory
# kloppy's function for each, which takes the files in the order given.
TRACKING = {
    "hawkeye": "hawkeye.load",
    "metrica": "metrica.load_tracking_epts",
    "metrica-csv": "metrica.load_tracking_csv",
    "pff": "pff.load_tracking",
    "secondspectrum": "secondspectrum.load",
    "signality": "signality.load",
    "skillcorner": "skillcorner.load",
    "sportec": "sportec.load_tracking",
    "statsperform": "statsperform.load_tracking",
    "tracab": "tracab.load",
}
EVENTS = {
    "datafactory": "datafactory.load",
    "impect": "impect.load",
    "metrica": "metrica.load_event",
    "opta": "opta.load",
    "sportec": "sportec.load_event",
    "statsbomb": "statsbomb.load",
    "statsperform": "statsperform.load_event",
    "wyscout": "wyscout.load",
}
_ON_THE_BALL = {"PASS", "SHOT", "RECOVERY", "INTERCEPTION", "CLEARANCE", "TAKE_ON", "GOALKEEPER"}


@dataclass
class Tracking:
    """One match's tracking. Each period's columns of players follow the rows of `players`."""

    match_id: str | None
    players: pd.DataFrame  # player, name, team, and shirt: such as "home 7"
    periods: dict[int, Period]


def load_tracking(provider: str, files: Sequence[Path]) -> Tracking:
    """Read the files of one of TRACKING, thinned to FRAME_RATE at most, in metres."""
    rate = load_with_kloppy(TRACKING, provider, files, limit=1).metadata.frame_rate or 25
    keep_one_in = np.ceil(rate / FRAME_RATE)
    dataset = load_with_kloppy(TRACKING, provider, files, sample_rate=1 / keep_one_in)
    squads = [player for team in dataset.metadata.teams for player in team.players]
    column = {player.player_id: number for number, player in enumerate(squads)}
    ball = len(squads)  # its column comes after the players'
    points = np.full((len(dataset.frames), ball + 1), np.nan, np.complex64)
    for row, frame in zip(points, dataset.frames, strict=True):
        seen = {column.get(p.player_id): d.coordinates for p, d in frame.players_data.items()}
        seen.pop(None, None)  # anyone who is in neither squad
        seen[ball] = frame.ball_coordinates
        for number, point in seen.items():
            if point and point.x is not None and point.y is not None:
                row[number] = complex(point.x, point.y)
    # kloppy's own system runs from 0 to 1, with y downwards.
    points = (points.real - 0.5) * PITCH_METRES[0] - 1j * (points.imag - 0.5) * PITCH_METRES[1]
    period, seconds = _clock(dataset.frames)
    periods = {}
    for number in np.intersect1d(period, list(PERIOD_STARTS)):
        rows = np.flatnonzero(period == number)
        rows = rows[np.unique(seconds[rows], return_index=True)[1]]
        periods[int(number)] = Period(seconds[rows], points[rows, ball], points[rows, :ball])
    players = [(str(p.player_id), str(p), p.team.name, _shirt(p)) for p in squads]
    return Tracking(
        dataset.metadata.game_id and str(dataset.metadata.game_id),
        pd.DataFrame(players, columns=["player", "name", "team", "shirt"]),
        periods,
    )


def load_events(provider: str, files: Sequence[Path], players: pd.DataFrame) -> pd.DataFrame:
    """Actions, as the freeze-frame table names them. Set pieces are not rated as passes."""
    from_kloppy = load_with_kloppy(EVENTS, provider, files).events
    events = [e for e in from_kloppy if e.player and e.event_type.name in _ON_THE_BALL]
    # Two providers' ids may collide, but a side has one number 7.
    by_shirt = dict(players.drop_duplicates("shirt", keep=False)[["shirt", "player"]].to_numpy())

    def described(event: Any) -> dict[str, Any]:
        marks = {type(mark).__name__: mark.value for mark in event.qualifiers or []}
        kind = event.event_type.name.lower()
        is_rated = kind == "shot" or (kind == "pass" and "SetPieceQualifier" not in marks)
        return {
            "actor": by_shirt.get(_shirt(event.player), str(event.player.player_id)),
            "action": kind if is_rated else "other",
            "is_completed": bool(event.result and event.result.is_success),
            "is_header": "HEAD" in str(marks.get("BodyPartQualifier")),
        }

    period, seconds = _clock(events)
    return pd.DataFrame(map(described, events)).assign(period=period, seconds=seconds)


def _shirt(player: Any) -> str:
    number = player.player_id if player.jersey_no is None else player.jersey_no
    return f"{player.team.ground} {number}"


def _clock(records: Sequence[Any]) -> tuple[Any, Any]:
    """The period of each of kloppy's frames or events, and its seconds since that began."""
    period = np.array([record.period.id for record in records], int)
    seconds = np.array([record.timestamp.total_seconds() for record in records], float)
    for number, start in PERIOD_STARTS.items():
        if seconds[period == number].min(initial=np.inf) >= start:  # the clock has run on
            seconds[period == number] -= start
    return period, seconds
