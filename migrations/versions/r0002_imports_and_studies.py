"""Imports and studies."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0002"
down_revision = "0001"
views_digest = "873f2b85df935224"


def upgrade() -> None:
    op.create_table(
        "outside_aliases",
        sa.Column("kind", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("alias", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("team", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("record_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("kind", "alias", "team", name=op.f("outside_aliases_pkey")),
        schema="store",
    )
    op.create_table(
        "outside_figures",
        sa.Column("figure_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("season_year", sa.SmallInteger(), nullable=False),
        sa.Column("competition", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("team", sa.Text(), nullable=False),
        sa.Column("birth_date", sa.Date(), nullable=True),
        sa.Column("rating", sa.Double(), nullable=True),
        sa.Column("market_value", sa.Double(), nullable=True),
        sa.Column("wage", sa.Double(), nullable=True),
        sa.Column("contract_end", sa.Date(), nullable=True),
        sa.Column(
            "imported_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("player_record_id", sa.Integer(), nullable=True),
        sa.Column("candidates", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("figure_id", name=op.f("outside_figures_pkey")),
        schema="store",
    )
    op.create_table(
        "outside_results",
        sa.Column("result_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("division", sa.Text(), nullable=False),
        sa.Column("played_on", sa.Date(), nullable=False),
        sa.Column("home_name", sa.Text(), nullable=False),
        sa.Column("away_name", sa.Text(), nullable=False),
        sa.Column("home_goals", sa.SmallInteger(), nullable=True),
        sa.Column("away_goals", sa.SmallInteger(), nullable=True),
        sa.Column("offers", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column(
            "imported_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("match_id", sa.Integer(), nullable=True),
        sa.PrimaryKeyConstraint("result_id", name=op.f("outside_results_pkey")),
        sa.UniqueConstraint(
            "division",
            "played_on",
            "home_name",
            "away_name",
            name=op.f("outside_results_division_played_on_home_name_away_name_key"),
        ),
        schema="store",
    )
    op.create_table(
        "studies",
        sa.Column("study", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("pool", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("metric", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("subject", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("options", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("answer", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column("inputs_digest", sa.Text(), nullable=False),
        sa.Column(
            "studied_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("study", "pool", "metric", "subject", name=op.f("studies_pkey")),
        schema="store",
    )
