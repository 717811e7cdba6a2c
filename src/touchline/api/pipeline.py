"""Loading and rating, and how those stand."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from touchline.api.base import Api, File, Rows
from touchline.api.options import duration
from touchline.core.errors import OptionError, TouchlineError
from touchline.core.names import season_name
from touchline.models.metrics import model_behind
from touchline.sql.schema import reading

if TYPE_CHECKING:
    from touchline.jobs.fitting.plan import FitRequest
    from touchline.jobs.runs import RunReport


class Pipeline(Api[Rows]):
    """The nightly job, its two halves, and its state."""

    def run(
        self,
        *paths: File,
        again: bool = False,
        jobs: int | None = None,
        competition: str | None = None,
        season: str | None = None,
    ) -> RunReport:
        """Load what is new in these files, folders or archives, and then refit.

        `again` reads unchanged files too, and brings back removed matches. `jobs` is the number of
        worker processes. `competition` and `season` are those of the files that do not name their
        own. A bad file or a damaged match raises nothing: see the report's `.loading.rejections`
        and `.held`.
        """
        from touchline.jobs.fitting.plan import FitRequest

        return self._run("run", paths, FitRequest(), again, jobs, competition, season)

    def ingest(
        self,
        *paths: File,
        again: bool = False,
        jobs: int | None = None,
        competition: str | None = None,
        season: str | None = None,
    ) -> RunReport:
        """Load as `run` does, and leave the ratings as they are."""
        return self._run("ingest", paths, None, again, jobs, competition, season)

    def fit(
        self, metric: str | None = None, *, pool: str | None = None, retrain: bool = False
    ) -> RunReport:
        """Fit the models to the stored matches, and rate the players: all, or only one `pool`'s.

        A `metric` limits it to that metric's model. Naming xt or vaep trains it, and from then on
        every run rates new matches by it. `retrain` makes those two, and xg, learn afresh.
        """
        from touchline.jobs.fitting.plan import FitRequest

        try:
            model = model_behind(metric) if metric else None
        except TouchlineError as error:
            raise OptionError("--metric", str(error)) from None
        return self._run("fit", [], FitRequest(model, pool, retrain))

    def status(self) -> dict[str, Rows]:
        """Six tables: runs, freshness, fits, rejected, held and findings."""
        from touchline.jobs.status import status

        with reading(self.engine) as connection:
            return {name: self._backend.as_rows(rows) for name, rows in status(connection).items()}

    def check(self, max_age: timedelta | str | None = None) -> list[str]:
        """A sentence for each thing that needs a person, and none if all is well.

        `max_age` is the longest time without a new match, as a timedelta or as text such as "36h".
        By default it is eight days.
        """
        from touchline.jobs import health

        longest = health.MAX_AGE if max_age is None else duration(max_age, "--max-age")
        with reading(self.engine) as connection:
            return health.problems(connection, longest)

    def _refit(self, command: str) -> RunReport:
        from touchline.jobs.fitting.plan import FitRequest

        return self._run(command, [], FitRequest())

    def _run(
        self,
        command: str,
        paths: Sequence[File],
        request: FitRequest | None,
        again: bool = False,
        jobs: int | None = None,
        competition: str | None = None,
        season: str | None = None,
    ) -> RunReport:
        from touchline.jobs import nightly

        return nightly.run(
            self.engine,
            command,
            [Path(path) for path in paths],
            request,
            again=again,
            jobs=jobs,
            competition=competition and competition.strip(),
            season=season and season_name(str(season)),
            progress=self._backend.progress,
        )
