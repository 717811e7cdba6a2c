"""The nightly job for passes, hockey or basketball.

Each has a module here with the FORMAT of its files, its GAMES table, and a function `fit`.
"""

from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from touchline.jobs.nightly import RunReport, load, recorded
from touchline.sql.errors import TouchlineError
from touchline.sql.progress import Progress
from touchline.sql.schema import writing


def run(
    engine: sa.Engine,
    system: str,
    paths: Sequence[Path] | None,
    options: Mapping[str, Any] | None,
    *,
    again: bool = False,
    jobs: int | None = None,
    progress: Progress = lambda *_: None,
) -> RunReport:
    """Load `paths` unless that is None, then fit with `options` unless that is."""
    job = import_module(f"touchline.jobs.{system}")
    command = "fit" if paths is None else "ingest" if options is None else "run"
    with recorded(engine, f"{system} {command}", paths) as (run_id, report):
        if paths is not None:
            report.loading = load(engine, paths, run_id, again, jobs, progress, job.FORMAT)
        if hasattr(job, "after_loading"):
            job.after_loading(engine)
        if options is not None:
            report.fitted = [(system, model) for model in job.fit(engine, progress, **options)]
    return report


def remove(engine: sa.Engine, system: str, game_id: int) -> None:
    games = import_module(f"touchline.jobs.{system}").GAMES
    with writing(engine) as connection:
        if not connection.execute(games.delete().filter_by(game_id=game_id)).rowcount:
            raise TouchlineError(f"there is no game {game_id}")
