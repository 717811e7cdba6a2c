"""Players, teams and competitions. A record is one provider's; linked ones share an id."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from touchline.sql.tables.base import Timestamp, key, metadata, optional, required, serial


def _records(name: str, *details: sa.Column[Any]) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        serial("record_id"),
        required("provider", sa.Text),
        required("provider_id", sa.Text),
        optional("name", sa.Text),
        *details,
        required("descriptions", JSONB, default="'{}'"),
        sa.UniqueConstraint("provider", "provider_id"),
    )


def _links(our_id: str) -> list[sa.Column[Any]]:
    linked_id = sa.Computed("coalesce(linked_to, record_id)", persisted=True)
    return [
        optional("linked_to", sa.Integer),
        sa.Column(our_id, sa.Integer, linked_id, nullable=False, index=True),
        required("is_shown", sa.Boolean, default="true"),
    ]


# Known by id, since a competition's name changes with its sponsor.
competition_records = _records(
    "competition_records",
    optional("pool", sa.Text),
    optional("pinned_pool", sa.Text),
    optional("country", sa.Text),
    optional("gender", sa.Text),
    optional("distinction", sa.Text),
)

team_records = _records("team_records", *_links("team_id"))

player_records = _records(
    "player_records",
    *_links("player_id"),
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
    optional("reason", sa.Text),
)

linkings = sa.Table(
    "linkings",
    metadata,
    key("digest", sa.Text),
    required("linked_at", Timestamp, default="now()"),
)
