"""Who performs under pressure. These calls are on `db` itself, since they are about football."""

from __future__ import annotations

import logging
from pathlib import Path
from typing import TYPE_CHECKING

from touchline.api.base import Api, File, Rows
from touchline.api.options import Amount, Day, Positions, player_filters
from touchline.sql.schema import reading
from touchline.systems.pressure.vocabulary import WITHIN_NOISE

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger(__name__)


class Pressure(Api[Rows]):
    """The study of a season, and questions about what it stored."""

    def pressure(
        self,
        *,
        competition: str | None = None,
        season: str | None = None,
        pool: str | None = None,
        pairs: File | None = None,
        limit: int | None = None,
    ) -> pd.DataFrame:
        """Study a season, by default the latest. Returns how players change under high pressure.

        The clearest difference is first, and there are `limit` rows, or all. `pairs` is a table of
        pairs of games that you have ranked by how much was at stake.
        """
        from touchline.analytics.scope import Scope
        from touchline.systems.pressure.job import study_pressure
        from touchline.systems.pressure.questions import standouts

        within = Scope(competition, season, pool)
        pairs_file = Path(pairs) if pairs else None
        rows = standouts(study_pressure(self.engine, within, pairs_file).rows)
        within_noise = (rows.verdict == WITHIN_NOISE).sum()
        log.info("Of %d differences, %d are within noise.", len(rows), within_noise)
        return rows.iloc[:limit]

    def pressure_player(self, name: str | int) -> pd.DataFrame:
        """One player's contribution, decisions and execution, by level of pressure and by type."""
        from touchline.systems.pressure import questions

        with reading(self.engine) as connection:
            return questions.player(connection, name)

    def pressure_games(self, *, limit: int | None = None) -> pd.DataFrame:
        """The games with most at stake before kick-off: the first `limit`, or all."""
        from touchline.systems.pressure import questions

        with reading(self.engine) as connection:
            return questions.games(connection).iloc[:limit]

    def replacements(
        self,
        player: str | int,
        *,
        position: Positions | None = None,
        competition: str | None = None,
        min_age: float | None = None,
        max_age: float | None = None,
        max_value: Amount | None = None,
        max_wage: Amount | None = None,
        contract_ends_by: Day | None = None,
        season: str | None = None,
        limit: int = 10,
    ) -> pd.DataFrame:
        """Those who play as he does, and bear pressure as he does. The filters are `similar`'s."""
        from touchline.systems.pressure import questions

        filters = player_filters(
            position, competition, min_age, max_age, max_value, max_wage, contract_ends_by
        )
        with reading(self.engine) as connection:
            return questions.replacements(connection, player, filters, season, limit)

    def pressure_chart(self, match_id: int, file: File) -> None:
        """Draw a match's win probability and pressure, as .png, .svg or .pdf."""
        from touchline.systems.pressure.chart import write_chart

        with reading(self.engine) as connection:
            write_chart(connection, int(match_id), Path(file))
