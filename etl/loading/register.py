"""Store who is called what, so that the same files give the same names in any order."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, NamedTuple

import msgspec
import sqlalchemy as sa

from touchline.etl.feed import Details, Names
from touchline.sql.database import lock
from touchline.sql.tables.records import competition_records, player_records, team_records

RecordIds = dict[str, int]
# For each field, [authority, date, value] of the best source so far.
Descriptions = dict[str, list[Any]]


class _Record(NamedTuple):
    record_id: int
    descriptions: Descriptions


class Register:
    """Remembers what it has seen stored. That cannot mislead: descriptions only ever improve."""

    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.seen: dict[tuple[sa.Table, str], dict[str, _Record]] = {}

    def store(self, names: Names, saved_at: datetime) -> tuple[RecordIds, RecordIds, RecordIds]:
        """The record ids of the players, the teams and the competitions."""
        source = [names.authority, (names.issued_at or saved_at).astimezone(UTC).isoformat()]
        return (
            self._store(player_records, names.provider, names.players, source),
            self._store(team_records, names.provider, names.teams, source),
            self._store(competition_records, names.provider, names.competitions, source),
        )

    def _store(
        self, table: sa.Table, provider: str, people: Mapping[str, Details], source: list[Any]
    ) -> RecordIds:
        seen = self.seen.setdefault((table, provider), {})
        said = {
            id: {
                name: [*source, value]
                for name, value in msgspec.to_builtins(person).items()
                if value
            }
            for id, person in people.items()
        }
        if news := _news(said, seen):
            # A transaction of its own, so that matches that share a player load side by side.
            with self.engine.begin() as connection:
                lock(connection, "register", is_durable=False)
                stored = _read(connection, table, provider, list(news))
                if news := _news(news, stored):
                    stored |= _write(connection, table, provider, news, stored)
            seen |= stored
        return {id: seen[id].record_id for id in people}


def _news(
    said: Mapping[str, Descriptions], known: Mapping[str, _Record]
) -> dict[str, Descriptions]:
    """The new descriptions of those who are new, or now better described."""
    news = {}
    for id, descriptions in said.items():
        before = known[id].descriptions if id in known else {}
        better = {
            name: entry for name, entry in descriptions.items() if entry > before.get(name, [])
        }
        if better or id not in known:
            news[id] = before | better
    return news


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
    news: Mapping[str, Descriptions],
    stored: Mapping[str, _Record],
) -> dict[str, _Record]:
    rows = [
        {name: entry[-1] for name, entry in descriptions.items()}
        | {"provider_id": id, "descriptions": descriptions}
        | {"record_id": stored[id].record_id if id in stored else None}
        for id, descriptions in sorted(news.items())
    ]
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
    return {id: _Record(record_id, news[id]) for id, record_id in written}
