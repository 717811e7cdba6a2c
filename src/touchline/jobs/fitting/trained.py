"""xT, xG or VAEP on one pool: train once, then value the actions of each new match."""

import numpy as np
import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.jobs.fitting.drafts import add_draft
from touchline.jobs.fitting.plan import FitTask
from touchline.models.actions import Actions, ActionValues
from touchline.models.metrics import trainer_of
from touchline.sql.actions import read_actions
from touchline.sql.copy import Ragged, copy_columns
from touchline.sql.tables.fits import action_values, trained_fits


def train(engine: sa.Engine, task: FitTask) -> int:
    """Train the task's model on its `training_ids`, and store it. Returns the fit_id."""
    with engine.begin() as connection:
        batches = read_actions(connection, task.training_ids, task.model)
        try:
            learned = trainer_of(task.model).train(batches)
        except TouchlineError as error:
            raise TouchlineError(f"pool {task.pool}: {error}; leave it out with --pool") from None
        fit_id = add_draft(connection, task)
        connection.execute(trained_fits.insert(), {"fit_id": fit_id, "learned": learned})
    return fit_id


def value_actions(engine: sa.Engine, task: FitTask, fit_id: int) -> None:
    """Store what the fit makes of each action, in those of the task's matches that lack that."""
    with engine.begin() as connection:
        done = connection.scalars(sa.select(action_values.c.match_id).filter_by(fit_id=fit_id))
        pending = sorted(set(task.match_ids) - set(done))
        learned = connection.scalar(sa.select(trained_fits.c.learned).filter_by(fit_id=fit_id))
        for actions in read_actions(connection, pending, task.model):
            for metric, valued in trainer_of(task.model).rate(learned, actions).items():
                _store(connection, fit_id, metric, actions, valued)


def _store(
    connection: sa.Connection, fit_id: int, metric: str, actions: Actions, valued: ActionValues
) -> None:
    is_valued = ~np.isnan(valued.after - valued.before)
    match_ids, match = np.unique(actions.match_id, return_inverse=True)
    counts = np.bincount(match[is_valued], minlength=len(match_ids))
    arrays = {
        "seqs": actions.seq,
        "player_record_ids": actions.player_record_id,
        "type_ids": actions.type_id,
        "values_before": valued.before,
        "values_after": valued.after,
    }
    rows = {name: Ragged(column[is_valued], counts) for name, column in arrays.items()}
    keys = {"fit_id": fit_id, "match_id": match_ids, "metric": [metric] * len(match_ids)}
    copy_columns(connection, action_values, keys | rows)
