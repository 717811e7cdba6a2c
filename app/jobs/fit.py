"""Refit whatever is out of date, and publish it all in one transaction."""

from collections.abc import Callable, Collection
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

import msgspec
import sqlalchemy as sa

from touchline.etl.linking.relink import relink
from touchline.models.markov import MODELS, ModelSettings
from touchline.models.metrics import METRICS
from touchline.sql.database import job_lock
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits, model_settings
from touchline.sql.tables.outside import outside_figures, outside_results

THREADS = 3  # each keeps one server process busy
MATCHES_AT_ONCE = 100  # rated in one query, whose hash tables then fit in memory


@dataclass
class Task:
    """A pool and model whose ratings are behind."""

    pool: str
    model: str
    settings: ModelSettings
    match_ids: list[int]
    inputs_digest: str
    fit_id: int | None  # a pinned fit rates the new matches, and is not refitted
    edition_id: int | None = None


def fit(
    engine: sa.Engine,
    models: Collection[str] = MODELS,
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> list[Task]:
    with job_lock(engine) as connection:
        relink(connection)
        connection.commit()
        tasks, pools = due_tasks(connection)
        tasks = [task for task in tasks if task.model in models]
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


def due_tasks(connection: sa.Connection) -> tuple[list[Task], list[str]]:
    """What is behind, and the names of all pools."""
    published = {
        (f.pool, f.model): f
        for f in connection.execute(fits.select().where(fits.c.edition_id.is_not(None)))
    }
    # A pinned fit outlives its matches.
    pools: dict[str, tuple[list[int], str]] = {
        f.pool: ([], "") for f in published.values() if f.is_pinned
    }
    pools |= {
        row.pool: (row.match_ids, row.digest) for row in connection.execute(query("pool_inputs"))
    }
    models = current_settings(connection)
    tasks = []
    for pool, (match_ids, digest) in pools.items():
        for model, settings in models.items():
            now = published.get((pool, model))
            pinned = now.fit_id if now and now.is_pinned else None
            if now and pinned:
                settings = msgspec.convert(now.settings, ModelSettings)
            revisions = [f"{name}={m.revision}" for name, m in METRICS.items() if m.model == model]
            inputs_digest = " ".join([digest, settings.digest, *revisions])
            if not now or now.inputs_digest != inputs_digest:
                tasks.append(Task(pool, model, settings, match_ids, inputs_digest, pinned))
    return tasks, list(pools)


def _prepare(engine: sa.Engine, tasks: list[Task], on_progress: Callable[[int, int], None]) -> None:
    from touchline.jobs import markov  # SciPy is slow to import, and most nights need none

    def prepare(task: Task) -> list[Future[None]]:
        markov.trace_paths(engine, task.settings, task.match_ids)
        task.fit_id = task.fit_id or markov.fit_model(
            engine, task.pool, task.model, task.settings, task.match_ids
        )
        task.edition_id = markov.open_edition(engine, task.model, task.settings)
        _analyze(
            engine,
            "fits",
            "states",
            "state_action_pairs",
            "state_paths (match_id, settings_digest)",
        )
        rate = partial(markov.rate_matches, engine, task.fit_id, task.edition_id)
        starts = range(0, len(task.match_ids), MATCHES_AT_ONCE)
        return [
            threads.submit(rate, task.match_ids[start : start + MATCHES_AT_ONCE])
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
