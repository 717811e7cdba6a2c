"""Tracked matches and their passes, and trained models."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0005"
down_revision = "0004"
views_digest = "c6323efac293d4b0"


def upgrade() -> None:
    op.create_table(
        "pass_games",
        sa.Column("game_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("provider", sa.Text(), nullable=False),
        sa.Column("provider_match_id", sa.Text(), nullable=False),
        sa.Column("issued_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column(
            "loaded_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("competition", sa.Text(), nullable=True),
        sa.Column("season", sa.Text(), nullable=True),
        sa.Column("team_names", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.PrimaryKeyConstraint("game_id"),
        sa.UniqueConstraint("provider", "provider_match_id"),
        schema="store",
    )
    op.create_table(
        "trained_models",
        sa.Column("system", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("model", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("learned", postgresql.JSONB(), nullable=False),
        sa.Column("weights", sa.LargeBinary(), nullable=True),
        sa.Column("scores", postgresql.JSONB(), nullable=False),
        sa.Column("training_game_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column(
            "trained_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("system", "model"),
        schema="store",
    )
    op.create_table(
        "pass_actions",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seq", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("source_event_id", sa.Text(), nullable=False),
        sa.Column("period", sa.SmallInteger(), nullable=False),
        sa.Column("seconds", sa.Double(), nullable=False),
        sa.Column("side", sa.SmallInteger(), nullable=False),
        sa.Column("is_pass", sa.Boolean(), nullable=False),
        sa.Column("is_completed", sa.Boolean(), nullable=False),
        sa.Column("is_first_time", sa.Boolean(), nullable=False),
        sa.Column("is_header", sa.Boolean(), nullable=False),
        sa.Column("led_to_shot", sa.Boolean(), nullable=False),
        sa.Column("actor_number", sa.SmallInteger(), nullable=False),
        sa.Column("target_number", sa.SmallInteger(), nullable=False),
        sa.Column("receiver_number", sa.SmallInteger(), nullable=False),
        sa.Column("end_x", sa.REAL(), nullable=True),
        sa.Column("end_y", sa.REAL(), nullable=True),
        sa.Column("player_numbers", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("xs", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("ys", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("vxs", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("vys", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["store.pass_games.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "seq"),
        schema="store",
    )
    op.create_table(
        "pass_formations",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("side", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("has_ball", sa.Boolean(), autoincrement=False, nullable=False),
        sa.Column("role_number", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("shape", sa.Text(), nullable=False),
        sa.Column("cluster", sa.SmallInteger(), nullable=False),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("x", sa.Double(), nullable=False),
        sa.Column("y", sa.Double(), nullable=False),
        sa.Column("x_spread", sa.Double(), nullable=False),
        sa.Column("y_spread", sa.Double(), nullable=False),
        sa.Column("player_number", sa.SmallInteger(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["store.pass_games.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "side", "has_ball", "role_number"),
        schema="store",
    )
    op.create_table(
        "pass_players",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_number", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("provider_player_id", sa.Text(), nullable=False),
        sa.Column("player", sa.Text(), nullable=False),
        sa.Column("side", sa.SmallInteger(), nullable=False),
        sa.Column("minutes", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["store.pass_games.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "player_number"),
        schema="store",
    )
    op.create_table(
        "pass_values",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seq", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("target_number", sa.SmallInteger(), nullable=False),
        sa.Column("is_inferred", sa.Boolean(), nullable=False),
        sa.Column("context", sa.Text(), nullable=False),
        sa.Column("block", sa.Text(), nullable=True),
        sa.Column("risk", sa.Double(), nullable=True),
        sa.Column("reward", sa.Double(), nullable=True),
        sa.Column("option_risks", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("option_rewards", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["store.pass_games.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "seq"),
        schema="store",
    )
