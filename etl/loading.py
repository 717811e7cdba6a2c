"""One match or sheet into the database: whole or not at all, and never over a better one."""

from datetime import UTC, datetime
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from touchline.etl.building import BuiltMatch, build_match
from touchline.etl.columns import EventColumns
from touchline.etl.deliveries import UNDATED, Completeness, Key, Outcome, Version
from touchline.etl.documents import Document
from touchline.etl.feed import (
    EVENT_FEED,
    Event,
    FeedError,
    MatchEvents,
    MatchSheet,
    Names,
    Person,
    Sheet,
)
from touchline.etl.linking.spelling import gender_by_name
from touchline.etl.register import RecordIds, Register
from touchline.sql.copy import copy_columns
from touchline.sql.database import upsert
from touchline.sql.tables import matches as tables
from touchline.sql.tables.matches import deliveries, match_sheets, matches

DatedSheets = list[tuple[datetime, Sheet]]

# Built once, since SQLAlchemy takes longer to build a statement than the server does to run it.
_STORE_SHEET = upsert(match_sheets)
_ADD_DELIVERY = deliveries.insert().returning(deliveries)
_CHANGE_DELIVERY = (
    deliveries.update().where(deliveries.c.match_id == sa.bindparam("id")).returning(deliveries)
)
_ADD_MATCH = matches.insert()
_RETIRE_PATHS = sa.text("""
    insert into store.retired_paths (match_id, settings_digest, built_at, moves, actors)
    select match_id, settings_digest, built_at, moves, actors
    from store.state_paths join store.matches using (match_id)
    where match_id = :match_id
    on conflict do nothing
""")


class Loader:
    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.register = Register(engine)

    def store_sheet(self, given: MatchSheet, document: Document) -> None:
        """Events that came first are marked, for `rebuild` to build them with the sheet."""
        key = Key(given.provider, given.provider_match_id)
        with self.engine.begin() as connection:
            key.claim(connection)
            stored = key.find(connection, match_sheets)
            version = Version.of(given.sheet, given.issued_at, document, stored)
            if stored:
                had_result = bool(msgspec.convert(stored.sheet, Sheet).final_score)
                if version.loses_to(stored, gain=bool(given.sheet.final_score) - had_result):
                    return
            row = key._asdict() | version._asdict() | {"sheet": msgspec.to_builtins(given.sheet)}
            connection.execute(_STORE_SHEET, row)
            is_news = not stored or stored.digest != version.digest
            if is_news and (delivery := key.find(connection, deliveries)):
                connection.execute(_CHANGE_DELIVERY, {"id": delivery.match_id, "is_stale": True})

    def store_match(self, given: MatchEvents, document: Document, restore: bool) -> Outcome:
        """`restore` lets in a match that a user has removed."""
        events = EventColumns(given.events)
        key = Key(given.provider, given.provider_match_id)
        with self.engine.begin() as connection:
            key.claim(connection)
            stored = key.find(connection, deliveries)
            if stored and stored.is_removed and not restore:
                return Outcome.REMOVED
            current = stored if stored and not stored.is_removed else None
            version = Version.of([given.header, given.events], given.issued_at, document, current)
            if current and current.digest == version.digest:
                if not version.is_older_than(current):
                    connection.execute(
                        _CHANGE_DELIVERY, version._asdict() | {"id": current.match_id}
                    )
                return Outcome.UNCHANGED

            sheets = _sheets(connection, key, given.header, given.issued_at)
            built = _build(key, events, sheets)
            if current and (outcome := _compare(connection, version, built, current)):
                return outcome

            row = version._asdict() | {
                "path": document.path,
                "header": msgspec.to_builtins(given.header),
                "loaded_at": datetime.now(UTC),
                "is_stale": False,
                "is_removed": False,
                "is_accepted": False,
                "is_hold_reported": False,
            }
            duplicate_of = None
            if stored:
                duplicate_of = _clear(connection, stored.match_id, tables.events)
                delivery = connection.execute(_CHANGE_DELIVERY, row | {"id": stored.match_id}).one()
            else:
                delivery = connection.execute(_ADD_DELIVERY, row | key._asdict()).one()
            ids = {"match_id": delivery.match_id, "event_seq": np.arange(len(events))}
            copy_columns(connection, tables.events, events.stored | ids)
            if built:
                self._write(connection, delivery, events, built, sheets[0][1], duplicate_of)
        return Outcome.REPLACED if current else Outcome.NEW

    def rebuild(self, key: Key) -> None:
        """Interpret a match again, from its stored events."""
        with self.engine.begin() as connection:
            key.claim(connection)
            delivery = key.find(connection, deliveries)
            if not (delivery and delivery.is_stale):
                return
            columns = tables.events.c
            stored = sa.select(*columns[Event.__struct_fields__]).order_by(columns.event_seq)
            rows = connection.execute(stored.where(columns.match_id == delivery.match_id))
            events = EventColumns([Event(*row) for row in rows])
            header = msgspec.convert(delivery.header, Sheet | None)
            sheets = _sheets(connection, key, header, delivery.issued_at)
            duplicate_of = _clear(connection, delivery.match_id)
            if built := _build(key, events, sheets):
                self._write(connection, delivery, events, built, sheets[0][1], duplicate_of)
            connection.execute(_CHANGE_DELIVERY, {"id": delivery.match_id, "is_stale": False})

    def _write(
        self,
        connection: sa.Connection,
        delivery: sa.Row[Any],
        events: EventColumns,
        built: BuiltMatch,
        sheet: Sheet,
        duplicate_of: int | None,
    ) -> None:
        names = Names(
            delivery.provider,
            EVENT_FEED,
            sheet.month,
            dict.fromkeys(built.player_ids, Person()),
            {side.team_id: Person(side.name) for side in (sheet.home, sheet.away)},
            {sheet.competition_id: Person(sheet.competition, gender=gender_by_name(sheet))},
        )
        players, teams, competitions = self.register.store(names, delivery.saved_at)
        connection.execute(
            _ADD_MATCH,
            {
                "match_id": delivery.match_id,
                "competition_record_id": competitions[sheet.competition_id],
                "season": sheet.season,
                "matchday": sheet.matchday or None,
                "kickoff_at": sheet.kickoff_at,
                "home_record_id": teams[sheet.home.team_id],
                "away_record_id": teams[sheet.away.team_id],
                "home_goals": built.goals[0],
                "away_goals": built.goals[1],
                "home_event_goals": built.event_goals[0],
                "away_event_goals": built.event_goals[1],
                "has_official_score": built.has_official_score,
                "minutes": built.minutes,
                "is_finished": built.is_finished,
                "damage": built.damage,
                "duplicate_of": duplicate_of,
            },
        )
        _write_parts(connection, delivery.match_id, built, players, events.player_ids)


def remove_match(connection: sa.Connection, match_id: int) -> None:
    """Its delivery stays, marked, so that tomorrow's run does not load the file again."""
    _clear(connection, match_id, tables.events)
    connection.execute(_CHANGE_DELIVERY, {"id": match_id, "is_removed": True})


def _clear(connection: sa.Connection, match_id: int, *also: sa.Table) -> int | None:
    """Delete what was built from a match. Returns the match that it was a duplicate of."""
    connection.execute(_RETIRE_PATHS, {"match_id": match_id})
    for table in (tables.involvements, *also):
        connection.execute(table.delete().filter_by(match_id=match_id))
    deletion = matches.delete().filter_by(match_id=match_id).returning(matches.c.duplicate_of)
    return connection.execute(deletion).scalar_one_or_none()


def _sheets(
    connection: sa.Connection, key: Key, header: Sheet | None, issued_at: datetime | None
) -> DatedSheets:
    """The event file's own header, then a sheet from another file."""
    found = [(issued_at or UNDATED, header)] if header else []
    if row := key.find(connection, match_sheets):
        found.append((row.issued_at or UNDATED, msgspec.convert(row.sheet, Sheet)))
    return found


def _build(key: Key, events: EventColumns, sheets: DatedSheets) -> BuiltMatch | None:
    """None while the events wait for a sheet. The latest final score is the official one."""
    if not sheets:
        return None
    latest_first = sorted(sheets, key=lambda dated: dated[0], reverse=True)
    official = next((sheet.final_score for _, sheet in latest_first if sheet.final_score), None)
    return build_match(key.provider, events, sheets[0][1], official)


def _compare(
    connection: sa.Connection, version: Version, built: BuiltMatch | None, stored: sa.Row[Any]
) -> Outcome | None:
    """Why the stored delivery stays, or None if the new one replaces it."""
    state = sa.select(matches.c.is_finished, matches.c.damage).filter_by(match_id=stored.match_id)
    before = connection.execute(state).one_or_none()
    if not (built and before):
        return version.loses_to(stored, gain=0)
    gain = Completeness.of(built.is_finished, built.damage) - Completeness.of(*before)
    outcome = version.loses_to(stored, gain)
    if outcome == Outcome.LESS_COMPLETE and built.damage:
        # It may carry corrections, so somebody should ask the provider for a good copy.
        cause = f"is damaged, so the stored delivery stays: {built.damage}"
        raise FeedError(cause, f"match {stored.provider_match_id}")
    return outcome


def _write_parts(
    connection: sa.Connection,
    match_id: int,
    built: BuiltMatch,
    records: RecordIds,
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
