"""A user's pairs of games, in each of which he has judged one game the more pressing."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd

from touchline.core.arrays import Integers
from touchline.core.errors import TouchlineError
from touchline.core.names import pick
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_tables

_FIELDS = ["more_team", "more_date", "less_team", "less_date"]
_TABLE = TableFormat("pairs of games", {f: [f] for f in _FIELDS}, _FIELDS, is_typed_by_hand=True)


def read_pairs(file: Path, games: pd.DataFrame) -> Integers:
    """A row for each pair: the index in `games` of the more pressing game, and of the other."""
    found = []
    for table in read_tables(file, _TABLE):
        sides = [(table.texts(f"{it}_team"), table.dates(f"{it}_date")) for it in ("more", "less")]
        for row in range(len(table)):
            try:
                found += [_find_game(games, teams[row], days[row]) for teams, days in sides]
            except TouchlineError as error:
                raise table.error(row, str(error)) from None
    return np.array(found, int).reshape(-1, 2)


def _find_game(games: pd.DataFrame, name: str, day: date | None) -> int:
    """The index in `games` of this team's match. The day may be one off, since ours are in UTC."""
    if not (name and day):
        raise TouchlineError("a pair needs two teams and two dates")
    team = pick("team", name, games.team)
    days_off = (games.day[games.team == team] - pd.Timestamp(day, tz="UTC")).dt.days.abs()
    if days_off.min() > 1:
        raise TouchlineError(f"{team} has no match on {day} in this season")
    return int(days_off.index.to_numpy()[days_off.argmin()])
