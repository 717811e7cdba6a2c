"""The nightly job, and its entry in the ledger of runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from touchline.etl.batch import Report, load_paths
from touchline.etl.linking.relink import relink
from touchline.etl.readers.formats import Format
from touchline.jobs.due import Request
from touchline.jobs.fit import fit
from touchline.sql.database import job_lock
from touchline.sql.errors import TouchlineError
from touchline.sql.progress import Progress
from touchline.sql.schema import migrate
from touchline.sql.tables.ledger import runs


@dataclass
class RunReport:
    loading: Report = field(default_factory=Report)
    # The (pool, model) of each fit that was published.
    fitted: list[tuple[str, str]] = field(default_factory=list)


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
    """Load `paths` unless that is None, then refit what `request` covers unless that is."""
    show = progress or (lambda *_: None)
    with recorded(engine, command, paths) as (run_id, report):
        if paths is not None:
            report.loading = load(engine, paths, run_id, again, jobs, show)
        if request:
            tasks = fit(engine, request, lambda done, total: show("Fitting", done, total))
            report.fitted = [(task.pool, task.model) for task in tasks]
        else:
            with job_lock(engine) as connection:
                relink(connection)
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


@contextmanager
def recorded(
    engine: sa.Engine, command: str, paths: Sequence[Path] | None
) -> Iterator[tuple[int, RunReport]]:
    """A run on an up-to-date database: its id, and the report that the ledger keeps of it."""
    if missing := [path for path in paths or [] if not path.exists()]:
        raise TouchlineError(f"{missing[0]} does not exist")
    migrate(engine)
    report = RunReport()
    with engine.begin() as connection:
        run_id = connection.execute(
            runs.insert().returning(runs.c.run_id), {"command": command}
        ).scalar_one()

    def finish(error: str | None) -> None:
        with engine.begin() as connection:
            connection.execute(
                runs.update().filter_by(run_id=run_id).values(finished_at=sa.func.now()),
                {
                    "matches_loaded": report.loading.matches_loaded,
                    "files_rejected": len(
                        {rejection.path for rejection in report.loading.rejections}
                    ),
                    "fits_published": len(report.fitted),
                    "error": error,
                },
            )

    try:
        yield run_id, report
    except BaseException as error:
        with suppress(sa.exc.DBAPIError):  # the server may be what failed
            finish(f"{type(error).__name__}: {error}"[:500])
        raise
    finish(None)
