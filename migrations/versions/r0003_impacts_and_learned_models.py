"""Impacts by type and result, smoothed values, trained models, and intervals on season ratings."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"
views_digest = "39724c107170f6c3"


def upgrade() -> None:
    op.create_table(
        "impacts",
        sa.Column("edition_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("metric", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("type_id", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("result_id", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("q_weight", sa.Double(), nullable=False),
        sa.Column("next_weight", sa.Double(), nullable=False),
        sa.Column("state_weight", sa.Double(), nullable=False),
        sa.Column("swing_weight", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("edition_id", "metric", "type_id", "result_id"),
        schema="store",
    )
    # Stored editions keep their numbers. Only a chain valued receptions (11) and being fouled (20).
    op.execute("""
        insert into store.impacts
        select edition_id, metric, type_id, result_id, q_weight, next_weight, 0, 0
        from store.fit_metrics
        join store.fits using (edition_id)
        cross join generate_series(1, 20) as type_id
        cross join generate_series(0, 2) as result_id
        where model = 'chain' or type_id not in (11, 20)
    """)
    _unhook_involvement_values()
    op.drop_column("fit_metrics", "q_weight", schema="store")
    op.drop_column("fit_metrics", "next_weight", schema="store")

    results = postgresql.ARRAY(sa.SmallInteger())
    op.add_column("state_paths", sa.Column("result_ids", results), schema="store")
    op.execute("update store.state_paths set result_ids = array_fill(1, array[cardinality(seqs)])")
    op.alter_column("state_paths", "result_ids", nullable=False, schema="store")
    for table, column in [
        ("states", "smoothed_value"),
        ("states", "swing"),
        ("state_action_pairs", "smoothed_q_value"),
        ("season_ratings", "shrunk_per90"),
        ("season_ratings", "shrunk_error"),
        ("season_ratings", "margin"),
    ]:
        op.add_column(table, sa.Column(column, sa.Double()), schema="store")

    op.add_column("fits", sa.Column("learned", postgresql.JSONB()), schema="store")
    op.create_table(
        "action_values",
        sa.Column("fit_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("metric", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("seqs", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("player_record_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("type_ids", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("values_before", postgresql.ARRAY(sa.Double()), nullable=False),
        sa.Column("values_after", postgresql.ARRAY(sa.Double()), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["store.matches.match_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("match_id", "fit_id", "metric"),
        schema="store",
    )


def _unhook_involvement_values() -> None:
    """It reads the columns that go. Dropping it would take users' own views with it."""
    columns = op.get_bind().scalar(
        sa.text("""
            select string_agg(
                format('cast(null as %s) as %I', format_type(atttypid, atttypmod), attname),
                ', ' order by attnum
            )
            from pg_attribute
            where attrelid = to_regclass('involvement_values') and attnum > 0
        """)
    )
    if columns:
        op.execute(f"create or replace view involvement_values as select {columns}")
