"""`db.passes`: the risk and reward of passes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from touchline.analytics.passes import questions
from touchline.api.games import File, System
from touchline.jobs import passes
from touchline.jobs.runs import RunReport
from touchline.sql.schema import reading


class Passes(System):
    name = "passes"

    def track(
        self,
        provider: str,
        *files: File,
        events: Sequence[File],
        event_provider: str | None = None,
        match: str | None = None,
        competition: str | None = None,
        season: str | None = None,
    ) -> RunReport:
        """Load one match from a provider's continuous tracking."""
        labels = {"match": match, "competition": competition, "season": season}
        paths = list(map(Path, files)), list(map(Path, events))
        return passes.track(self.engine, provider, *paths, event_provider, labels)

    def top(self, by: str = questions.MEASURES[0], **options: Any) -> pd.DataFrame:
        """Options: competition, season, team, min_minutes and limit."""
        return self._ask(questions.top, by, **options)

    def coefficients(self) -> pd.DataFrame:
        return self._ask(questions.coefficients)

    def formations(self) -> pd.DataFrame:
        return self._ask(questions.formations)

    def plot(
        self, game_id: int, file: File, seq: int | None = None, *, formations: bool = False
    ) -> None:
        from touchline.analytics.passes import plots  # loads matplotlib

        with reading(self.engine) as connection:
            if formations:
                plots.plot_formations(connection, int(game_id), Path(file))
            else:
                plots.plot_pass(connection, int(game_id), seq and int(seq), Path(file))
