"""`db.passes`: the risk and reward of passes."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from touchline.api.base import File, Rows
from touchline.sql.schema import reading
from touchline.systems.passes import questions
from touchline.systems.shared.api import GamesApi
from touchline.systems.shared.listing import Selection

if TYPE_CHECKING:
    from touchline.jobs.runs import RunReport
    from touchline.systems.shared.job import System


class Passes(GamesApi[Rows]):
    """Passes judged from tracking. A competition, season or team is a name or part of one."""

    name, games_view = "passes", "pass_games"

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
        """Load one match from a provider's tracking `files`, in kloppy's order.

        `events` is a table of actions, or each of the `event_provider`'s files. `match`,
        `competition` and `season` say what to file it under.
        """
        from touchline.systems.passes.job import track

        labels = {"match": match, "competition": competition, "season": season}
        tracking, actions = [Path(file) for file in files], [Path(file) for file in events]
        return track(self.engine, provider, tracking, actions, event_provider, labels)

    def fit(self) -> RunReport:
        """Learn risk and reward from the stored matches, and value every pass."""
        return self._run(None, self._system().fit)

    def top(
        self,
        by: str = "total_passes_added",
        *,
        competition: str | None = None,
        season: str | None = None,
        team: str | None = None,
        min_minutes: float = 60,
        limit: int = 20,
    ) -> Rows:
        """The best passers and receivers per 90 minutes, by any of the six measures shown."""
        return self._ask(
            questions.top, by, Selection(competition, season, team), min_minutes, limit
        )

    def coefficients(self) -> Rows:
        """What makes a pass risky, and what makes it rewarding, the strongest first."""
        return self._ask(questions.coefficients)

    def formations(self) -> Rows:
        """Each team's shape in each match, with and without the ball."""
        return self._ask(questions.formations)

    def plot(
        self, game_id: int, file: File, seq: int | None = None, *, formations: bool = False
    ) -> None:
        """Draw the pass `seq`, by default that of most reward, or else the game's `formations`."""
        from touchline.systems.passes import plots

        with reading(self.engine) as connection:
            if formations:
                plots.plot_formations(connection, int(game_id), Path(file))
            else:
                plots.plot_pass(connection, int(game_id), seq and int(seq), Path(file))

    def _system(self) -> System:
        from touchline.systems.passes.job import SYSTEM

        return SYSTEM
