"""`db.hockey`: the Goal Impact Metric."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from touchline.api.base import File, Rows
from touchline.api.imports import DecimalMark
from touchline.sql.schema import reading
from touchline.systems.hockey import questions
from touchline.systems.shared.api import GamesApi
from touchline.systems.shared.listing import Selection

if TYPE_CHECKING:
    from touchline.jobs.runs import RunReport
    from touchline.systems.shared.job import System


class Hockey(GamesApi[Rows]):
    """Skaters' GIM, in goals. A competition, season, team or player is a name or part of one."""

    name, games_view = "hockey", "hockey_games"

    def fit(
        self,
        *,
        retrain: bool = False,
        season: str | None = None,
        seed: int = 0,
        steps: int | None = None,
    ) -> RunReport:
        """Train the network if there is none, and rate the games that are not yet rated.

        `retrain` trains afresh. So do `season`, on that season alone, and `steps`, for so many.
        """
        from touchline.systems.hockey.job import fit

        return self._run(None, partial(fit, retrain=retrain, season=season, seed=seed, steps=steps))

    def top(
        self,
        by: str = "gim",
        *,
        competition: str | None = None,
        season: str | None = None,
        team: str | None = None,
        position: str | None = None,
        min_games: int = 10,
        limit: int = 20,
    ) -> Rows:
        """The best skaters by gim, gim_per_game or gim_per60."""
        selection = Selection(competition, season, team, position)
        return self._ask(questions.top, by, selection, min_games, limit)

    def player(self, name: str | int, by: questions.Detail = "season") -> Rows:
        """One player's GIM, with a row for each season, game or action."""
        return self._ask(questions.player, name, by)

    def import_salaries(self, file: File, decimal: DecimalMark | None = None) -> int:
        """Take a table of player_id, season, salary and perhaps position. Returns how many rows."""
        from touchline.systems.hockey.job import import_salaries

        return import_salaries(self.engine, Path(file), decimal)

    def bargains(
        self,
        *,
        competition: str | None = None,
        season: str | None = None,
        team: str | None = None,
        position: str | None = None,
        min_games: int = 40,
        limit: int = 20,
    ) -> Rows:
        """The skaters who are paid least for their GIM."""
        selection = Selection(competition, season, team, position)
        return self._ask(questions.bargains, selection, min_games, limit)

    def rink(self, file: File, action: str = "shot") -> None:
        """Draw an action's Q over the rink, as .png, .svg or .pdf."""
        from touchline.systems.hockey.plots import plot_rink

        with reading(self.engine) as connection:
            plot_rink(connection, action, Path(file))

    def chart(self, game_id: int, file: File) -> None:
        """Draw each side's chance of the next goal through a game."""
        from touchline.systems.hockey.plots import plot_game

        with reading(self.engine) as connection:
            plot_game(connection, int(game_id), Path(file))

    def _system(self) -> System:
        from touchline.systems.hockey.job import SYSTEM

        return SYSTEM
