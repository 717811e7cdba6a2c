"""`db.hockey`: the Goal Impact Metric."""

from pathlib import Path
from typing import Any

import pandas as pd

from touchline.analytics.hockey import questions
from touchline.api.games import File, System
from touchline.jobs.hockey import import_salaries
from touchline.sql.schema import reading


class Hockey(System):
    name = "hockey"

    def top(self, by: str = "gim", **options: Any) -> pd.DataFrame:
        """Options: competition, season, team, position, min_games and limit."""
        return self._ask(questions.top, by, **options)

    def player(self, name: str | int, by: questions.Detail = "season") -> pd.DataFrame:
        return self._ask(questions.player, name, by)

    def import_salaries(self, file: File, decimal: str | None = None) -> int:
        return import_salaries(self.engine, Path(file), decimal)

    def bargains(self, **options: Any) -> pd.DataFrame:
        """Options: as for `top`."""
        return self._ask(questions.bargains, **options)

    def rink(self, file: File, action: str = "shot") -> None:
        from touchline.analytics.hockey.plots import plot_rink  # loads matplotlib

        with reading(self.engine) as connection:
            plot_rink(connection, action, Path(file))

    def chart(self, game_id: int, file: File) -> None:
        from touchline.analytics.hockey.plots import plot_game

        with reading(self.engine) as connection:
            plot_game(connection, int(game_id), Path(file))
