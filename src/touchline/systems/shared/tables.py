"""What passes, hockey and basketball share: the shape of a table of games, and trained models."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSONB

from touchline.sql.catalogue import SchemaPart
from touchline.sql.tables.base import Timestamp, key, metadata, optional, owned_by, required, serial


def games_table(name: str, *columns: sa.Column[Any]) -> sa.Table:
    """A table with a row for each game: its key, the file that it came from, and `columns`."""
    return sa.Table(
        name,
        metadata,
        serial("game_id"),
        required("provider", sa.Text),
        required("provider_match_id", sa.Text),
        optional("issued_at", Timestamp),
        required("saved_at", Timestamp),
        required("digest", sa.Text),
        required("path", sa.Text),
        required("loaded_at", Timestamp, default="now()"),
        *columns,
        sa.UniqueConstraint("provider", "provider_match_id"),
    )


def part_of(games: sa.Table, name: str, *columns: sa.Column[Any]) -> sa.Table:
    """A table whose rows belong to one of `games`, and go when it is replaced or removed."""
    return sa.Table(name, metadata, key("game_id", sa.Integer, owned_by(games.c.game_id)), *columns)


trained_models = sa.Table(
    "trained_models",
    metadata,
    key("system", sa.Text),
    key("model", sa.Text),
    required("learned", JSONB),
    optional("weights", sa.LargeBinary),
    required("scores", JSONB),
    required("training_game_ids", ARRAY(sa.Integer)),
    required("trained_at", Timestamp, default="now()"),
)

TRAINED_MODELS = SchemaPart("touchline.systems.shared")
