"""`db.basketball`: DeepHoops and the ghosts."""

from pathlib import Path
from typing import Any

import msgspec
import pandas as pd

from touchline.analytics.basketball import questions
from touchline.analytics.basketball.what_if import what_if
from touchline.api.games import File, System
from touchline.sql.schema import reading


class Basketball(System):
    name = "basketball"

    def top(self, by: str = questions.OFFENCE[0], **options: Any) -> pd.DataFrame:
        """Options: season, team, min_possessions and limit."""
        return self._ask(questions.top, by, **options)

    def defenders(self, by: str = questions.DEFENCE[0], **options: Any) -> pd.DataFrame:
        """The lowest first. Options: as for `top`."""
        return self._ask(questions.defenders, by, **options)

    def similar(self, name: str, limit: int = 10) -> pd.DataFrame:
        return self._ask(questions.similar, name, limit)

    def what_if(self, name: str, instead: str) -> pd.DataFrame:
        return self._ask(what_if, name, instead)

    def sketch(self, play: dict[str, Any]) -> dict[str, Any]:
        """By frame: the ball, the five and their ghosts; the holder; and the expected points."""
        from touchline.analytics.basketball.sketching import answerer

        with reading(self.engine) as connection:
            return answerer(connection)(msgspec.json.encode(play))

    def animate(self, play: File, file: File) -> None:
        from touchline.analytics.basketball.plots import animate  # loads matplotlib

        with reading(self.engine) as connection:
            animate(connection, Path(play), Path(file))

    def chart(self, game_id: int, possession: int, file: File) -> None:
        from touchline.analytics.basketball.plots import plot_possession

        with reading(self.engine) as connection:
            plot_possession(connection, int(game_id), int(possession), Path(file))
