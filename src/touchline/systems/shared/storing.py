"""Storing a tracked match, or a game of another sport, in its own tables: whole or not at all."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from touchline.etl.documents import Document
from touchline.etl.loading.deliveries import Completeness, Key, Outcome, Version, decide
from touchline.etl.tabular.table import InputTable
from touchline.sql.copy import copy_columns, encode_columns


def key_in_table(rows: InputTable, id_field: str) -> Key:
    """The key of the game in these rows of a generic table, whose provider column is optional."""
    first = rows.take([0])
    return Key(first.texts("provider")[0].lower() or "table", first.texts(id_field)[0])


@dataclass
class Game:
    """A game as a reader hands it over: its row of `table`, and the rows that belong to it."""

    table: sa.Table
    key: Key
    header: dict[str, Any]
    # The columns of each table that holds a part of it, but for game_id.
    parts: Mapping[sa.Table, Mapping[str, Any]]

    def store(self, engine: sa.Engine, document: Document) -> Outcome:
        """Store the game, unless a better delivery of it is stored already. Returns which it was.

        A re-issue keeps the game_id, and deletes every value computed from the old delivery.
        """
        parts = [
            encode_columns(table, {**rows, "game_id": 0}) for table, rows in self.parts.items()
        ]
        with engine.begin() as connection:
            self.key.claim(connection)
            stored = self.key.find(connection, self.table)
            version = Version.of([self.header, *parts], None, document, stored)
            # Only some sports' files say whether they reach the end.
            old = Completeness.of(getattr(stored, "is_finished", True))
            new = Completeness.of(self.header.get("is_finished", True))
            outcome = decide(connection, self.table, version, stored, old, lambda: new)
            if not outcome.is_kept:
                return outcome

            row = self.key._asdict() | version._asdict() | self.header | {"path": document.path}
            if stored:
                connection.execute(self.table.delete().filter_by(game_id=stored.game_id))
                row["game_id"] = stored.game_id
            game_id = connection.scalar(self.table.insert().returning(self.table.c.game_id), row)
            for table, columns in self.parts.items():
                copy_columns(connection, table, {**columns, "game_id": game_id})
        return outcome
