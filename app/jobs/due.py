"""Which fits are behind, and which of them must learn again."""

from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sa

from touchline.analytics.lookup import pick
from touchline.models.markov import MODELS, ModelSettings
from touchline.models.metrics import metrics_of
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits, model_settings

_PUBLISHED = sa.select(*(c for c in fits.c if c.name not in ("learned", "match_ids"))).where(
    fits.c.edition_id.is_not(None)
)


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
    settings_digest: str  # for a trained model, its metrics' revisions
    match_ids: list[int]
    inputs_digest: str = ""
    fit_id: int | None = None  # a pinned or trained fit rates the new matches, and is not refitted
    edition_id: int | None = None


def current_settings(connection: sa.Connection) -> dict[str, ModelSettings]:
    chosen = connection.execute(model_settings.select())
    return MODELS | {model: msgspec.convert(settings, ModelSettings) for model, settings in chosen}


def due_tasks(connection: sa.Connection, request: Request) -> tuple[list[Task], list[str]]:
    """What is behind, and the names of all pools."""
    published = {(f.pool, f.model): f for f in connection.execute(_PUBLISHED)}
    # A pinned fit outlives its matches.
    pools: dict[str, tuple[list[int], str]] = {
        f.pool: ([], "") for f in published.values() if f.is_pinned
    }
    pools |= {
        row.pool: (row.match_ids, row.digest) for row in connection.execute(query("pool_inputs"))
    }
    chosen, tasks = current_settings(connection), []
    for pool in [pick("pool", request.pool, pools)] if request.pool else pools:
        match_ids, digest = pools[pool]
        in_use = [*MODELS, *(model for where, model in published if where == pool)]
        for model in [request.model] if request.model else dict.fromkeys(in_use):
            now, settings = published.get((pool, model)), chosen.get(model)
            revisions = " ".join(f"{name}={m.revision}" for name, m in metrics_of(model).items())
            task = Task(
                pool, model, settings, settings.digest if settings else revisions, match_ids
            )
            if now and _stands(now, task, request):
                task.fit_id, task.settings_digest = now.fit_id, now.settings_digest
                task.settings = settings and msgspec.convert(now.settings, ModelSettings)
            task.inputs_digest = " ".join([digest, task.settings_digest, revisions])
            must_train = not (task.settings or task.fit_id)
            if must_train or not now or now.inputs_digest != task.inputs_digest:
                tasks.append(task)
    return tasks, list(pools)


def _stands(now: sa.Row[Any], task: Task, request: Request) -> bool:
    """A Markov model learns from every new match, and a trained one only when it is told to."""
    is_trained = task.settings is None and now.settings_digest == task.settings_digest
    return now.is_pinned or (is_trained and not request.retrain)
