"""football-data.co.uk's results and odds, in the layouts of its main and its extra leagues."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

from touchline.etl import cells
from touchline.etl.sheets import Sheet, read_sheets

HEADINGS = {
    "division": ["Div", "League"],
    "country": ["Country"],
    "date": ["Date"],
    "home": ["HomeTeam", "Home", "HT"],
    "away": ["AwayTeam", "Away", "AT"],
    "home_goals": ["FTHG", "HG"],
    "away_goals": ["FTAG", "AG"],
}
REQUIRED = [["date"], ["home"], ["away"]]

log = logging.getLogger(__name__)


def read_odds(path: Path, decimal: str | None = None) -> list[dict[str, Any]]:
    return [row for sheet in read_sheets(path, HEADINGS, REQUIRED) for row in _rows(sheet, decimal)]


def _rows(sheet: Sheet, decimal: str | None) -> list[dict[str, Any]]:
    days = sheet.read("date", partial(cells.dates, is_day_first=True))
    homes, aways = sheet.texts("home"), sheet.texts("away")
    goals = [sheet.read(side, cells.numbers) for side in ("home_goals", "away_goals")]
    divisions = list(zip(sheet.texts("country"), sheet.texts("division"), strict=True))
    offers = _offers(sheet, decimal)
    rows = []
    for row, (day, home, away) in enumerate(zip(days, homes, aways, strict=True)):
        for field, given in (("date", day), ("home team", home), ("away team", away)):
            if not given:
                raise sheet.error(row, f"the {field} is missing")
        score = [side[row] for side in goals]
        if any(count is not None and count not in range(100) for count in score):
            raise sheet.error(row, f"the score cannot be {score[0]}-{score[1]}")
        rows.append(
            {
                "division": " ".join(filter(None, divisions[row])),
                "played_on": day,
                "home_name": home,
                "away_name": away,
                "home_goals": score[0],
                "away_goals": score[1],
                "offers": {name: odds[row] for name, odds in offers.items() if odds[row]},
            }
        )
    return rows


def _offers(sheet: Sheet, decimal: str | None) -> dict[str, list[list[float] | None]]:
    """A bookmaker is three columns that end in H, D and A, such as B365H, B365D and B365A."""
    columns = {heading.upper(): column for column, heading in enumerate(sheet.headings)}
    offers = {}
    for bookmaker in [heading[:-1] for heading in columns if heading.endswith("D")]:
        if bookmaker + "H" in columns and bookmaker + "A" in columns:
            read = partial(cells.numbers, decimal=decimal)
            outcomes = [sheet.read(columns[bookmaker + outcome], read) for outcome in "HDA"]
            offers[bookmaker] = [_offer(odds) for odds in zip(*outcomes, strict=True)]
    if not offers:
        log.warning("%s has results, but no odds such as B365H, B365D and B365A.", sheet.path)
    return offers


def _offer(odds: tuple[float | None, ...]) -> list[float] | None:
    """The site writes 0, or nothing, where a bookmaker made no offer."""
    offered = [price for price in odds if price and price > 1]
    return offered if len(offered) == 3 else None
