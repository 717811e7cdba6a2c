"""A new fit's row. Nobody sees it until `refit` publishes it."""

import msgspec
import sqlalchemy as sa

from touchline.jobs.fitting.plan import FitTask
from touchline.sql.tables.fits import fits


def add_draft(connection: sa.Connection, task: FitTask) -> int:
    """Store an unpublished fit of the task's model to its matches. Returns its fit_id."""
    learned_from = task.match_ids if task.settings else sorted(task.training_ids)
    match_ids = sa.cast(learned_from, fits.c.match_ids.type)
    draft = fits.insert().values(
        pool=task.pool,
        model=task.model,
        settings=msgspec.to_builtins(task.settings),
        settings_digest=task.settings_digest,
        match_ids=match_ids,
        matches_digest=sa.func.coalesce(sa.func.store.matches_digest(match_ids), ""),
        is_pinned=task.is_pinned,
    )
    return connection.execute(draft.returning(fits.c.fit_id)).scalar_one()
