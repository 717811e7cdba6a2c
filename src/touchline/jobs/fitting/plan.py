"""Which fits are behind their matches, and which of them must learn again."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from touchline.core.names import pick
from touchline.models.markov.settings import MODELS, ModelSettings
from touchline.models.metrics import metrics_of
from touchline.models.stats.statistic import REVISION
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits, model_settings

MOST_MATCHES = 3000  # that a trained model learns from, which bounds the memory that it takes
# xG keeps its shipped coefficients until a pool has this many matches. It learns from that many,
# and again each time that they double. So it seldom moves, whatever the order of loading.
XG_MATCHES = 25

# Not by our ids, which depend on the order of loading.
_IN_ORDER = sa.text("""
    select match_id from store.counted_matches
    where match_id = any(cast(:match_ids as integer[]))
    order by kickoff_at, provider, provider_match_id
""")
_PUBLISHED = sa.select(
    *fits.c["fit_id", "pool", "model", "settings", "settings_digest", "inputs_digest", "is_pinned"]
).where(fits.c.edition_id.is_not(None))


@dataclass(frozen=True)
class FitRequest:
    """What to bring up to date. By default the Markov models, xg, and whatever has been trained."""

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
    is_pinned: bool = False  # whether its pool is
    training_ids: list[int] = field(default_factory=list)  # for a trained model, in order of play
    edition_id: int | None = None  # of the new match ratings, once they are made


@dataclass(frozen=True)
class _Pool:
    """A pool's rated matches, a digest of them, and one of its other matches that have a score."""

    name: str
    is_pinned: bool
    match_ids: list[int] = field(default_factory=list)
    digest: str = ""
    scores_digest: str | None = None


def current_settings(connection: sa.Connection) -> dict[str, ModelSettings]:
    """Each Markov model's settings: the user's, or else the defaults."""
    chosen = connection.execute(model_settings.select())
    return MODELS | {model: msgspec.convert(settings, ModelSettings) for model, settings in chosen}


def plan_fits(connection: sa.Connection, request: FitRequest) -> tuple[list[FitTask], list[str]]:
    """A task for each requested fit that is behind, and the names of all pools."""
    published = {(fit.pool, fit.model): fit for fit in connection.execute(_PUBLISHED)}
    pinned = {fit.pool for fit in published.values() if fit.is_pinned}
    pools = {name: _Pool(name, is_pinned=True) for name in pinned}  # which outlive their matches
    for name, *inputs in connection.execute(query("pool_inputs")):
        pools[name] = _Pool(name, name in pinned, *inputs)

    settings_of, tasks = current_settings(connection), []
    wanted_pools = [pick("pool", request.pool, pools)] if request.pool else list(pools)
    for pool in wanted_pools:
        trained = [model for its, model in published if its == pool]
        for model in [request.model] if request.model else dict.fromkeys(["xg", *MODELS, *trained]):
            fit = published.get((pool, model))
            if model in settings_of:
                task = _markov_task(pools[pool], model, settings_of[model], fit)
            else:
                task = _trained_task(connection, pools[pool], model, fit, request.retrain)
            must_train = task.settings is None and task.fit_id is None
            if must_train or fit is None or fit.inputs_digest != task.inputs_digest:
                tasks.append(task)
    return tasks, list(pools)


def _markov_task(
    pool: _Pool, model: str, settings: ModelSettings, fit: sa.Row[Any] | None
) -> FitTask:
    """A Markov model learns from every new match, unless it is pinned."""
    fit_id, settings_digest = None, settings.digest
    if fit is not None and fit.is_pinned:
        fit_id, settings_digest = fit.fit_id, fit.settings_digest
        settings = msgspec.convert(fit.settings, ModelSettings)
    inputs_digest = " ".join([pool.digest, settings_digest, _revisions(model)])
    return FitTask(
        pool.name, model, pool.match_ids, settings, settings_digest, inputs_digest, fit_id
    )


def _trained_task(
    connection: sa.Connection, pool: _Pool, model: str, fit: sa.Row[Any] | None, retrain: bool
) -> FitTask:
    """A trained model learns when it is told to, or changed. xG also does as its pool grows."""
    in_order = list(connection.scalars(_IN_ORDER, {"match_ids": pool.match_ids}))
    training_ids, settings_digest = in_order[-MOST_MATCHES:], _revisions(model)
    inputs = [pool.digest, _revisions(model)]
    if model == "xg":
        earliest = _xg_matches(in_order[:MOST_MATCHES])
        digest = connection.scalar(
            sa.select(sa.func.store.matches_digest(sa.cast(earliest, ARRAY(sa.Integer))))
        )
        settings_digest += f" {digest}"
        training_ids = training_ids if retrain else earliest
        inputs += [REVISION, str(pool.scores_digest)]  # the statistics are published with it

    fit_id = None
    if fit is not None and (
        fit.is_pinned or (fit.settings_digest == settings_digest and not retrain)
    ):
        fit_id, settings_digest = fit.fit_id, fit.settings_digest
    inputs_digest = " ".join([*inputs, settings_digest])
    return FitTask(
        pool.name,
        model,
        pool.match_ids,
        None,
        settings_digest,
        inputs_digest,
        fit_id,
        pool.is_pinned,
        training_ids,
    )


def _xg_matches(in_order: list[int]) -> list[int]:
    """The first 25 matches, or 50, or 100 and so on; or none, of fewer than 25."""
    doublings = (len(in_order) // XG_MATCHES).bit_length()
    return in_order[: XG_MATCHES * 2 ** (doublings - 1)] if doublings else []


def _revisions(model: str) -> str:
    return " ".join(f"{name}={metric.revision}" for name, metric in metrics_of(model).items())
