"""The nightly job: load what is new, refit, and say which matches are newly held back."""

from collections.abc import Sequence
from pathlib import Path

import sqlalchemy as sa

from touchline.core.progress import Progress, no_progress
from touchline.etl.linking.relink import relink
from touchline.etl.loading.batch import load_paths
from touchline.etl.providers import PROVIDERS
from touchline.jobs.fitting.plan import FitRequest
from touchline.jobs.fitting.refit import refit
from touchline.jobs.runs import HeldMatch, RunReport, Totals, Waiting, recorded
from touchline.sql.database import job_lock
from touchline.sql.queries import query


def run(
    engine: sa.Engine,
    command: str,
    paths: Sequence[Path],
    request: FitRequest | None,
    *,
    again: bool = False,
    jobs: int | None = None,
    competition: str | None = None,
    season: str | None = None,
    progress: Progress = no_progress,
) -> RunReport:
    """Load new files, then refit, and record that as a run of `command`.

    Even without `paths`, it first builds again the matches that an upgrade has left out of date.
    Pass `request=None` to skip the fit. The options are those of `load_paths`.
    """
    with recorded(engine, command, paths) as (run_id, report):
        report.loading = load_paths(
            engine,
            paths,
            run_id,
            again=again,
            jobs=jobs,
            competition=competition,
            season=season,
            progress=progress,
        )
        finish(engine, report, request, progress)
    return report


def finish(
    engine: sa.Engine, report: RunReport, request: FitRequest | None, progress: Progress
) -> None:
    """After a load, link and refit, and fill in the rest of the run's `report`."""
    if request:
        tasks = refit(engine, request, progress)
        report.fitted = [(task.pool, task.model) for task in tasks]
    with job_lock(engine) as connection:
        if not request:
            relink(connection)
        report.held = [HeldMatch(*row) for row in connection.execute(query("newly_held"))]
        report.totals = Totals(*connection.execute(query("totals")).one())
        report.waiting = [
            Waiting(row.matches, row.example, PROVIDERS[row.provider].missing_sheet)
            for row in connection.execute(query("waiting"))
        ]
