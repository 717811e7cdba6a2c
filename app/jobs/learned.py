"""xT, xG or VAEP on one pool: train once, then score whichever matches lack their values."""

import numpy as np
import sqlalchemy as sa

from touchline.analytics.actions import read_actions
from touchline.models.actions import Actions, Valued
from touchline.models.metrics import learner
from touchline.sql.copy import Ragged, copy_columns
from touchline.sql.errors import TouchlineError
from touchline.sql.tables.fits import action_values, fits

MOST_MATCHES = 3000  # the latest, which bounds the memory that training takes

# Not by our ids, which depend on the order of loading.
_IN_ORDER = sa.text("""
    select match_id from store.counted_matches
    where match_id = any(:match_ids)
    order by kickoff_at, provider, provider_match_id
""")


def train(engine: sa.Engine, pool: str, model: str, revisions: str, match_ids: list[int]) -> int:
    with engine.begin() as connection:
        in_order = connection.scalars(_IN_ORDER, {"match_ids": match_ids}).all()[-MOST_MATCHES:]
        try:
            learned = learner(model).learn(read_actions(connection, in_order))
        except TouchlineError as error:
            raise TouchlineError(f"pool {pool}: {error}; leave it out with --pool") from None
        row = {
            "pool": pool,
            "model": model,
            "settings": {},
            "settings_digest": revisions,
            "match_ids": match_ids,
            "matches_digest": connection.scalar(sa.select(sa.func.store.matches_digest(match_ids))),
            "iterations": 0,
            "residual": 0,
            "learned": learned,
        }
        return connection.execute(fits.insert().returning(fits.c.fit_id), row).scalar_one()


def score(engine: sa.Engine, fit_id: int, model: str, match_ids: list[int]) -> None:
    with engine.begin() as connection:
        scored = connection.scalars(sa.select(action_values.c.match_id).filter_by(fit_id=fit_id))
        pending = sorted(set(match_ids) - set(scored))
        learned = connection.scalar(sa.select(fits.c.learned).filter_by(fit_id=fit_id))
        for actions in read_actions(connection, pending):
            for metric, valued in learner(model).value(learned, actions).items():
                _store(connection, fit_id, metric, actions, valued)


def _store(
    connection: sa.Connection, fit_id: int, metric: str, actions: Actions, valued: Valued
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
