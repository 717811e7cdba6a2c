"""A user's decisions about what is rated, and how. Each takes effect at the next fit."""

import logging
from pathlib import Path
from typing import Any

import msgspec
import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.names import pick
from touchline.etl.loading.matches import remove_match
from touchline.jobs.fitting.plan import current_settings
from touchline.models.markov.settings import MODELS, ModelSettings
from touchline.sql.database import upsert
from touchline.sql.tables.fits import fits, model_settings, provider_pools
from touchline.sql.tables.matches import deliveries, matches
from touchline.sql.tables.records import aliases, competition_records

_HOLD_IN_POOL = sa.text("""
    update store.competition_records
    set pinned_pool = counted.pool
    from store.counted_matches as counted
    join store.matches using (match_id)
    where record_id = competition_record_id and counted.pool = any(:pools)
""")
_COMPETITIONS = sa.text("""
    select distinct
        counted.provider, competition, competition_record_id, counted.pool,
        record.pool is not null as has_own_pool,
        counted.pool in (select pool from store.fits where is_pinned) as is_pinned
    from store.counted_matches as counted
    join store.matches using (match_id)
    join store.competition_records as record on record_id = competition_record_id
""")

log = logging.getLogger(__name__)


def remove(connection: sa.Connection, reference: str) -> None:
    """Remove a match, with every feed's copy of it. A provider's spare copy goes alone."""
    match_id = _find_match(connection, reference)
    counted = (
        connection.scalar(sa.select(matches.c.duplicate_of).filter_by(match_id=match_id))
        or match_id
    )
    providers = sa.select(deliveries.c.provider).where(
        deliveries.c.match_id.in_([match_id, counted])
    )
    if match_id != counted and len(set(connection.scalars(providers))) == 1:
        remove_match(connection, match_id)
        return
    copies = connection.scalars(sa.select(matches.c.match_id).filter_by(duplicate_of=counted))
    for copy in {counted, *copies}:
        remove_match(connection, copy)


def accept(connection: sa.Connection, reference: str) -> None:
    """Let a damaged or unfinished match be rated, until another delivery of it comes."""
    match_id = _find_match(connection, reference)
    about = sa.text("""
        select reason, is_held from held_matches left join store.counted_matches using (match_id)
        where match_id = :match_id
    """)
    if not (held := connection.execute(about, {"match_id": match_id}).one_or_none()):
        raise TouchlineError(f"match {reference} is not held back")
    if not held.is_held:
        raise TouchlineError(f"match {reference} cannot be accepted: it is {held.reason}")
    connection.execute(deliveries.update().filter_by(match_id=match_id), {"is_accepted": True})


def _find_match(connection: sa.Connection, reference: str) -> int:
    """By our id, the provider's, or provider:id. Never a guess between two."""
    label = deliveries.c.provider + ":" + deliveries.c.provider_match_id
    spellings = [sa.cast(deliveries.c.match_id, sa.Text), deliveries.c.provider_match_id, label]
    is_meant = sa.literal(reference).in_(spellings) & ~deliveries.c.is_removed
    found: dict[str, int] = dict(
        connection.execute(sa.select(label, deliveries.c.match_id).where(is_meant)).all()
    )
    if not found:
        raise TouchlineError(f"no stored match has the id {reference}")
    if len(found) > 1:
        raise TouchlineError(
            f"{reference} fits several matches; write one of: {', '.join(sorted(found))}"
        )
    return int(found.popitem()[1])


def mark_all_for_rebuilding(connection: sa.Connection) -> None:
    """Have the next load interpret every match again from its stored events."""
    connection.execute(deliveries.update(), {"is_stale": True})


def pin(connection: sa.Connection, pool: str | None, is_pinned: bool) -> list[str]:
    """Freeze or release the fits of one `pool`, or of all. Returns the pools concerned."""
    is_published = fits.c.edition_id.is_not(None)
    pools = list(
        connection.scalars(sa.select(fits.c.pool).distinct().where(is_published).order_by("pool"))
    )
    if not pools:
        raise TouchlineError("nothing is fitted yet; run `touchline run PATH` first")
    pools = [pick("pool", pool, pools)] if pool else pools
    # Once unpinned, a fit is behind even if no match comes.
    values = {"is_pinned": is_pinned} | ({} if is_pinned else {"inputs_digest": None})
    connection.execute(
        fits.update().where(is_published, fits.c.pool.in_(pools), fits.c.is_pinned != is_pinned),
        values,
    )
    # Whatever a feed says of them later, the competitions of a pinned pool stay in it.
    is_released = competition_records.c.pinned_pool.in_(pools)
    if is_pinned:
        connection.execute(_HOLD_IN_POOL, {"pools": pools})
    else:
        connection.execute(competition_records.update().where(is_released), {"pinned_pool": None})
    return pools


def assign_pool(
    connection: sa.Connection, pool: str, provider: str | None, competition: str | None
) -> None:
    """Move a competition to `pool`. Without one, move the provider's that have no pool chosen."""
    stored = connection.execute(_COMPETITIONS).all()
    if provider:
        provider = pick("provider", provider, [row.provider for row in stored])
        stored = [row for row in stored if row.provider == provider]
    if not competition:
        _refuse_if_pinned([row for row in stored if not row.has_own_pool], pool)
        connection.execute(upsert(provider_pools), {"provider": provider, "pool": pool})
        return
    competition = pick("competition", competition, [row.competition for row in stored])
    stored = [row for row in stored if row.competition == competition]
    if len(providers := sorted({row.provider for row in stored})) > 1:
        # Providers code events differently, so pooling two takes two commands.
        raise TouchlineError(f"{competition} comes from {' and '.join(providers)}; add --provider")
    _refuse_if_pinned(stored, pool)
    is_chosen = competition_records.c.record_id.in_([row.competition_record_id for row in stored])
    connection.execute(competition_records.update().where(is_chosen), {"pool": pool})


def _refuse_if_pinned(competitions: list[sa.Row[Any]], new_pool: str) -> None:
    for row in competitions:
        if row.is_pinned and row.pool != new_pool:
            raise TouchlineError(
                f"{row.competition} is in the pinned pool {row.pool}, and a move would change its "
                f"numbers; run `touchline unpin --pool {row.pool}` first"
            )


def change_model(
    connection: sa.Connection, model: str, changes: dict[str, Any], *, reset: bool = False
) -> None:
    """Store `changes` to a Markov model's settings. `reset` first restores the defaults."""
    model = pick("model", model, MODELS)
    if reset:
        connection.execute(model_settings.delete().filter_by(model=model))
    if not changes:
        return
    wanted = msgspec.to_builtins(current_settings(connection)[model]) | changes
    try:
        settings = msgspec.convert(wanted, ModelSettings, strict=False)
    except msgspec.ValidationError as error:
        raise TouchlineError(f"cannot change {model}: {error}") from None
    if set(settings.context) == {"restart"}:  # its states would have the absorbing states' ids
        raise TouchlineError(f"cannot change {model}: restart needs another context variable")
    row = {"model": model, "settings": msgspec.to_builtins(settings)}
    connection.execute(upsert(model_settings), row)


def replace_aliases(connection: sa.Connection, path: Path) -> None:
    """Take the aliases in this file in place of the stored ones.

    An id that no stored record has is logged, and kept, since its feed may yet come.
    """
    from touchline.etl.linking.aliases import read_aliases  # which loads pandas

    rows = read_aliases(path)
    connection.execute(aliases.delete())
    if rows:
        connection.execute(aliases.insert(), rows)
    named = {(row["kind"], row["alias"]) for row in rows}
    for row in rows:
        if row["same_as"] and row["kind"] != "competition":  # a competition's is a name
            named.add((row["kind"], row["same_as"]))
    known = sa.text("select kind, provider || ':' || provider_id from provider_ids")
    for kind, alias in sorted(named - set(connection.execute(known))):
        log.warning("%s: no feed has delivered %s %s yet.", path, kind, alias)
