"""The nightly job: load what is new, refit, and say which matches are newly held back."""

from collections.abc import Sequence
from pathlib import Path

import sqlalchemy as sa

from touchline.etl.batch import Report, load_paths
from touchline.etl.linking.relink import relink
from touchline.etl.readers.formats import Format
from touchline.jobs.due import Request
from touchline.jobs.fit import fit
from touchline.jobs.runs import HeldMatch, RunReport, recorded
from touchline.sql.database import job_lock
from touchline.sql.progress import Progress
from touchline.sql.queries import query


def run(
    engine: sa.Engine,
    command: str,
    paths: Sequence[Path] | None,
    request: Request | None,
    *,
    again: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> RunReport:
    """Load new files, then refit. `paths=None` skips the loading, and `request=None` the fit."""
    show = progress or (lambda *_: None)
    with recorded(engine, command, paths) as (run_id, report):
        if paths is not None:
            report.loading = load(engine, paths, run_id, again, jobs, show)
        if request:
            tasks = fit(engine, request, lambda done, total: show("Fitting", done, total))
            report.fitted = [(task.pool, task.model) for task in tasks]
        with job_lock(engine) as connection:
            if not request:
                relink(connection)
            report.held = [HeldMatch(*row) for row in connection.execute(query("newly_held"))]
    return report


def load(
    engine: sa.Engine,
    paths: Sequence[Path],
    run_id: int,
    again: bool,
    jobs: int | None,
    progress: Progress,
    format: Format | None = None,
) -> Report:
    def show(files: int, total: int, matches: int) -> None:
        progress(f"Loading ({matches} matches)", files, total)

    return load_paths(
        engine, paths, run_id, again=again, jobs=jobs, format=format, on_progress=show
    )
