"""How far the ratings can be trusted, and the report that shows it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from touchline.api.base import Api, File, Rows
from touchline.models.metrics import DEFAULT_METRIC

if TYPE_CHECKING:
    import pandas as pd


class Evidence(Api[Rows]):
    """Tests of the ratings. `competition`, `season` and `pool` choose the matches."""

    def team_impact(self, *, metric: str = DEFAULT_METRIC, pool: str | None = None) -> pd.DataFrame:
        """How ratings follow the team when players move: a row in total, and one for each type."""
        from touchline.analytics.studies import study
        from touchline.analytics.team_impact import team_impact

        return study(self.engine, team_impact, metric, pool).rows

    def validate(
        self,
        *metrics: str,
        protocol: Literal["walk-forward", "thesis"] = "walk-forward",
        competition: str | None = None,
        season: str | None = None,
        pool: str | None = None,
        bookmaker: str | None = None,
        first_matchday: int = 10,
        min_starts: int = 8,
    ) -> dict[str, pd.DataFrame]:
        """Score these metrics, or all, as forecasts, for steadiness and against outside ratings.

        Returns the tables scores, folds and forecasts. `bookmaker` is whose odds to compare with,
        `first_matchday` the first to forecast, and `min_starts` how many a player needs in each
        half of his season for its reliability to count.
        """
        from touchline.analytics.scope import Scope
        from touchline.analytics.studies import study
        from touchline.analytics.validation.validate import ValidationOptions, validate

        options = ValidationOptions(metrics, protocol, bookmaker, first_matchday, min_starts)
        answer = study(self.engine, validate, options, Scope(competition, season, pool))
        return {view.removeprefix("validation_"): rows for view, rows in answer.tables.items()}

    def report(
        self,
        file: File = "report.html",
        *,
        competition: str | None = None,
        season: str | None = None,
        pool: str | None = None,
        metric: str = DEFAULT_METRIC,
    ) -> str:
        """Write a season, by default the latest, as one HTML file. Returns its title."""
        from touchline.analytics.report.page import write_report
        from touchline.analytics.scope import Scope
        from touchline.systems.pressure.report import pressure_section

        within = Scope(competition, season, pool)
        return write_report(self.engine, Path(file), metric, within, [pressure_section])
