"""Refit whatever is out of date, and publish it all in one transaction."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import sqlalchemy as sa

from touchline.etl.linking.relink import relink
from touchline.jobs.due import Request, Task, due_tasks
from touchline.models.metrics import learner
from touchline.sql.database import job_lock
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits
from touchline.sql.tables.outside import outside_figures, outside_results

THREADS = 3  # each keeps a core busy, here or in the server
MATCHES_AT_ONCE = 100  # so that memory does not grow with the pool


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


def _prepare(engine: sa.Engine, tasks: list[Task], on_progress: Callable[[int, int], None]) -> None:
    # SciPy is slow to import, and most nights need none.
    from touchline.jobs import editions, learned, markov

    for task in tasks:
        if not task.settings:
            learner(task.model)  # two threads that import scikit-learn at once can break it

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
