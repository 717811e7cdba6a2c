"""`db.basketball`: DeepHoops and the ghosts."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec

from touchline.api.base import File, Rows
from touchline.sql.schema import reading
from touchline.systems.shared.api import GamesApi
from touchline.systems.shared.listing import Selection

if TYPE_CHECKING:
    from http.server import ThreadingHTTPServer

    from touchline.jobs.runs import RunReport
    from touchline.systems.shared.job import System


class Basketball(GamesApi[Rows]):
    """Players' worth in points. A season, team or player is a name or part of one."""

    name, games_view = "basketball", "basketball_games"

    def fit(
        self,
        *,
        model: Literal["deephoops", "ghosts"] | None = None,
        retrain: bool = False,
        seed: int = 0,
        steps: int | None = None,
    ) -> RunReport:
        """Train the models that are missing, or only one `model`, and value the new games.

        `retrain` trains afresh. So does `steps`, for so many.
        """
        from touchline.systems.basketball.job import fit

        return self._run(None, partial(fit, model=model, retrain=retrain, seed=seed, steps=steps))

    def top(
        self,
        by: str = "points_added",
        *,
        season: str | None = None,
        team: str | None = None,
        min_possessions: int = 100,
        limit: int = 20,
    ) -> Rows:
        """Who adds most per 100 possessions: in all, by_passes, by_screens or by_cuts."""
        from touchline.systems.basketball.questions import top

        return self._ask(top, by, Selection(season=season, team=team), min_possessions, limit)

    def defenders(
        self,
        by: str = "ghost_distance",
        *,
        season: str | None = None,
        team: str | None = None,
        min_possessions: int = 100,
        limit: int = 20,
    ) -> Rows:
        """Defenders beside their ghosts, the lowest ghost_distance or points_above_ghost first."""
        from touchline.systems.basketball.questions import defenders

        return self._ask(defenders, by, Selection(season=season, team=team), min_possessions, limit)

    def similar(self, name: str, limit: int = 10) -> Rows:
        """The players whom DeepHoops treats as it treats him, the nearest first."""
        from touchline.systems.basketball.questions import similar

        return self._ask(similar, name, limit)

    def what_if(self, name: str, instead: str) -> Rows:
        """How his team's possessions would end if the player `instead` made the same runs."""
        from touchline.systems.basketball.what_if import what_if

        return self._ask(what_if, name, instead)

    def sketch(self, play: dict[str, Any]) -> dict[str, Any]:
        """Play a sketch against the ghosts.

        Returns, by frame, where everyone is, who has the ball, and his shot's expected points.
        """
        from touchline.systems.basketball.sketching import answerer

        with reading(self.engine) as connection:
            return answerer(connection)(msgspec.json.encode(play))

    def sketch_server(self, port: int = 8765) -> ThreadingHTTPServer:
        """The sketching page's server, on loopback. Call its `serve_forever`."""
        from touchline.systems.basketball.sketching import answerer, sketch_server

        with reading(self.engine) as connection:
            return sketch_server(answerer(connection), port)

    def animate(self, play: File, file: File) -> float | None:
        """Draw a saved sketch as a .gif. Returns its shot's expected points, if they are known."""
        from touchline.systems.basketball.plots import animate

        with reading(self.engine) as connection:
            return animate(connection, Path(play), Path(file))["expected_points"][-1]

    def chart(self, game_id: int, possession: int, file: File) -> None:
        """Draw expected points through a possession, which is numbered from 1 within its game."""
        from touchline.systems.basketball.plots import plot_possession

        with reading(self.engine) as connection:
            plot_possession(connection, int(game_id), int(possession), Path(file))

    def _system(self) -> System:
        from touchline.systems.basketball.job import SYSTEM

        return SYSTEM
