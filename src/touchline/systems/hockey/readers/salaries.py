"""A table of salaries, by player id and season."""

from pathlib import Path
from typing import Any

from touchline.etl.imports.figures import season_years
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_tables

_HEADINGS = {
    "player": ["player_id", "nhl_id", "id"],
    "season": ["season"],
    "salary": ["salary", "cap hit", "aav"],
    "position": ["position", "pos"],
}
_TABLE = TableFormat(
    "a salary list", _HEADINGS, ["player", "season", "salary"], is_typed_by_hand=True
)


def read_salaries(file: Path, decimal: str | None) -> list[dict[str, Any]]:
    """Rows for hockey_salaries, one for each player and season. A row with no salary is skipped.

    `decimal` is the file's decimal mark, or None to work it out.
    """
    rows: dict[tuple[str, int | None], dict[str, Any]] = {}
    for table in read_tables(file, _TABLE):
        columns = zip(
            table.texts("player"),
            season_years(table, None, "write it as 2018/19"),
            table.optional_numbers("salary", decimal),
            table.texts("position"),
            strict=True,
        )
        for line, (player, year, salary, position) in enumerate(columns):
            if not salary:
                continue
            if salary < 0 or not (player and year):
                raise table.error(
                    line, "a salary needs a player id and a season, and cannot be negative"
                )
            row = {"provider_player_id": player, "season_year": year, "salary": salary}
            row["position"] = _position(position.upper())
            first = rows.setdefault((player, year), row)
            if first["salary"] != salary:
                raise table.error(line, f"player {player} already has another salary for {year}")
    return list(rows.values())


def _position(text: str) -> str | None:
    if not text:
        return None
    if text.startswith(("D", "LD", "RD", "LHD", "RHD")):
        return "defence"
    return "goalie" if text.startswith("G") else "forward"
