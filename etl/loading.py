"""One match or sheet into the database: whole or not at all, and never over a newer one."""

import hashlib
from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from touchline.etl.building import BuiltMatch, build_match
from touchline.etl.checks import Score
from touchline.etl.columns import EventColumns
from touchline.etl.documents import Document
from touchline.etl.feed import EVENT_FEED, Event, MatchEvents, MatchSheet, Names, Person, Sheet
from touchline.etl.people import store_names
from touchline.sql.copy import copy_columns
from touchline.sql.database import lock, upsert
from touchline.sql.tables import matches as tables
from touchline.sql.tables.matches import deliveries, match_sheets, matches

_UNDATED = datetime.min.replace(tzinfo=UTC)
_STORE_SHEET = upsert(match_sheets)


class Outcome(StrEnum):
    """What became of a delivered match."""

    NEW = "new"
    REPLACED = "replaced"
    REBUILT = "rebuilt"
    UNCHANGED = "unchanged"
    OLDER = "older than the stored one"
    REMOVED = "removed earlier"


def store_sheet(engine: sa.Engine, given: MatchSheet, document: Document) -> None:
    """Events that came first are marked, and `rebuild_match` then builds them with the sheet."""
    version = _version(given, document, given.sheet)
    with engine.begin() as connection:
        stored = _claim(connection, match_sheets, given)
        if stored and _is_older(version, stored):
            return
        connection.execute(
            _STORE_SHEET, _key(given) | version | {"sheet": msgspec.to_builtins(given.sheet)}
        )
        if not stored or stored.digest != version["digest"]:
            connection.execute(
                deliveries.update().filter_by(**_key(given), is_removed=False), {"is_stale": True}
            )


def store_match(
    engine: sa.Engine, given: MatchEvents, document: Document, restore: bool
) -> Outcome:
    events = EventColumns(given.events)
    version = _version(given, document, [given.header, given.events])
    with engine.begin() as connection:
        stored = _claim(connection, deliveries, given)
        if stored and stored.is_removed:
            if not restore:
                return Outcome.REMOVED
        elif stored and stored.digest == version["digest"]:
            if not _is_older(version, stored):
                connection.execute(deliveries.update().filter_by(match_id=stored.match_id), version)
            return Outcome.UNCHANGED
        elif stored and _is_older(version, stored):
            return Outcome.OLDER

        row = (
            _key(given)
            | version
            | {
                "path": document.path,
                "header": msgspec.to_builtins(given.header),
                "loaded_at": datetime.now(UTC),
                "is_stale": False,
                "is_removed": False,
            }
        )
        if stored:
            _delete(connection, tables.events, stored.match_id)
            write = deliveries.update().filter_by(match_id=stored.match_id)
        delivery = connection.execute(
            (write if stored else deliveries.insert()).returning(deliveries), row
        ).one()
        ids = {"match_id": delivery.match_id, "event_seq": np.arange(len(events))}
        copy_columns(connection, tables.events, events.stored | ids)
        _build(connection, delivery, events)
    return Outcome.REPLACED if stored and not stored.is_removed else Outcome.NEW


def rebuild_match(engine: sa.Engine, match_id: int) -> None:
    """Interpret a match again, from its stored events."""
    with engine.begin() as connection:
        key = connection.execute(deliveries.select().filter_by(match_id=match_id)).one()
        delivery = _claim(connection, deliveries, key)
        if delivery and delivery.is_stale:
            stored = tables.events.c
            rows = connection.execute(
                sa.select(*stored[Event._fields])
                .filter_by(match_id=match_id)
                .order_by(stored.event_seq)
            )
            _build(connection, delivery, EventColumns([Event(*row) for row in rows]))
            connection.execute(
                deliveries.update().filter_by(match_id=match_id).values(is_stale=False)
            )


def remove_match(connection: sa.Connection, match_id: int) -> None:
    """Its delivery stays, marked, so that tomorrow's run does not load the file again."""
    for table in (matches, tables.involvements, tables.events):
        _delete(connection, table, match_id)
    connection.execute(
        deliveries.update().filter_by(match_id=match_id).values(is_removed=True, is_stale=False)
    )


def _build(connection: sa.Connection, delivery: sa.Row[Any], events: EventColumns) -> None:
    separate = connection.execute(match_sheets.select().filter_by(**_key(delivery))).one_or_none()
    sources = [(delivery, delivery.header), (separate, separate and separate.sheet)]
    sheets = [
        (row.issued_at or _UNDATED, msgspec.convert(sheet, Sheet))
        for row, sheet in sources
        if row and sheet
    ]
    if not sheets:
        return  # the events wait for theirs
    sheet = sheets[0][1]
    built = build_match(delivery.provider, events, sheet, _official_score(sheets))

    teams = {side.team_id: Person(side.name) for side in (sheet.home, sheet.away)}
    names = Names(
        delivery.provider,
        EVENT_FEED,
        sheet.kickoff_at,
        dict.fromkeys(built.player_ids, Person()),
        teams,
    )
    player_records, team_records = store_names(connection.engine, names, delivery.saved_at)

    match_id = delivery.match_id
    _delete(connection, tables.involvements, match_id)
    duplicate_of = connection.scalar(
        matches.delete().filter_by(match_id=match_id).returning(matches.c.duplicate_of)
    )
    connection.execute(
        matches.insert(),
        {
            "match_id": match_id,
            "competition": sheet.competition,
            "season": sheet.season,
            "matchday": sheet.matchday or None,
            "kickoff_at": sheet.kickoff_at,
            "home_record_id": team_records[sheet.home.team_id],
            "away_record_id": team_records[sheet.away.team_id],
            "home_goals": built.goals[0],
            "away_goals": built.goals[1],
            "home_event_goals": built.event_goals[0],
            "away_event_goals": built.event_goals[1],
            "has_official_score": built.has_official_score,
            "minutes": built.minutes,
            "is_finished": built.is_finished,
            "duplicate_of": duplicate_of,
        },
    )
    _write_parts(connection, match_id, built, player_records, events.player_ids)


def _write_parts(
    connection: sa.Connection,
    match_id: int,
    built: BuiltMatch,
    records: dict[str, int],
    player_ids: list[str],
) -> None:
    # NOBODY is -1, and so finds the None at the end.
    actors = np.array([*map(records.get, player_ids), None], float)[built.involvements["player"]]
    ids = {"match_id": match_id, "seq": np.arange(1, len(actors) + 1), "player_record_id": actors}
    copy_columns(connection, tables.involvements, built.involvements | ids)
    ids = {"match_id": match_id, "player_record_id": [records[id] for id in built.player_ids]}
    copy_columns(connection, tables.appearances, built.appearances | ids)
    if built.findings:
        rows = [finding._asdict() | {"match_id": match_id} for finding in built.findings]
        connection.execute(insert(tables.findings).on_conflict_do_nothing(), rows)


def _official_score(sheets: list[tuple[datetime, Sheet]]) -> Score | None:
    """From the latest sheet that has a final score."""
    for _, sheet in sorted(sheets, key=lambda dated: dated[0], reverse=True):
        home, away = sheet.home.goals, sheet.away.goals
        if sheet.is_finished is not False and home is not None and away is not None:
            return home, away
    return None


def _key(match: Any) -> dict[str, Any]:
    return {"provider": match.provider, "provider_match_id": match.provider_match_id}


def _claim(connection: sa.Connection, table: sa.Table, match: Any) -> sa.Row[Any] | None:
    """Keep other loaders off this match, and return what the table has on it."""
    # The ledger's commit is synchronous, and flushes this one before the file counts as done.
    connection.exec_driver_sql("set local synchronous_commit = off")
    lock(connection, f"match {match.provider} {match.provider_match_id}")
    return connection.execute(table.select().filter_by(**_key(match))).one_or_none()


def _version(given: MatchEvents | MatchSheet, document: Document, content: Any) -> dict[str, Any]:
    """The digest is of what was read, so that encodings and line ends do not change it."""
    digest = hashlib.sha256(msgspec.msgpack.encode(content)).hexdigest()
    return {"issued_at": given.issued_at, "saved_at": document.saved_at, "digest": digest}


def _is_older(version: dict[str, Any], stored: sa.Row[Any]) -> bool:
    """By the feed's own date; failing that, the file's; failing that, the same way every time."""
    given = version["issued_at"] or _UNDATED, version["saved_at"], version["digest"]
    return given < (stored.issued_at or _UNDATED, stored.saved_at, stored.digest)


def _delete(connection: sa.Connection, table: sa.Table, match_id: int) -> None:
    connection.execute(table.delete().filter_by(match_id=match_id))
