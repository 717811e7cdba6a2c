"""The nightly job for passes, hockey or basketball.

Each has a module here with the FORMAT of its files, its GAMES table, a function `fit`, and perhaps
one called `after_loading`.
"""

import logging
from collections.abc import Mapping, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from touchline.jobs.nightly import load
from touchline.jobs.runs import RunReport, recorded
from touchline.sql.errors import TouchlineError
from touchline.sql.learning import Trained
from touchline.sql.progress import Progress
from touchline.sql.schema import writing

OUTGROWN = 2.5  # about twice as many games, since some were held out

log = logging.getLogger(__name__)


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


def warn_if_outgrown(system: str, model: Trained, games: int) -> None:
    """A network is trained by the first run, which may have had only a night's games."""
    if games > OUTGROWN * (taught := len(model.training_game_ids)):
        log.warning(
            "The model learned from %d of %d games; see `touchline %s fit --retrain`.",
            taught,
            games,
            system,
        )


def remove(engine: sa.Engine, system: str, game_id: int) -> None:
    games = import_module(f"touchline.jobs.{system}").GAMES
    with writing(engine) as connection:
        if not connection.execute(games.delete().filter_by(game_id=game_id)).rowcount:
            raise TouchlineError(f"there is no game {game_id}")
