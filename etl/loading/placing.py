"""Give a fixture to each stored match that came without one, from all that is known by now."""

import logging
from collections import Counter
from typing import Any

import msgspec
import sqlalchemy as sa

from touchline.etl.feed import Clues, MatchSheet
from touchline.etl.loading.deliveries import Key
from touchline.etl.loading.fixtures import UNNAMED, find_fixtures
from touchline.sql.tables.matches import deliveries, match_sheets
from touchline.sql.tables.records import competition_records, team_records

log = logging.getLogger(__name__)


def place_matches(engine: sa.Engine) -> None:
    """Store the fixture of each delivery that has clues. If it changes, the match is stale."""
    with engine.connect() as connection:
        has_clues = deliveries.c.clues.is_not(None) & ~deliveries.c.is_removed
        rows = connection.execute(deliveries.select().where(has_clues)).all()
        for provider in {row.provider for row in rows}:
            _place(connection, provider, [row for row in rows if row.provider == provider])


def _place(connection: sa.Connection, provider: str, rows: list[sa.Row[Any]]) -> None:
    fixtures = find_fixtures(
        {row.match_id: msgspec.convert(row.clues, Clues) for row in rows},
        _sheets(connection, provider),
        _names(connection, team_records, provider),
    )
    # A competition that a user names is the provider's own of that name, if there is just one.
    names = _names(connection, competition_records, provider)
    counts = Counter(names.values())
    competition_ids = {name: id for id, name in names.items() if counts[name] == 1}
    unnamed = 0
    for row in rows:
        if not (fixture := fixtures[row.match_id]):
            continue
        fixture.competition_id = competition_ids.get(fixture.competition_id, fixture.competition_id)
        if fixture != msgspec.convert(row.header, MatchSheet | None):
            changes = {"header": msgspec.to_builtins(fixture), "is_stale": True}
            Key(provider, row.provider_match_id).claim(connection)
            connection.execute(deliveries.update().filter_by(match_id=row.match_id), changes)
            connection.commit()
            unnamed += fixture.competition == UNNAMED
    if unnamed:
        log.warning(
            "Matches whose files name no competition: %d. They are under %r until you load them "
            "with --again, --competition and --season.",
            unnamed,
            UNNAMED,
        )


def _sheets(connection: sa.Connection, provider: str) -> dict[str, MatchSheet]:
    """By match id. The provider's own, which are dated, come first, and then the latest saved."""
    columns = match_sheets.c
    query = sa.select(columns.provider_match_id, columns.sheet).filter_by(provider=provider)
    query = query.order_by(columns.issued_at.is_(None), columns.saved_at.desc(), columns.digest)
    return {id: msgspec.convert(sheet, MatchSheet) for id, sheet in connection.execute(query)}


def _names(connection: sa.Connection, records: sa.Table, provider: str) -> dict[str, str]:
    query = sa.select(records.c.provider_id, records.c.name).filter_by(provider=provider)
    return {id: name for id, name in connection.execute(query) if name}
