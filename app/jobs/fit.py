"""Refit whatever is out of date, and publish it all in one transaction."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import msgspec
import sqlalchemy as sa

from touchline.analytics.lookup import pick
from touchline.etl.linking.relink import relink
from touchline.models.markov import MODELS, ModelSettings
from touchline.models.metrics import metrics_of
from touchline.sql.database import job_lock
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits, model_settings
from touchline.sql.tables.outside import outside_figures, outside_results

THREADS = 3  # each keeps one server process busy
MATCHES_AT_ONCE = 100  # so that memory does not grow with the pool
_ABOUT_A_FIT = [column for column in fits.c if column.name not in ("learned", "match_ids")]


@dataclass(frozen=True)
class Request:
    """What to bring up to date. By default the Markov models, and whatever has been trained."""

    model: str | None = None
    pool: str | None = None
    retrain: bool = False


@dataclass
class Task:
    """A pool and model whose ratings are behind."""

    pool: str
    model: str
    settings: ModelSettings | None  # None for a trained model
    settings_digest: str
    match_ids: list[int]
    inputs_digest: str
    fit_id: int | None  # a pinned or trained fit rates the new matches, and is not refitted
    edition_id: int | None = None


def fit(
    engine: sa.Engine,
    request: Request,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Task]:
    with job_lock(engine) as connection:
        relink(connection)
        connection.commit()
        tasks, pools = due_tasks(connection, request)
        connection.commit()
        if tasks:
            _prepare(engine, tasks, on_progress)
        is_abandoned = fits.c.pool.not_in(pools) & fits.c.edition_id.is_not(None)
        if connection.execute(fits.delete().where(is_abandoned)).rowcount or tasks:
            _publish(connection, tasks)
    return tasks


def current_settings(connection: sa.Connection) -> dict[str, ModelSettings]:
    chosen = connection.execute(model_settings.select())
    return MODELS | {model: msgspec.convert(settings, ModelSettings) for model, settings in chosen}


def due_tasks(connection: sa.Connection, request: Request) -> tuple[list[Task], list[str]]:
    """What is behind, and the names of all pools."""
    published = {
        (f.pool, f.model): f
        for f in connection.execute(sa.select(*_ABOUT_A_FIT).where(fits.c.edition_id.is_not(None)))
    }
    # A pinned fit outlives its matches.
    pools: dict[str, tuple[list[int], str]] = {
        f.pool: ([], "") for f in published.values() if f.is_pinned
    }
    pools |= {
        row.pool: (row.match_ids, row.digest) for row in connection.execute(query("pool_inputs"))
    }
    chosen = current_settings(connection)
    tasks = []
    for pool in [pick("pool", request.pool, pools)] if request.pool else pools:
        match_ids, digest = pools[pool]
        in_use = [*MODELS, *(model for where, model in published if where == pool)]
        for model in [request.model] if request.model else dict.fromkeys(in_use):
            now, settings = published.get((pool, model)), chosen.get(model)
            revisions = " ".join(f"{name}={m.revision}" for name, m in metrics_of(model).items())
            settings_digest = settings.digest if settings else revisions
            is_retrained = request.retrain and not settings
            is_kept = now and (
                now.is_pinned or not (settings or is_retrained or now.settings_digest != revisions)
            )
            if now and is_kept:
                settings = settings and msgspec.convert(now.settings, ModelSettings)
                settings_digest = now.settings_digest
            inputs = " ".join([digest, settings_digest, revisions])
            if not now or now.inputs_digest != inputs or (is_retrained and not is_kept):
                fit_id = now.fit_id if now and is_kept else None
                tasks.append(
                    Task(pool, model, settings, settings_digest, match_ids, inputs, fit_id)
                )
    return tasks, list(pools)


def _prepare(engine: sa.Engine, tasks: list[Task], on_progress: Callable[[int, int], None]) -> None:
    from touchline.jobs import (
        editions,
        learned,
        markov,
    )  # SciPy is slow to import, and most nights need none

    def prepare(task: Task) -> list[Future[None]]:
        about = engine, task.pool, task.model
        if task.settings:
            markov.trace_paths(engine, task.settings, task.settings_digest, task.match_ids)
            task.fit_id = task.fit_id or markov.fit_model(*about, task.settings, task.match_ids)
        else:
            task.fit_id = task.fit_id or learned.train(*about, task.settings_digest, task.match_ids)
            learned.score(engine, task.fit_id, task.model, task.match_ids)
        edition = editions.Edition(engine, task.fit_id, task.model, task.settings)
        task.edition_id = edition.id
        starts = range(0, len(task.match_ids), MATCHES_AT_ONCE)
        return [
            threads.submit(edition.rate, task.match_ids[start : start + MATCHES_AT_ONCE])
            for start in starts
        ]

    on_progress(0, len(tasks))
    _analyze(
        engine,
        "deliveries",
        "matches",
        "appearances",
        "player_records",
        "team_records",
        "aliases",
        "competition_records",
        "provider_pools",
    )
    threads = ThreadPoolExecutor(THREADS)
    try:
        for done, ratings in enumerate(threads.map(prepare, tasks), 1):
            for rating in ratings:
                rating.result()
            on_progress(done, len(tasks))
    finally:
        threads.shutdown(cancel_futures=True)


def _analyze(engine: sa.Engine, *tables: str) -> None:
    """The planner would take tables that have just been filled for empty ones."""
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql(f"analyze {', '.join(f'store.{table}' for table in tables)}")


def _publish(connection: sa.Connection, tasks: list[Task]) -> None:
    for task in tasks:
        rivals = (
            fits.delete()
            .filter_by(pool=task.pool, model=task.model)
            .where(fits.c.fit_id != task.fit_id)
        )
        connection.execute(rivals)
        connection.execute(
            fits.update().filter_by(fit_id=task.fit_id),
            {"edition_id": task.edition_id, "inputs_digest": task.inputs_digest},
        )
    for step in ("sweep", "rate_seasons", "snapshot"):
        connection.execute(query(step))
    if any(
        connection.scalar(table.select().limit(1)) for table in (outside_results, outside_figures)
    ):
        from touchline.etl.outside.matching import match_imports  # which loads pandas

        match_imports(connection)
