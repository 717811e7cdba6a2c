"""Basketball."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0007"
down_revision = "0006"
views_digest = "6e4c06203d4b9606"


def upgrade() -> None:
    op.create_table(
        "basketball_games",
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
        sa.Column("season", sa.Text(), nullable=True),
        sa.Column("team_names", postgresql.ARRAY(sa.Text()), nullable=False),
        sa.Column("is_selected", sa.Boolean(), nullable=False),
        sa.Column("log_digest", sa.Text(), nullable=True),
        sa.Column(
            "valued_by",
            postgresql.ARRAY(sa.Text()),
            server_default=sa.text("'{}'::text[]"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("game_id"),
        sa.UniqueConstraint("provider", "provider_match_id"),
        schema="store",
    )
    op.create_table(
        "basketball_logs",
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
        sa.PrimaryKeyConstraint("game_id"),
        sa.UniqueConstraint("provider", "provider_match_id"),
        schema="store",
    )
    op.create_table(
        "basketball_actions",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seq", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("possession", sa.SmallInteger(), nullable=False),
        sa.Column("frame", sa.SmallInteger(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("player_number", sa.SmallInteger(), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["store.basketball_games.game_id"], ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("game_id", "seq"),
        schema="store",
    )
    op.create_table(
        "basketball_defence",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("possession", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("player_number", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("ghost_distance", sa.Double(), nullable=False),
        sa.Column("points_above_ghost", sa.Double(), nullable=True),
        sa.ForeignKeyConstraint(
            ["game_id"], ["store.basketball_games.game_id"], ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("game_id", "possession", "player_number"),
        schema="store",
    )
    op.create_table(
        "basketball_players",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_number", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("provider_player_id", sa.Text(), nullable=False),
        sa.Column("player", sa.Text(), nullable=False),
        sa.Column("side", sa.SmallInteger(), nullable=False),
        sa.Column("provider_team_id", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["store.basketball_games.game_id"], ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("game_id", "player_number"),
        schema="store",
    )
    op.create_table(
        "basketball_plays",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seq", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("period", sa.SmallInteger(), nullable=False),
        sa.Column("game_clock", sa.REAL(), nullable=False),
        sa.Column("terminal_id", sa.SmallInteger(), nullable=False),
        sa.Column("provider_player_id", sa.Text(), nullable=False),
        sa.Column("provider_team_id", sa.Text(), nullable=False),
        sa.Column("points", sa.SmallInteger(), nullable=False),
        sa.Column("is_foul", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["store.basketball_logs.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "seq"),
        schema="store",
    )
    op.create_table(
        "basketball_possessions",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("possession", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("period", sa.SmallInteger(), nullable=False),
        sa.Column("game_clock", sa.REAL(), nullable=True),
        sa.Column("side", sa.SmallInteger(), nullable=False),
        sa.Column("terminal_id", sa.SmallInteger(), nullable=False),
        sa.Column("points", sa.REAL(), nullable=True),
        sa.Column("shot_points", sa.REAL(), nullable=True),
        sa.Column("lead", sa.REAL(), nullable=True),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("player_numbers", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("xs", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("ys", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("heights", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("shot_clocks", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("holders", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("fouls", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("minutes_played", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["store.basketball_games.game_id"], ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("game_id", "possession"),
        schema="store",
    )
    op.create_table(
        "basketball_tapes",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("tape", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("period", sa.SmallInteger(), nullable=False),
        sa.Column("game_clock", sa.REAL(), nullable=False),
        sa.Column("frames", sa.Integer(), nullable=False),
        sa.Column("player_numbers", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("xs", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("ys", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("heights", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.Column("shot_clocks", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["store.basketball_games.game_id"], ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("game_id", "tape"),
        schema="store",
    )
    op.create_table(
        "basketball_values",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("possession", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("expected_points", postgresql.ARRAY(sa.REAL()), nullable=False),
        sa.ForeignKeyConstraint(
            ["game_id"], ["store.basketball_games.game_id"], ondelete="cascade"
        ),
        sa.PrimaryKeyConstraint("game_id", "possession"),
        schema="store",
    )
