"""Store one match or match sheet: whole or not at all, and never over a better one."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa

from touchline.etl.documents import Document
from touchline.etl.feed import (
    EVENT_FEED,
    UNDATED,
    Content,
    Details,
    Event,
    FeedError,
    MatchEvents,
    MatchSheet,
    Names,
    SeparateSheet,
)
from touchline.etl.linking.spelling import gender_by_name
from touchline.etl.loading.deliveries import Completeness, Key, Outcome, Version, decide
from touchline.etl.loading.parts import replace_result, result_columns, write_parts
from touchline.etl.loading.register import Register
from touchline.etl.match.building import BuiltMatch, build_match
from touchline.etl.match.columns import EventColumns
from touchline.etl.providers import PROVIDERS
from touchline.sql.copy import copy_columns
from touchline.sql.database import upsert
from touchline.sql.tables import matches as tables
from touchline.sql.tables.matches import deliveries, match_sheets, matches

DatedSheets = list[tuple[datetime, MatchSheet]]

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
    """Stores deliveries, each in a transaction of its own. Every worker process has one."""

    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine
        self.register = Register(engine)

    def store(self, content: Content, document: Document, restore: bool) -> Outcome | None:
        """Store one thing that a reader gave. If that is a match, return what became of it."""
        if isinstance(content, MatchEvents):
            return self.store_match(content, document, restore)
        if isinstance(content, SeparateSheet):
            self.store_sheet(content, document)
        else:
            self.register.store(content, document.saved_at)
        return None

    def store_sheet(self, given: SeparateSheet, document: Document) -> None:
        """Store a match sheet, unless a better one is stored.

        If its events came first, their match is marked as stale, for `rebuild` to build with it.
        """
        key = Key(given.provider, given.provider_match_id)
        with self.engine.begin() as connection:
            key.claim(connection)
            stored = key.find(connection, match_sheets)
            version = Version.of(given.sheet, given.issued_at, document, stored)
            before = stored and msgspec.convert(stored.sheet, MatchSheet)
            old = _sheet_completeness(before)
            new = _sheet_completeness(given.sheet)
            if not decide(connection, match_sheets, version, stored, old, lambda: new).is_kept:
                return
            row = key._asdict() | version._asdict() | {"sheet": msgspec.to_builtins(given.sheet)}
            connection.execute(_STORE_SHEET, row)
            if delivery := key.find(connection, deliveries):
                connection.execute(_CHANGE_DELIVERY, {"id": delivery.match_id, "is_stale": True})

    def store_match(self, given: MatchEvents, document: Document, restore: bool) -> Outcome:
        """Store a match's events and what is built from them, unless a better copy is stored.

        Events that have no sheet yet are stored, and are built when it comes. `restore` lets in a
        match that a user has removed.
        """
        events = EventColumns(given.events)
        key = Key(given.provider, given.provider_match_id)
        with self.engine.begin() as connection:
            key.claim(connection)
            stored = key.find(connection, deliveries)
            if stored and stored.is_removed and not restore:
                return Outcome.REMOVED
            current = stored if stored and not stored.is_removed else None
            version = Version.of([given.header, given.events], given.issued_at, document, current)
            header, clues = given.header, msgspec.to_builtins(given.clues)
            if clues and stored and stored.clues:
                # What an earlier copy showed still holds, such as the teams in its name.
                header, clues = (
                    msgspec.convert(stored.header, MatchSheet | None),
                    stored.clues | clues,
                )
            # An unchanged delivery needs neither, so each waits until it is called.
            sheets = cache(lambda: _sheets(connection, key, header, given.issued_at))
            build = cache(lambda: _build(key, events, sheets()))
            outcome = _decide(connection, version, current, build)
            if stored and clues and outcome == Outcome.UNCHANGED:
                connection.execute(_CHANGE_DELIVERY, {"id": stored.match_id, "clues": clues})
            if not outcome.is_kept:
                return outcome

            built = build()
            row = version._asdict() | {
                "path": document.path,
                "header": msgspec.to_builtins(header),
                "clues": clues,
                "loaded_at": datetime.now(UTC),
                "is_stale": False,
                "has_old_rules": False,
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
                self._write(connection, delivery, built, sheets()[0][1], duplicate_of)
        return outcome

    def rebuild(self, key: Key, is_pinned: bool) -> None:
        """Interpret a match again from its stored events, if it is marked as out of date.

        If its pool `is_pinned` and an earlier release's rules built it, it is only checked again.
        It keeps its involvements, and so its ratings.
        """
        with self.engine.begin() as connection:
            key.claim(connection)
            delivery = key.find(connection, deliveries)
            if not (delivery and (delivery.is_stale or delivery.has_old_rules)):
                return
            columns = tables.events.c
            stored = sa.select(*columns[Event.__struct_fields__]).order_by(columns.event_seq)
            rows = connection.execute(stored.where(columns.match_id == delivery.match_id))
            events = EventColumns([Event(*row) for row in rows])
            header = msgspec.convert(delivery.header, MatchSheet | None)
            sheets = _sheets(connection, key, header, delivery.issued_at)
            built = _build(key, events, sheets)
            if built and is_pinned and delivery.has_old_rules:
                replace_result(connection, delivery.match_id, built)
                changes = {"is_stale": False}
            else:
                duplicate_of = _clear(connection, delivery.match_id)
                if built:
                    self._write(connection, delivery, built, sheets[0][1], duplicate_of)
                changes = {"is_stale": False, "has_old_rules": False}
            connection.execute(_CHANGE_DELIVERY, changes | {"id": delivery.match_id})

    def _write(
        self,
        connection: sa.Connection,
        delivery: sa.Row[Any],
        built: BuiltMatch,
        sheet: MatchSheet,
        duplicate_of: int | None,
    ) -> None:
        """Store a built match, with records for its players, teams and competition."""
        competition = Details(sheet.competition, gender=gender_by_name(sheet))
        names = Names(
            delivery.provider,
            EVENT_FEED,
            sheet.month,
            players=dict.fromkeys(built.player_ids, Details()),
            teams={side.team_id: Details(side.name) for side in (sheet.home, sheet.away)},
            competitions={sheet.competition_id: competition},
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
                "duplicate_of": duplicate_of,
                "recorded": int(built.recorded),
                **result_columns(built),
            },
        )
        write_parts(connection, delivery.match_id, built, players)


def remove_match(connection: sa.Connection, match_id: int) -> None:
    """Delete a match and its events. Its delivery stays, marked, so no run loads it again."""
    _clear(connection, match_id, tables.events)
    connection.execute(_CHANGE_DELIVERY, {"id": match_id, "is_removed": True})


def _clear(connection: sa.Connection, match_id: int, *also: sa.Table) -> int | None:
    """Delete what was built from a match, and its rows in the tables `also`.

    Returns the id of the match that it was a duplicate of, if any.
    """
    connection.execute(_RETIRE_PATHS, {"match_id": match_id})
    for table in (tables.involvements, tables.possessions, *also):
        connection.execute(table.delete().filter_by(match_id=match_id))
    deletion = matches.delete().filter_by(match_id=match_id).returning(matches.c.duplicate_of)
    return connection.execute(deletion).scalar_one_or_none()


def _sheets(
    connection: sa.Connection, key: Key, header: MatchSheet | None, issued_at: datetime | None
) -> DatedSheets:
    """The match's sheets, with their dates: the event file's header first, then a separate one."""
    found = [(issued_at or UNDATED, header)] if header else []
    if row := key.find(connection, match_sheets):
        found.append((row.issued_at or UNDATED, msgspec.convert(row.sheet, MatchSheet)))
    return found


def _build(key: Key, events: EventColumns, sheets: DatedSheets) -> BuiltMatch | None:
    """Build the match with the first sheet, or return None if there is no sheet yet.

    The official score is the latest final score on any of the sheets.
    """
    if not sheets:
        return None
    latest_first = sorted(sheets, key=lambda dated: dated[0], reverse=True)
    official = next((sheet.final_score for _, sheet in latest_first if sheet.final_score), None)
    return build_match(PROVIDERS[key.provider].interpret, events, sheets[0][1], official)


def _sheet_completeness(sheet: MatchSheet | None) -> Completeness:
    return Completeness.of(is_finished=bool(sheet and sheet.final_score))


def _decide(
    connection: sa.Connection,
    version: Version,
    stored: sa.Row[Any] | None,
    build: Callable[[], BuiltMatch | None],
) -> Outcome:
    """`decide`, for a match's events. A damaged delivery that loses raises FeedError.

    While either delivery waits for a sheet, the two count as equally complete.
    """
    if stored is None:
        return Outcome.NEW
    state = sa.select(matches.c.is_finished, matches.c.damage).filter_by(match_id=stored.match_id)
    before = connection.execute(state).one_or_none()
    old = Completeness.of(*before) if before else Completeness.WHOLE

    def new() -> Completeness:
        built = build() if before else None
        return Completeness.of(built.is_finished, built.damage) if built else old

    outcome = decide(connection, deliveries, version, stored, old, new)
    if outcome == Outcome.LESS_COMPLETE and (built := build()) and built.damage:
        # It may carry corrections, so somebody should ask the provider for a good copy.
        cause = f"is damaged, so the stored delivery stays: {built.damage}"
        raise FeedError(cause, f"match {stored.provider_match_id}")
    return outcome
