"""Tables with a row for each player: somebody's ratings, prices or positions."""

import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Literal

from touchline.core.errors import TouchlineError
from touchline.etl.imports.positions import read_positions
from touchline.etl.tabular.cells import Cell
from touchline.etl.tabular.dates import parse_dates
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_tables
from touchline.etl.tabular.table import InputTable

Kind = Literal["rating", "price", "position"]
ANY_SEASON = 0  # the season_year of a position that is given for no one season

_PLAYER_HEADINGS = {
    "name": ["player name", "player", "name", "full name", "long name", "short name"],
    "team": ["team name", "team", "club name", "club", "squad"],
    "birth_date": ["birth date", "date of birth", "dob", "born", "birthday"],
    "season": ["season"],
}
FIGURES: dict[Kind, dict[str, list[str]]] = {
    "rating": {"rating": ["rating", "average rating", "avg rating", "overall", "grade", "score"]},
    "position": {"position": ["detailed position", "main position", "position", "pos", "role"]},
    "price": {
        "market_value": ["market value", "market value in eur", "value", "value eur", "price"],
        "wage": ["wage", "wage eur", "weekly wage", "wages", "salary"],
        "contract_end": [
            "contract end",
            "contract until",
            "contract valid until",
            "contract expires",
            "contract expiration date",
            "contract length",
            "contract",
        ],
    },
}

# A year, which a spreadsheet may write as 2017.0, and then perhaps the year in which it ends.
_LONG_SEASON = re.compile(r"((?:19|20)\d\d)(?:\.0)?(?: ?[/\N{EN DASH}-] ?(?:\d\d)?(\d\d))?")
_SHORT_SEASON = re.compile(r"(\d\d)[/-](\d\d)")

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ImportOptions:
    """What the user tells us of a file, where the file does not."""

    source: str | None = None
    season: str | None = None
    competition: str | None = None
    # By field, its heading. An empty heading says that the file has no such column.
    columns: Mapping[str, str] = field(default_factory=dict)
    decimal: str | None = None


def read_figures(path: Path, kind: Kind, options: ImportOptions) -> list[dict[str, Any]]:
    """The distinct rows of a file that have this `kind` of figure, as dicts by column name.

    Amounts stay in the file's own currency and scale. `season_year` is None where neither the file
    nor the options give a season.
    """
    tables = read_tables(path, _format(kind, options))
    for table in tables:
        used = [f"{name} from {heading!r}" for name, heading in table.headings.items()]
        log.info("%s: reading %s.", table.path, ", ".join(used))
    rows = [row for table in tables for row in _rows(table, kind, options)]
    if not rows:
        raise TouchlineError(f"{path}: no row has a {kind}")
    distinct = {tuple(row.values()): row for row in rows}
    return list(distinct.values())


def _format(kind: Kind, options: ImportOptions) -> TableFormat:
    """A table needs a name, at least one figure, and every column that the user has named."""
    headings = _PLAYER_HEADINGS | FIGURES[kind]
    if unknown := options.columns.keys() - headings.keys():
        raise TouchlineError(f"no field is called {min(unknown)!r}; use {', '.join(headings)}")
    headings |= {name: [heading] if heading else [] for name, heading in options.columns.items()}
    given = [[name] for name, heading in options.columns.items() if heading]
    groups = [["name"], list(FIGURES[kind]), *given]
    required = [[name for name in group if headings[name]] for group in groups]
    return TableFormat(f"a {kind} list", headings, required, is_typed_by_hand=True)


def season_year(season: str) -> int | None:
    """The year in which a season began, or None if that is unclear.

    It is 2017 for "2017", "2017/18", "2017-2018" and "17/18".
    """
    if found := _LONG_SEASON.fullmatch(season):
        year = int(found[1])
    elif found := _SHORT_SEASON.fullmatch(season):
        year = 2000 + int(found[1])
    else:
        return None
    return year if found[2] is None or int(found[2]) == (year + 1) % 100 else None


def _rows(table: InputTable, kind: Kind, options: ImportOptions) -> list[dict[str, Any]]:
    columns: dict[str, Iterable[Any]] = {
        "season_year": season_years(table, options.season),
        "name": table.texts("name"),
        "team": table.texts("team"),
        "birth_date": table.parse("birth_date", _birth_dates),
        "rating": table.optional_numbers("rating", options.decimal),
        "market_value": table.optional_numbers("market_value", options.decimal),
        "wage": table.optional_numbers("wage", options.decimal),
        "contract_end": table.parse("contract_end", _contract_ends),
        **read_positions(table),
    }
    rows = []
    for line, values in enumerate(zip(*columns.values(), strict=True)):
        row = dict(zip(columns, values, strict=True))
        for price in ("market_value", "wage"):
            if (row[price] or 0) < 0:
                raise table.error(line, f"{table.headings[price]} is negative")
            row[price] = row[price] or None  # lists write 0 for unknown
        if any(row[figure] is not None for figure in FIGURES[kind]):
            if not row["name"]:
                raise table.error(line, "the player's name is missing")
            rows.append(row)
    return rows


def season_years(
    table: InputTable, given: str | None, remedy: str = "give --season"
) -> list[int | None]:
    """For each row, the year in which its season began, or None if no season is known.

    A `given` season overrides the table's. `remedy` ends the error about one that cannot be read.
    """
    if given and not season_year(given):
        raise TouchlineError(f"the season cannot be {given!r}; write it as 2017/18, or 2017")
    written = table.texts("season")
    if given and len(set(written) - {""}) > 1:
        raise TouchlineError(f"{table.path}: has several seasons, so leave out --season")
    years = [season_year(given or season) for season in written]
    for row, season in enumerate(written):
        if not years[row] and any(written):
            raise table.error(row, f"cannot tell when season {season!r} began; {remedy}")
    return years


def _is_year(cell: Cell) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d(\.0)?", str(cell)))


def _birth_dates(column: list[Cell]) -> list[date | None]:
    """Parse birth dates. A year alone would match nobody's, so it gives None."""
    return parse_dates([None if _is_year(cell) else cell for cell in column], is_past=True)


def _contract_ends(column: list[Cell]) -> list[date | None]:
    """Parse the dates on which contracts end. A year alone means 30 June, as in most of Europe."""
    return parse_dates([date(int(str(c)[:4]), 6, 30) if _is_year(c) else c for c in column])
