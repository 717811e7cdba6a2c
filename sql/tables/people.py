"""Players and teams. A record is one provider's id; linked records share one id of ours."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from touchline.sql.tables.base import Timestamp, key, metadata, optional, required, serial


def _records(name: str, our_id: str, *details: sa.Column[Any]) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        serial("record_id"),
        required("provider", sa.Text),
        required("provider_id", sa.Text),
        optional("linked_to", sa.Integer),
        sa.Column(
            our_id,
            sa.Integer,
            sa.Computed("coalesce(linked_to, record_id)", persisted=True),
            nullable=False,
            index=True,
        ),
        required("is_shown", sa.Boolean, default="true"),
        optional("name", sa.Text),
        *details,
        required("descriptions", JSONB, default="'{}'"),
        sa.UniqueConstraint("provider", "provider_id"),
    )


team_records = _records("team_records", "team_id")

player_records = _records(
    "player_records",
    "player_id",
    optional("full_name", sa.Text),
    optional("birth_date", sa.Date),
    optional("height_cm", sa.SmallInteger),
    optional("weight_kg", sa.SmallInteger),
    optional("foot", sa.Text),
    optional("role", sa.Text),
)

aliases = sa.Table(
    "aliases",
    metadata,
    key("kind", sa.Text),
    key("alias", sa.Text),
    required("same_as", sa.Text),
)

unlinked = sa.Table(
    "unlinked",
    metadata,
    key("kind", sa.Text),
    key("alias", sa.Text),
    key("candidate", sa.Text),
    optional("name", sa.Text),
    optional("candidate_name", sa.Text),
)

linkings = sa.Table(
    "linkings",
    metadata,
    key("digest", sa.Text),
    required("linked_at", Timestamp, default="now()"),
)
