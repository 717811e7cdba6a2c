"""What a user knows of clubs: squad values, rival clubs, attendances and coaches."""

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
_FORMAT = TableFormat("a club list", _HEADINGS, ["team", list(_FACTS)], is_typed_by_hand=True)
ALWAYS = date(1900, 1, 1)  # the day of a fact that has no date


class ClubFact(NamedTuple):
    """One thing that is known of a team. Its `kind` is squad_value, attendance, rival or coach.

    `day` is when a value held, when a match was played, or when a coach was appointed. `rival` is
    the other club's name, or is empty. `value` is an amount of money or a number of people.
    """

    kind: str
    team: str
    rival: str
    day: date
    value: float | None


def read_club_facts(
    path: Path, decimal: str | None = None
) -> Iterator[tuple[InputTable, int, ClubFact]]:
    """Each fact in the file, with its table and row for an error to name. A row may hold several.

    `decimal` is the decimal mark, "." or ",", if the user gave one.
    """
    for table in read_tables(path, _FORMAT):
        teams, rivals = table.texts("team"), table.texts("rival")
        days, appointments = table.dates("date"), table.dates("coach")
        values = table.optional_numbers("squad_value", decimal)
        crowds = table.optional_numbers("attendance", decimal)
        for row, team in enumerate(teams):
            if min(values[row] or 0, crowds[row] or 0) < 0:
                raise table.error(row, "a squad value or an attendance is negative")
            if crowds[row] and not days[row]:
                raise table.error(row, "an attendance needs its match's date")
            day = days[row] or ALWAYS
            if values[row]:
                yield table, row, ClubFact("squad_value", team, "", day, values[row])
            if crowds[row]:
                yield table, row, ClubFact("attendance", team, "", day, crowds[row])
            if rivals[row]:
                yield table, row, ClubFact("rival", team, rivals[row], ALWAYS, None)
            if appointments[row]:
                yield table, row, ClubFact("coach", team, "", appointments[row], None)
