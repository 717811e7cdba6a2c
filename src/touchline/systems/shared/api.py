"""What `db.passes`, `db.hockey` and `db.basketball` share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from touchline.api.base import Api, File, Rows
from touchline.sql.results import fetch
from touchline.systems.shared import listing

if TYPE_CHECKING:
    from touchline.jobs.runs import RunReport
    from touchline.systems.shared.job import Fit, System


class GamesApi(Api[Rows], ABC):
    """Loading a system's games, listing them, and removing one."""

    name: ClassVar[str]
    games_view: ClassVar[str]

    def run(self, *paths: File, again: bool = False, jobs: int | None = None) -> RunReport:
        """Load what is new, then rate it. A bad file raises nothing: see `.loading.rejections`.

        `again` reads unchanged files too. `jobs` is the number of worker processes.
        """
        return self._run(paths, self._system().fit, again, jobs)

    def ingest(self, *paths: File, again: bool = False, jobs: int | None = None) -> RunReport:
        """Load as `run` does, and leave the ratings as they are."""
        return self._run(paths, None, again, jobs)

    def games(self) -> Rows:
        """The stored games."""
        return self._ask(
            fetch, f"select * from {self.games_view} order by provider, provider_match_id"
        )

    def scores(self) -> Rows:
        """How the models and their baselines did on games that they did not train on."""
        return self._ask(listing.scores, self.name)

    def remove(self, game_id: int) -> None:
        """Remove a game. It stays out until its file changes, or is loaded `again`."""
        from touchline.systems.shared import job

        job.remove(self.engine, self._system(), int(game_id))

    @abstractmethod
    def _system(self) -> System:
        """The system's record. Import it here, since it loads pandas and the readers."""

    def _run(
        self,
        paths: Sequence[File] | None,
        fit: Fit | None,
        again: bool = False,
        jobs: int | None = None,
    ) -> RunReport:
        from touchline.systems.shared import job

        files = None if paths is None else [Path(path) for path in paths]
        progress = self._backend.progress
        return job.run(
            self.engine, self._system(), files, fit, again=again, jobs=jobs, progress=progress
        )
