"""Refit whatever is behind, and publish it all in one transaction."""

from concurrent.futures import Future, ThreadPoolExecutor

import sqlalchemy as sa

from touchline.core.progress import Progress, no_progress
from touchline.etl.linking.relink import relink
from touchline.jobs.fitting.plan import FitRequest, FitTask, plan_fits
from touchline.models.metrics import trainer_of
from touchline.sql.database import job_lock
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits
from touchline.sql.tables.outside import outside_figures, outside_results

THREADS = 3  # each keeps a core busy, here or in the server
MATCHES_AT_ONCE = 100  # so that memory does not grow with the pool

# The planner would take tables that have just been filled for empty ones.
_ANALYZE = """
    analyze store.deliveries, store.matches, store.appearances, store.player_records,
        store.team_records, store.aliases, store.competition_records, store.provider_pools,
        store.given_positions
"""


def refit(
    engine: sa.Engine, request: FitRequest, progress: Progress = no_progress
) -> list[FitTask]:
    """Bring the requested fits and their ratings up to date. Returns those that were behind."""
    with job_lock(engine) as connection:
        relink(connection)
        connection.commit()
        tasks, pools = plan_fits(connection, request)
        is_abandoned = fits.c.pool.not_in(pools) & fits.c.edition_id.is_not(None)
        if not (tasks or connection.scalar(sa.select(sa.exists().where(is_abandoned)))):
            return []
        if _match_imports(connection):
            tasks, _ = plan_fits(connection, request)  # a new player may have an imported position
        connection.commit()
        if tasks:
            _make_drafts(engine, connection, tasks, progress)
        connection.execute(fits.delete().where(is_abandoned))
        _publish(connection, tasks)
    return tasks


def _match_imports(connection: sa.Connection) -> bool:
    """Match whatever is imported to the new matches and players. Returns whether anything is."""
    imported = (outside_results, outside_figures)
    if not any(connection.scalar(table.select().limit(1)) for table in imported):
        return False
    from touchline.etl.imports.matching import match_imports  # which loads pandas

    match_imports(connection)
    return True


def _make_drafts(
    engine: sa.Engine, publishing: sa.Connection, tasks: list[FitTask], progress: Progress
) -> None:
    """Fit and rate side by side, and note each task's fit_id and edition_id.

    Meanwhile the statistics are counted in the transaction that is `publishing`, which stays open.
    """
    # These load SciPy, which is slow to import, and a night without a new match needs none.
    from touchline.jobs.fitting import markov, stats, trained
    from touchline.jobs.fitting.match_ratings import MatchRater

    for task in tasks:
        if task.settings is None:
            trainer_of(task.model)  # two threads that import scikit-learn at once can break it

    def fit_and_start_rating(task: FitTask) -> list[Future[None]]:
        if task.settings:
            markov.trace_paths(engine, task.settings, task.settings_digest, task.match_ids)
            task.fit_id = task.fit_id or markov.fit(engine, task, task.settings)
        else:
            task.fit_id = task.fit_id or trained.train(engine, task)
            trained.value_actions(engine, task, task.fit_id)
        rater = MatchRater(engine, task.fit_id, task.model, task.settings)
        task.edition_id = rater.edition_id
        starts = range(0, len(task.match_ids), MATCHES_AT_ONCE)
        batches = [task.match_ids[start : start + MATCHES_AT_ONCE] for start in starts]
        return [threads.submit(rater.rate, batch) for batch in batches]

    progress("Fitting", 0, len(tasks))
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql(_ANALYZE)
    threads = ThreadPoolExecutor(THREADS)
    try:
        started = zip(tasks, threads.map(fit_and_start_rating, tasks), strict=True)
        for done, (task, ratings) in enumerate(started, 1):
            if task.model == "xg":
                stats.count_matches(publishing, task)
            for rating in ratings:
                rating.result()
            progress("Fitting", done, len(tasks))
    finally:
        threads.shutdown(cancel_futures=True)


def _publish(connection: sa.Connection, tasks: list[FitTask]) -> None:
    """Point readers at the drafts, drop what they replace, and sum the seasons."""
    from touchline.jobs.fitting.stats import sum_seasons  # which loads SciPy

    for task in tasks:
        of_this_model = fits.delete().filter_by(pool=task.pool, model=task.model)
        connection.execute(of_this_model.where(fits.c.fit_id != task.fit_id))
        connection.execute(
            fits.update().filter_by(fit_id=task.fit_id),
            {"edition_id": task.edition_id, "inputs_digest": task.inputs_digest},
        )
    for step in ("sweep", "rate_seasons", "snapshot"):
        connection.execute(query(step))
    sum_seasons(connection)
