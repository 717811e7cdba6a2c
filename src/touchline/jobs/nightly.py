"""The nightly job: load what is new, refit, and say which matches are newly held back."""

from collections.abc import Sequence
from pathlib import Path

import sqlalchemy as sa

from touchline.core.progress import Progress, no_progress
from touchline.etl.linking.relink import relink
from touchline.etl.loading.batch import load_paths
from touchline.jobs.fitting.plan import FitRequest
from touchline.jobs.fitting.refit import refit
from touchline.jobs.runs import HeldMatch, RunReport, Totals, recorded
from touchline.sql.database import job_lock
from touchline.sql.queries import query


def run(
    engine: sa.Engine,
    command: str,
    paths: Sequence[Path] | None,
    request: FitRequest | None,
    *,
    again: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> RunReport:
    """Load new files, then refit, and record that as a run of `command`.

    Pass `paths=None` to skip loading, or `request=None` to skip the fit.
    """
    with recorded(engine, command, paths) as (run_id, report):
        if paths is not None:
            report.loading = load_paths(
                engine, paths, run_id, again=again, jobs=jobs, progress=progress
            )
        if request:
            tasks = refit(engine, request, progress)
            report.fitted = [(task.pool, task.model) for task in tasks]
        with job_lock(engine) as connection:
            if not request:
                relink(connection)
            report.held = [HeldMatch(*row) for row in connection.execute(query("newly_held"))]
            report.totals = Totals(*connection.execute(query("totals")).one())
    return report
