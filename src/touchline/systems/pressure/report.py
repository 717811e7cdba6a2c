"""The report's section on pressure, from the stored study."""

from typing import Any

import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.report import figures
from touchline.analytics.report.evidence import Exhibit
from touchline.analytics.report.page import Section
from touchline.core.frames import records
from touchline.sql.frames import frame
from touchline.systems.pressure import questions
from touchline.systems.pressure.chart import draw
from touchline.systems.pressure.vocabulary import WITHIN_NOISE

CHARTS = 3


def pressure_section(connection: sa.Connection, matches: pd.DataFrame) -> Section:
    """The section on these matches, which says so if their season has not been studied."""
    template = "systems/pressure/report.html"
    return Section("pressure", "Pressure", template, _content(connection, matches))


def _content(connection: sa.Connection, matches: pd.DataFrame) -> dict[str, Any] | None:
    games = frame(connection, "select * from game_pressure order by pressure desc")
    games = games[games.match_id.isin(matches.match_id)]
    if games.empty:
        return None
    differences = frame(
        connection,
        "select * from pressure_differences where pool = :pool",
        pool=matches.pool.iloc[0],
    )
    found = questions.standouts(differences.merge(matches[scope.SEASON].drop_duplicates()))
    chart = figures.picture(draw)
    return {
        "is_current": games.is_current.all(),
        "method": games.method.iloc[0],
        "compared": len(found),
        "beyond_noise": (found.verdict != WITHIN_NOISE).sum(),
        "players": records(found.head(10)),
        "charts": [
            Exhibit(
                f"At stake for {game['team']}",
                picture=chart(*questions.win_probabilities(connection, game["match_id"])),
            )
            for game in records(games.drop_duplicates("match_id").head(CHARTS))
        ],
    }
