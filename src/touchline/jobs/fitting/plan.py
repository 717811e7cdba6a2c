"""Which fits are behind their matches, and which of them must learn again."""

from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sa

from touchline.core.names import pick
from touchline.models.markov.settings import MODELS, ModelSettings
from touchline.models.metrics import metrics_of
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits, model_settings

_PUBLISHED = sa.select(
    *fits.c["fit_id", "pool", "model", "settings", "settings_digest", "inputs_digest", "is_pinned"]
).where(fits.c.edition_id.is_not(None))


@dataclass(frozen=True)
class FitRequest:
    """What to bring up to date. By default the Markov models, and whatever has been trained."""

    model: str | None = None
    pool: str | None = None
    retrain: bool = False


@dataclass
class FitTask:
    """A pool and model whose ratings are behind."""

    pool: str
    model: str
    match_ids: list[int]
    settings: ModelSettings | None  # None for a trained model
    settings_digest: str  # for a trained model, its metrics' revisions
    inputs_digest: str  # of everything that the ratings are made from
    fit_id: int | None  # a fit to keep, which only rates the new matches; None to fit afresh
    edition_id: int | None = None  # of the new match ratings, once they are made


def current_settings(connection: sa.Connection) -> dict[str, ModelSettings]:
    """Each Markov model's settings: the user's, or else the defaults."""
    chosen = connection.execute(model_settings.select())
    return MODELS | {model: msgspec.convert(settings, ModelSettings) for model, settings in chosen}


def plan_fits(connection: sa.Connection, request: FitRequest) -> tuple[list[FitTask], list[str]]:
    """A task for each requested fit that is behind, and the names of all pools."""
    published = {(fit.pool, fit.model): fit for fit in connection.execute(_PUBLISHED)}
    # By pool, its matches and their digest. A pinned fit outlives its matches.
    pools: dict[str, tuple[list[int], str]] = {}
    pools |= {fit.pool: ([], "") for fit in published.values() if fit.is_pinned}
    for row in connection.execute(query("pool_inputs")):
        pools[row.pool] = row.match_ids, row.digest

    settings_of, tasks = current_settings(connection), []
    wanted_pools = [pick("pool", request.pool, pools)] if request.pool else list(pools)
    for pool in wanted_pools:
        in_use = dict.fromkeys([*MODELS, *(model for its, model in published if its == pool)])
        for model in [request.model] if request.model else in_use:
            fit = published.get((pool, model))
            task = _task(pool, model, *pools[pool], settings_of.get(model), fit, request.retrain)
            must_train = task.settings is None and task.fit_id is None
            if must_train or fit is None or fit.inputs_digest != task.inputs_digest:
                tasks.append(task)
    return tasks, list(pools)


def _task(
    pool: str,
    model: str,
    match_ids: list[int],
    matches_digest: str,
    settings: ModelSettings | None,
    fit: sa.Row[Any] | None,
    retrain: bool,
) -> FitTask:
    """A Markov model learns from every new match, and a trained one only when it is told to."""
    revisions = " ".join(f"{name}={metric.revision}" for name, metric in metrics_of(model).items())
    settings_digest = settings.digest if settings else revisions
    kept_fit_id = None
    if fit is not None:
        is_trained = settings is None and fit.settings_digest == revisions
        if fit.is_pinned or (is_trained and not retrain):
            kept_fit_id, settings_digest = fit.fit_id, fit.settings_digest
            settings = msgspec.convert(fit.settings, ModelSettings | None)
    inputs_digest = " ".join([matches_digest, settings_digest, revisions])
    return FitTask(pool, model, match_ids, settings, settings_digest, inputs_digest, kept_fit_id)
