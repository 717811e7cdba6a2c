"""football-data.co.uk's results and odds, in the layouts of its main and its extra leagues."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

from touchline.etl.tabular.dates import parse_dates
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_tables
from touchline.etl.tabular.table import InputTable

HEADINGS = {
    "division": ["Div", "League"],
    "country": ["Country"],
    "date": ["Date"],
    "home": ["HomeTeam", "Home", "HT"],
    "away": ["AwayTeam", "Away", "AT"],
    "home_goals": ["FTHG", "HG"],
    "away_goals": ["FTAG", "AG"],
}
_FORMAT = TableFormat(
    "results", HEADINGS, ["date", "home", "away"], is_typed_by_hand=True, keeps_other_columns=True
)

MAX_GOALS = 99

log = logging.getLogger(__name__)


def read_odds(path: Path, decimal: str | None = None) -> list[dict[str, Any]]:
    """A dict for each match in the file, with the columns of its result, and `offers`.

    `offers` gives each bookmaker's decimal odds for a home win, a draw and an away win. `decimal`
    is the file's decimal mark, "." or ",", if the user gave one.
    """
    return [row for table in read_tables(path, _FORMAT) for row in _rows(table, decimal)]


def _rows(table: InputTable, decimal: str | None) -> list[dict[str, Any]]:
    days = table.parse("date", partial(parse_dates, is_day_first=True))
    homes, aways = table.texts("home"), table.texts("away")
    goals = [table.optional_numbers(side) for side in ("home_goals", "away_goals")]
    divisions = list(zip(table.texts("country"), table.texts("division"), strict=True))
    offers = _offers(table, decimal)
    rows = []
    for row, (day, home, away) in enumerate(zip(days, homes, aways, strict=True)):
        for field, given in (("date", day), ("home team", home), ("away team", away)):
            if not given:
                raise table.error(row, f"the {field} is missing")
        score = [side[row] for side in goals]
        if any(count is not None and count not in range(MAX_GOALS + 1) for count in score):
            raise table.error(row, f"the score cannot be {score[0]}-{score[1]}")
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


def _offers(table: InputTable, decimal: str | None) -> dict[str, list[list[float] | None]]:
    """By bookmaker, each row's offer.

    A bookmaker has three columns that end in H, D and A, such as B365H, B365D and B365A.
    """
    offers = {}
    for bookmaker in [heading[:-1] for heading in table.cells if heading.endswith("D")]:
        if bookmaker + "H" in table.cells and bookmaker + "A" in table.cells:
            outcomes = [table.optional_numbers(bookmaker + outcome, decimal) for outcome in "HDA"]
            offers[bookmaker] = [_offer(odds) for odds in zip(*outcomes, strict=True)]
    if not offers:
        log.warning("%s has results, but no odds such as B365H, B365D and B365A.", table.path)
    return offers


def _offer(odds: tuple[float | None, ...]) -> list[float] | None:
    """The three odds, or None. The site writes 0, or nothing, where there was no offer."""
    offered = [price for price in odds if price and price > 1]
    return offered if len(offered) == 3 else None
