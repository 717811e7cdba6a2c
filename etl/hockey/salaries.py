"""A sheet of salaries, by player id and season."""

from functools import partial
from pathlib import Path
from typing import Any

from touchline.etl import cells
from touchline.etl.outside.figures import season_years
from touchline.etl.sheets import read_sheets

_HEADINGS = {
    "player": ["player_id", "nhl_id", "id"],
    "season": ["season"],
    "salary": ["salary", "cap hit", "aav"],
    "position": ["position", "pos"],
}


def read_salaries(file: Path, decimal: str | None) -> list[dict[str, Any]]:
    rows: dict[tuple[str, int | None], dict[str, Any]] = {}
    for sheet in read_sheets(file, _HEADINGS, [["player"], ["season"], ["salary"]]):
        columns = zip(
            (text.removesuffix(".0") for text in sheet.texts("player")),
            season_years(sheet, None, "write it as 2018/19"),
            sheet.read("salary", partial(cells.numbers, decimal=decimal)),
            sheet.texts("position"),
            strict=True,
        )
        for line, (player, year, salary, position) in enumerate(columns):
            if salary:
                if salary < 0 or not (player and year):
                    raise sheet.error(
                        line, "a salary needs a player id and a season, and cannot be negative"
                    )
                row = {"provider_player_id": player, "season_year": year, "salary": salary}
                row["position"] = _position(position.upper())
                if rows.setdefault((player, year), row)["salary"] != salary:
                    raise sheet.error(
                        line, f"player {player} already has another salary for {year}"
                    )
    return list(rows.values())


def _position(text: str) -> str | None:
    if text.startswith(("D", "LD", "RD", "LHD", "RHD")):
        return "defence"
    return None if not text else "goalie" if text[0] == "G" else "forward"
