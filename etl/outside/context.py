"""What a user knows of clubs and games: squad values, rivals, crowds, coaches, and ranked pairs."""

from collections.abc import Iterator
from datetime import date
from functools import partial
from pathlib import Path
from typing import NamedTuple

from touchline.etl import cells
from touchline.etl.sheets import Sheet, read_sheets

_FACTS = {
    "squad_value": ["squad value", "market value", "value"],
    "rival": ["rival"],
    "attendance": ["attendance", "crowd"],
    "coach": ["coach since", "manager since", "appointed"],
}
_HEADINGS = {"team": ["team", "club", "home team", "home"], "date": ["date"], **_FACTS}
_PAIR = ["more_team", "more_date", "less_team", "less_date"]
ALWAYS = date(1900, 1, 1)


class Fact(NamedTuple):
    kind: str
    team: str
    rival: str
    day: date
    value: float | None


def read_context(path: Path, decimal: str | None = None) -> Iterator[tuple[Sheet, int, Fact]]:
    """Each fact with its place. One row may hold several."""
    number = partial(cells.numbers, decimal=decimal)
    for sheet in read_sheets(path, _HEADINGS, [["team"], list(_FACTS)]):
        teams, rivals = sheet.texts("team"), sheet.texts("rival")
        days, coaches = (sheet.read(field, cells.dates) for field in ("date", "coach"))
        values, crowds = (sheet.read(field, number) for field in ("squad_value", "attendance"))
        for row, team in enumerate(teams):
            if min(values[row] or 0, crowds[row] or 0) < 0:
                raise sheet.error(row, "a squad value or an attendance is negative")
            if crowds[row] and not days[row]:
                raise sheet.error(row, "an attendance needs its match's date")
            day = days[row] or ALWAYS
            facts = [
                values[row] and Fact("squad_value", team, "", day, values[row]),
                crowds[row] and Fact("attendance", team, "", day, crowds[row]),
                rivals[row] and Fact("rival", team, rivals[row], ALWAYS, None),
                (since := coaches[row]) and Fact("coach", team, "", since, None),
            ]
            yield from ((sheet, row, fact) for fact in facts if isinstance(fact, Fact))


def read_pairs(path: Path) -> Iterator[tuple[Sheet, int, str, date]]:
    """Each game with its place: of every two, the first is the more pressing."""
    for sheet in read_sheets(path, {name: [name] for name in _PAIR}, [[name] for name in _PAIR]):
        sides = [
            (sheet.texts(f"{s}_team"), sheet.read(f"{s}_date", cells.dates))
            for s in ("more", "less")
        ]
        for row in range(len(sheet.rows)):
            for teams, days in sides:
                if not teams[row] or not (day := days[row]):
                    raise sheet.error(row, "a pair needs two teams and two dates")
                yield sheet, row, teams[row], day
