"""What a user knows of clubs: squad values, rivals, crowds and coaches."""

from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import NamedTuple

from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_tables
from touchline.etl.tabular.table import InputTable

_FACTS = {
    "squad_value": ["squad value", "market value", "value"],
    "rival": ["rival"],
    "attendance": ["attendance", "crowd"],
    "coach": ["coach since", "manager since", "appointed"],
}
_HEADINGS = {"team": ["team", "club", "home team", "home"], "date": ["date"], **_FACTS}
_TABLE = TableFormat("a club list", _HEADINGS, ["team", list(_FACTS)], is_typed_by_hand=True)
ALWAYS = date(1900, 1, 1)


class Fact(NamedTuple):
    kind: str
    team: str
    rival: str
    day: date
    value: float | None


def read_club_facts(
    path: Path, decimal: str | None = None
) -> Iterator[tuple[InputTable, int, Fact]]:
    """Each fact with its place. One row may hold several."""
    for table in read_tables(path, _TABLE):
        teams, rivals = table.texts("team"), table.texts("rival")
        days, coaches = table.dates("date"), table.dates("coach")
        values = table.optional_numbers("squad_value", decimal)
        crowds = table.optional_numbers("attendance", decimal)
        for row, team in enumerate(teams):
            if min(values[row] or 0, crowds[row] or 0) < 0:
                raise table.error(row, "a squad value or an attendance is negative")
            if crowds[row] and not days[row]:
                raise table.error(row, "an attendance needs its match's date")
            day = days[row] or ALWAYS
            facts = [
                values[row] and Fact("squad_value", team, "", day, values[row]),
                crowds[row] and Fact("attendance", team, "", day, crowds[row]),
                rivals[row] and Fact("rival", team, rivals[row], ALWAYS, None),
                (since := coaches[row]) and Fact("coach", team, "", since, None),
            ]
            yield from ((table, row, fact) for fact in facts if isinstance(fact, Fact))
