"""For a quicker night: a path's step in two numbers, and the paths of replaced matches."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0008"
down_revision = "0007"
views_digest = "8d93dde5b8082ca7"

_UNPACKED = (
    "seqs player_record_ids type_ids state_ids next_state_ids actor_signs next_signs result_ids"
)


def upgrade() -> None:
    op.create_table(
        "retired_paths",
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("settings_digest", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("built_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("moves", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.Column("actors", postgresql.ARRAY(sa.BigInteger()), nullable=False),
        sa.PrimaryKeyConstraint("match_id", "settings_digest"),
        schema="store",
    )
    for column in ("moves", "actors"):
        op.add_column(
            "state_paths", sa.Column(column, postgresql.ARRAY(sa.BigInteger())), schema="store"
        )
        # Read whole on every fit, and PostgreSQL's default compression is slow.
        op.execute(f"alter table store.state_paths alter column {column} set storage external")
    op.execute(f"""
        update store.state_paths set (moves, actors) = (
            select
                array_agg(cast(state as bigint) << 32 | next_state),
                array_agg(
                    cast(coalesce(player, 0) as bigint) << 32
                    | (cast(seq as bigint) << 16)
                    | (cast(type as integer) << 8)
                    | (result << 2)
                    | (cast(actor_sign < 0 as integer) << 1)
                    | cast(next_sign < 0 as integer)
                )
            from unnest({", ".join(_UNPACKED.split())})
                as step (seq, player, type, state, next_state, actor_sign, next_sign, result)
        )
    """)
    # Dropping the view would take users' own with it. It is renewed after the last revision.
    op.execute("""
        create or replace view store.valued_steps as
        select
            0 as fit_id, 0 as match_id, 0 as seq, 0 as player_record_id, 0::smallint as type_id,
            0 as state_id, 0 as next_state_id, 0::float8 as q_value, 0::float8 as next_value,
            0::float8 as state_value, 0::float8 as swing, 0::smallint as result_id
    """)
    for column in _UNPACKED.split():
        op.drop_column("state_paths", column, schema="store")
    for column in ("moves", "actors"):
        op.alter_column("state_paths", column, nullable=False, schema="store")
