"""Store players and teams, so that the same files give the same names in any order."""

from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec
import sqlalchemy as sa

from touchline.etl.feed import Names, Person
from touchline.sql.database import lock
from touchline.sql.tables.people import player_records, team_records

RecordIds = dict[str, int]


def store_names(engine: sa.Engine, names: Names, saved_at: datetime) -> tuple[RecordIds, RecordIds]:
    """The record ids of the players and of the teams.

    In a transaction of its own, so that matches that share a player can load side by side.
    """
    source = [names.authority, (names.issued_at or saved_at).astimezone(UTC).isoformat()]
    with engine.begin() as connection:
        players = _store(connection, player_records, names.provider, names.players, source)
        return players, _store(connection, team_records, names.provider, names.teams, source)


def _store(
    connection: sa.Connection,
    table: sa.Table,
    provider: str,
    people: Mapping[str, Person],
    source: list[Any],
    is_locked: bool = False,
) -> RecordIds:
    if not people:
        return {}
    stored = connection.exec_driver_sql(
        f"select provider_id, record_id, descriptions from {table.fullname} "
        "where provider = %s and provider_id = any(%s)",
        (provider, list(people)),
    ).all()
    before = {row.provider_id: row.descriptions for row in stored}
    after = {id: _merge(before.get(id, {}), person, source) for id, person in people.items()}
    changed = {
        id: descriptions for id, descriptions in after.items() if descriptions != before.get(id)
    }
    record_ids = {row.provider_id: row.record_id for row in stored}
    if not changed:
        return record_ids
    if not is_locked:
        lock(connection, "people")
        return _store(connection, table, provider, people, source, is_locked=True)

    fields = [name for name in Person.__struct_fields__ if name in table.c] + ["descriptions"]
    rows = [
        {name: said[-1] for name, said in descriptions.items()}
        | {"provider_id": id, "record_id": record_ids.get(id), "descriptions": descriptions}
        for id, descriptions in sorted(changed.items())
    ]
    columns = ", ".join(fields)
    given = f"json_populate_recordset(null::{table.fullname}, %(rows)s) as given"
    created = connection.exec_driver_sql(
        f"update {table.fullname} as known set ({columns}) = ({', '.join(f'given.{f}' for f in fields)}) "
        f"from {given} where known.record_id = given.record_id; "
        f"insert into {table.fullname} (provider, provider_id, {columns}) "
        f"select %(provider)s, provider_id, {columns} from {given} where record_id is null "
        "returning provider_id, record_id",
        {"rows": msgspec.json.encode(rows).decode(), "provider": provider},
    )
    return record_ids | dict(created.tuples().all())


def _merge(descriptions: dict[str, Any], person: Person, source: list[Any]) -> dict[str, Any]:
    """For each field, [authority, date, value] of the best source so far."""
    said = {
        name: max([*source, value], descriptions.get(name, []))
        for name, value in msgspec.to_builtins(person).items()
        if value
    }
    return descriptions | said
