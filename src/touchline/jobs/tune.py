"""Try a Markov model's settings on one pool, and keep the best if asked."""

from itertools import count

import msgspec
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.validation import tuning
from touchline.analytics.validation.subsets import SubsetFitter
from touchline.core.errors import TouchlineError
from touchline.core.names import pick
from touchline.core.progress import Progress, no_progress
from touchline.jobs import curation
from touchline.jobs.fitting import markov
from touchline.jobs.fitting.plan import current_settings
from touchline.models.markov.settings import MODELS, ModelSettings
from touchline.sql.schema import writing
from touchline.sql.tables.fits import fits, state_paths

FEWEST_MATCHES = 2 * tuning.FOLDS
MOST_MATCHES = 1500  # the latest. Every trial traces them all, and holds them in memory
ABOUT_AS_MANY_TRIALS = 12


def tune(
    engine: sa.Engine,
    model: str,
    pool: str | None,
    apply: bool,
    progress: Progress = no_progress,
) -> pd.DataFrame:
    """Each setting that was tried, with its held-out score. `apply` stores the best one.

    Without a `pool` it takes the largest. The caller refits.
    """
    model, tried = pick("model", model, MODELS), count()
    with writing(engine) as connection:
        matches = scope.Scope(pool=pool).narrow(scope.rated_matches(connection))
        pool = matches.pool.mode()[0]
        match_ids = matches.match_id[matches.pool == pool].tolist()[-MOST_MATCHES:]
        if len(match_ids) < FEWEST_MATCHES:
            raise TouchlineError(
                f"tuning needs {FEWEST_MATCHES} matches; {pool} has {len(match_ids)}"
            )

        def errors_of(settings: ModelSettings) -> pd.DataFrame:
            progress("Tuning", next(tried), ABOUT_AS_MANY_TRIALS)
            markov.trace_paths(engine, settings, settings.digest, match_ids)
            subsets = SubsetFitter(connection, settings, settings.digest, match_ids)
            is_unused = state_paths.c.settings_digest.not_in(sa.select(fits.c.settings_digest))
            connection.execute(state_paths.delete().where(is_unused))
            connection.commit()
            return tuning.held_out_errors(subsets, match_ids)

        trials = tuning.search(current_settings(connection)[model], errors_of)
        best = trials.pop("settings")[trials.is_best].item()
        if apply:
            curation.change_model(connection, model, msgspec.to_builtins(best))
    return trials.assign(pool=pool, model=model)
