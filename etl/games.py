"""A tracked match, or a game of another sport, into its own tables: whole or not at all."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from touchline.etl.deliveries import Key, Outcome, Version
from touchline.etl.documents import Document
from touchline.sql.copy import copy_columns, encode_columns


@dataclass
class Game:
    table: sa.Table
    key: Key
    header: dict[str, Any]
    # The columns of each table that holds a part of it, but for game_id.
    parts: Mapping[sa.Table, Mapping[str, Any]]


def store_game(engine: sa.Engine, game: Game, document: Document) -> Outcome:
    """A re-issue keeps its game_id, and takes whatever was made of the old one away."""
    content = [
        game.header,
        *(encode_columns(t, {**c, "game_id": 0}) for t, c in game.parts.items()),
    ]
    with engine.begin() as connection:
        game.key.claim(connection)
        stored = game.key.find(connection, game.table)
        version = Version.of(content, None, document, stored)
        row = game.key._asdict() | version._asdict() | game.header | {"path": document.path}
        if stored:
            if stored.digest == version.digest:
                if not version.is_older_than(stored):
                    this = game.table.update().filter_by(game_id=stored.game_id)
                    connection.execute(this, {"saved_at": version.saved_at})
                return Outcome.UNCHANGED
            # Only some sports' files say whether they reach the end.
            gain = row["is_finished"] - stored.is_finished if "is_finished" in row else 0
            if outcome := version.loses_to(stored, gain):
                return outcome
            connection.execute(game.table.delete().filter_by(game_id=stored.game_id))
            row["game_id"] = stored.game_id
        game_id = connection.scalar(game.table.insert().returning(game.table.c.game_id), row)
        for table, columns in game.parts.items():
            copy_columns(connection, table, {**columns, "game_id": game_id})
    return Outcome.REPLACED if stored else Outcome.NEW
