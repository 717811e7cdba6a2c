"""Possessions, shots, goalkeepers' actions and receivers are stored, and every match is rebuilt."""

from typing import Any

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0011"
down_revision = "0010"
views_digest = "d57e84bbd706c00a"

_NEW_COLUMNS: dict[str, dict[str, sa.types.TypeEngine[Any]]] = {
    "deliveries": {"clues": postgresql.JSONB()},
    "involvements": {"possession_id": sa.SmallInteger(), "receiver_record_id": sa.Integer()},
    "appearances": {
        "minutes_in_possession": sa.REAL(),
        "minutes_out_of_possession": sa.REAL(),
        "provider_rating": sa.Double(),
    },
    "cards": {"seq": sa.Integer()},
    "unlinked": {"reason": sa.Text()},
}


def upgrade() -> None:
    op.alter_column("involvements", "possession_id", new_column_name="holder_id", schema="store")
    for table, columns in _NEW_COLUMNS.items():
        for name, type in columns.items():
            op.add_column(table, sa.Column(name, type), schema="store")
    op.execute("""
        alter table store.deliveries add has_old_rules boolean not null default false;
        create table store.possessions (
            match_id integer,
            possession_id smallint,
            period smallint not null,
            clock_seconds real not null,
            seconds real not null,
            is_home boolean not null,
            primary key (match_id, possession_id)
        );
        create table store.shots (
            match_id integer references store.matches on delete cascade,
            seq integer,
            outcome_id smallint not null,
            goal_y real,
            goal_z real,
            assist_seq integer,
            primary key (match_id, seq)
        );
        create table store.keeper_actions (
            match_id integer references store.matches on delete cascade,
            event_seq integer,
            player_record_id integer,
            period smallint not null,
            clock_seconds real not null,
            is_home boolean not null,
            action_id smallint not null,
            is_successful boolean not null,
            x real,
            y real,
            shot_seq integer,
            primary key (match_id, event_seq)
        )
    """)
    # The next job reads every match's stored events by the new rules, and links by the new ones.
    op.execute("update store.deliveries set has_old_rules = true")
    op.execute("delete from store.linkings")
