"""Ice hockey."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"
views_digest = "b54d815dda290e5b"


def upgrade() -> None:
    op.create_table(
        "hockey_games",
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
        sa.Column("competition", sa.Text(), nullable=False),
        sa.Column("season_year", sa.Integer(), nullable=False),
        sa.Column("played_on", sa.Date(), nullable=False),
        sa.Column("home_team", sa.Text(), nullable=False),
        sa.Column("away_team", sa.Text(), nullable=False),
        sa.Column("home_goals", sa.SmallInteger(), nullable=False),
        sa.Column("away_goals", sa.SmallInteger(), nullable=False),
        sa.Column("is_playoff", sa.Boolean(), nullable=False),
        sa.Column("is_finished", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("game_id"),
        sa.UniqueConstraint("provider", "provider_match_id"),
        schema="store",
    )
    op.create_table(
        "hockey_salaries",
        sa.Column("provider_player_id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("season_year", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("salary", sa.Double(), nullable=False),
        sa.Column("position", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("provider_player_id", "season_year"),
        schema="store",
    )
    op.create_table(
        "hockey_events",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seq", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("period", sa.SmallInteger(), nullable=False),
        sa.Column("seconds", sa.REAL(), nullable=False),
        sa.Column("action_id", sa.SmallInteger(), nullable=False),
        sa.Column("is_home", sa.Boolean(), nullable=False),
        sa.Column("player_number", sa.SmallInteger(), nullable=False),
        sa.Column("x", sa.REAL(), nullable=True),
        sa.Column("y", sa.REAL(), nullable=True),
        sa.Column("is_successful", sa.Boolean(), nullable=False),
        sa.Column("penalty_minutes", sa.SmallInteger(), nullable=False),
        sa.Column("home_skaters", sa.SmallInteger(), nullable=False),
        sa.Column("away_skaters", sa.SmallInteger(), nullable=False),
        sa.Column("is_home_net_empty", sa.Boolean(), nullable=False),
        sa.Column("is_away_net_empty", sa.Boolean(), nullable=False),
        sa.Column("home_lead", sa.SmallInteger(), nullable=False),
        sa.Column("episode", sa.SmallInteger(), nullable=False),
        sa.Column("possession", sa.SmallInteger(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["store.hockey_games.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "seq"),
        schema="store",
    )
    op.create_table(
        "hockey_players",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_number", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("provider_player_id", sa.Text(), nullable=False),
        sa.Column("player", sa.Text(), nullable=False),
        sa.Column("is_home", sa.Boolean(), nullable=False),
        sa.Column("is_goalie", sa.Boolean(), nullable=False),
        sa.Column("minutes", sa.Double(), nullable=True),
        sa.Column("goals", sa.SmallInteger(), nullable=False),
        sa.Column("assists", sa.SmallInteger(), nullable=False),
        sa.Column("plus_minus", sa.SmallInteger(), nullable=True),
        sa.ForeignKeyConstraint(["game_id"], ["store.hockey_games.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "player_number"),
        schema="store",
    )
    op.create_table(
        "hockey_ratings",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_number", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("gim", sa.Double(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["store.hockey_games.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "player_number"),
        schema="store",
    )
    op.create_table(
        "hockey_values",
        sa.Column("game_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seq", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("q_home", sa.REAL(), nullable=False),
        sa.Column("q_away", sa.REAL(), nullable=False),
        sa.Column("q_neither", sa.REAL(), nullable=False),
        sa.Column("impact", sa.REAL(), nullable=False),
        sa.ForeignKeyConstraint(["game_id"], ["store.hockey_games.game_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("game_id", "seq"),
        schema="store",
    )
