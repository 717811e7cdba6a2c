"""The nightly job for passes, hockey or basketball."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.progress import Progress, no_progress
from touchline.etl.loading.batch import load_paths
from touchline.etl.provider import FeedFormat
from touchline.jobs.runs import RunReport, recorded
from touchline.sql.schema import writing
from touchline.systems.shared.storing import Game
from touchline.systems.shared.training import TrainedModel

# Stored games for each training game. This is about twice as many, since some were held out.
OUTGROWN_RATIO = 2.5

# Trains what is missing and rates what is new. Returns the names of the models that rated anything.
Fit = Callable[[sa.Engine, Progress], list[str]]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class System:
    """What the job needs to know of one system. Each has one in its job.py, as SYSTEM."""

    name: str
    file_format: FeedFormat[Game]
    games: sa.Table
    fit: Fit  # with its default options
    after_loading: Callable[[sa.Engine], None] | None = None


def run(
    engine: sa.Engine,
    system: System,
    paths: Sequence[Path] | None,
    fit: Fit | None,
    *,
    again: bool = False,
    jobs: int | None = None,
    progress: Progress = no_progress,
) -> RunReport:
    """Load new files, then fit. `paths=None` skips the loading, and `fit=None` skips the fit."""
    if paths is None:
        command = "fit"
    elif fit is None:
        command = "ingest"
    else:
        command = "run"
    with recorded(engine, f"{system.name} {command}", paths) as (run_id, report):
        if paths is not None:
            report.loading = load_paths(
                engine,
                paths,
                run_id,
                again=again,
                jobs=jobs,
                format=system.file_format,
                progress=progress,
            )
        if system.after_loading:
            system.after_loading(engine)
        if fit:
            report.fitted = [(system.name, model) for model in fit(engine, progress)]
    return report


def warn_if_outgrown(system: str, model: TrainedModel, games: int) -> None:
    """Log a warning if there are now many more `games` than the model was trained on.

    A network is trained by the first run, which may have had only a night's games.
    """
    trained_on = len(model.training_game_ids)
    if games > OUTGROWN_RATIO * trained_on:
        message = "The model learned from %d of %d games; see `touchline %s fit --retrain`."
        log.warning(message, trained_on, games, system)


def remove(engine: sa.Engine, system: System, game_id: int) -> None:
    """Delete a game, with every value computed from it."""
    with writing(engine) as connection:
        if not connection.execute(system.games.delete().filter_by(game_id=game_id)).rowcount:
            raise TouchlineError(f"there is no game {game_id}")
