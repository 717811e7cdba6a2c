"""Store the names and details of players, teams and competitions.

Each field keeps the value from its best source, so the order of loading makes no difference.
"""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from touchline.etl.feed import Details, Names
from touchline.sql.database import lock
from touchline.sql.tables.records import competition_records, player_records, team_records

RecordIds = dict[str, int]  # by provider id
# For each field, [authority, date, value] of the best source so far.
Descriptions = dict[str, list[Any]]


class _Record(NamedTuple):
    record_id: int
    descriptions: Descriptions


class Register:
    """Gives each provider id a record, and stores any better details of it.

    It caches what is stored. A stale cache costs only a query, since descriptions never get worse.
    """

    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self._cache: dict[tuple[sa.Table, str], dict[str, _Record]] = {}

    def store(self, names: Names, saved_at: datetime) -> tuple[RecordIds, RecordIds, RecordIds]:
        """Store `names`, and return the record ids of its players, teams and competitions.

        `saved_at` is the file's own time, which dates the names if the feed does not.
        """
        source = [names.authority, (names.issued_at or saved_at).astimezone(UTC).isoformat()]
        return (
            self._store(player_records, names.provider, names.players, source),
            self._store(team_records, names.provider, names.teams, source),
            self._store(competition_records, names.provider, names.competitions, source),
        )

    def _store(
        self, table: sa.Table, provider: str, details: Mapping[str, Details], source: list[Any]
    ) -> RecordIds:
        cached = self._cache.setdefault((table, provider), {})
        offered = {id: _describe(given, source) for id, given in details.items()}
        if improved := _improvements(offered, cached):
            # A transaction of its own, so that matches that share a player load side by side.
            with self.engine.begin() as connection:
                lock(connection, "register", is_durable=False)
                stored = _read(connection, table, provider, list(improved))
                if improved := _improvements(improved, stored):
                    stored |= _write(connection, table, provider, improved, stored)
            cached |= stored
        return {id: cached[id].record_id for id in details}


def _describe(details: Details, source: list[Any]) -> Descriptions:
    """Each field that has a value, behind the authority and the date of its `source`."""
    return {name: [*source, value] for name, value in msgspec.to_builtins(details).items() if value}


def _improvements(
    offered: Mapping[str, Descriptions], known: Mapping[str, _Record]
) -> dict[str, Descriptions]:
    """The merged descriptions of each id that is not `known`, or that `offered` improves."""
    improved = {}
    for id, descriptions in offered.items():
        before = known[id].descriptions if id in known else {}
        better = {
            name: entry for name, entry in descriptions.items() if entry > before.get(name, [])
        }
        if better or id not in known:
            improved[id] = before | better
    return improved


def _read(
    connection: sa.Connection, table: sa.Table, provider: str, ids: list[str]
) -> dict[str, _Record]:
    rows = connection.exec_driver_sql(
        f"select provider_id, record_id, descriptions from {table.fullname} "
        "where provider = %s and provider_id = any(%s)",
        (provider, ids),
    )
    return {id: _Record(record_id, descriptions) for id, record_id, descriptions in rows}


def _write(
    connection: sa.Connection,
    table: sa.Table,
    provider: str,
    improved: Mapping[str, Descriptions],
    stored: Mapping[str, _Record],
) -> dict[str, _Record]:
    """Insert or update the `improved` records. Each column gets its description's value."""
    rows = []
    for id, descriptions in sorted(improved.items()):
        values = {name: entry[-1] for name, entry in descriptions.items()}
        record_id = stored[id].record_id if id in stored else None
        row = {"record_id": record_id, "provider_id": id, "descriptions": descriptions}
        rows.append(values | row)
    fields = [name for name in (*Details.__struct_fields__, "descriptions") if name in table.c]
    # Not an upsert, which would use up an id for every row that it updates.
    written = connection.exec_driver_sql(
        f"""
        with given as (select * from json_populate_recordset(null::{table.fullname}, %s)),
        updated as (
            update {table.fullname} as known
            set {", ".join(f"{field} = given.{field}" for field in fields)}
            from given where known.record_id = given.record_id
            returning known.provider_id, known.record_id
        ),
        inserted as (
            insert into {table.fullname} (provider, provider_id, {", ".join(fields)})
            select %s, provider_id, {", ".join(fields)} from given where record_id is null
            returning provider_id, record_id
        )
        table updated union all table inserted
        """,
        (msgspec.json.encode(rows).decode(), provider),
    )
    return {id: _Record(record_id, improved[id]) for id, record_id in written}
