"""The first schema."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None
views_digest = "00fe2f3486357766"


def upgrade() -> None:
    op.execute("create sequence store.edition_ids as integer")
    op.create_table(
        "aliases",
        sa.Column("kind", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("alias", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("same_as", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("kind", "alias"),
        schema="store",
    )
    op.create_table(
        "competition_records",
        sa.Column("record_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("provider", sa.Text(), nullable=False),
        sa.Column("provider_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("pool", sa.Text(), nullable=True),
        sa.Column(
            "descriptions", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False
        ),
        sa.PrimaryKeyConstraint("record_id"),
        sa.UniqueConstraint("provider", "provider_id"),
        schema="store",
    )
    op.create_table(
        "deliveries",
        sa.Column("match_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("provider", sa.Text(), nullable=False),
        sa.Column("provider_match_id", sa.Text(), nullable=False),
        sa.Column("path", sa.Text(), nullable=False),
        sa.Column("issued_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("header", postgresql.JSONB(), nullable=True),
        sa.Column(
            "loaded_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("is_stale", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("is_removed", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.PrimaryKeyConstraint("match_id"),
        sa.UniqueConstraint("provider", "provider_match_id"),
        schema="store",
    )
    op.create_table(
        "events",
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("event_seq", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("clock_seconds", sa.Double(), nullable=False),
        sa.Column("x", sa.Double(), nullable=True),
        sa.Column("y", sa.Double(), nullable=True),
        sa.Column("end_x", sa.Double(), nullable=True),
        sa.Column("end_y", sa.Double(), nullable=True),
        sa.Column("provider_type_id", sa.Integer(), nullable=False),
        sa.Column("provider_sub_type_id", sa.Integer(), nullable=True),
        sa.Column("period", sa.SmallInteger(), nullable=False),
        sa.Column("outcome", sa.SmallInteger(), nullable=True),
        sa.Column("source_event_id", sa.Text(), nullable=False),
        sa.Column("provider_team_id", sa.Text(), nullable=True),
        sa.Column("provider_player_id", sa.Text(), nullable=True),
        sa.Column("qualifiers", postgresql.JSONB(), nullable=False),
        sa.Column("attributes", postgresql.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("match_id", "event_seq"),
        schema="store",
    )
    op.create_table(
        "files",
        sa.Column("path", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("file_stat", sa.Text(), nullable=True),
        sa.Column("digest", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("path"),
        schema="store",
    )
    op.create_table(
        "fit_metrics",
        sa.Column("edition_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("metric", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("q_weight", sa.Double(), nullable=False),
        sa.Column("next_weight", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("edition_id", "metric"),
        schema="store",
    )
    op.create_table(
        "fits",
        sa.Column("fit_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("pool", sa.Text(), nullable=False),
        sa.Column("model", sa.Text(), nullable=False),
        sa.Column("settings", postgresql.JSONB(), nullable=False),
        sa.Column("settings_digest", sa.Text(), nullable=False),
        sa.Column("match_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("matches_digest", sa.Text(), nullable=False),
        sa.Column("iterations", sa.Integer(), nullable=False),
        sa.Column("residual", sa.Double(), nullable=False),
        sa.Column(
            "fitted_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.Column("is_pinned", sa.Boolean(), server_default=sa.text("false"), nullable=False),
        sa.Column("edition_id", sa.Integer(), nullable=True),
        sa.Column("inputs_digest", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("fit_id"),
        schema="store",
    )
    op.create_index(
        op.f("fits_pool_model_idx"),
        "fits",
        ["pool", "model"],
        unique=True,
        schema="store",
        postgresql_where=sa.text("edition_id is not null"),
    )
    op.create_table(
        "involvements",
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("seq", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("event_seq", sa.Integer(), nullable=False),
        sa.Column("player_record_id", sa.Integer(), nullable=True),
        sa.Column("clock_seconds", sa.REAL(), nullable=False),
        sa.Column("x", sa.REAL(), nullable=False),
        sa.Column("y", sa.REAL(), nullable=False),
        sa.Column("end_x", sa.REAL(), nullable=True),
        sa.Column("end_y", sa.REAL(), nullable=True),
        sa.Column("ball_x", sa.REAL(), nullable=False),
        sa.Column("ball_y", sa.REAL(), nullable=False),
        sa.Column("period", sa.SmallInteger(), nullable=False),
        sa.Column("type_id", sa.SmallInteger(), nullable=False),
        sa.Column("restart_id", sa.SmallInteger(), nullable=False),
        sa.Column("possession_id", sa.SmallInteger(), nullable=False),
        sa.Column("ending_id", sa.SmallInteger(), nullable=False),
        sa.Column("home_lead", sa.SmallInteger(), nullable=False),
        sa.Column("is_home", sa.Boolean(), nullable=False),
        sa.Column("is_successful", sa.Boolean(), nullable=False),
        sa.Column("is_inferred", sa.Boolean(), nullable=False),
        sa.PrimaryKeyConstraint("match_id", "seq"),
        schema="store",
    )
    op.create_table(
        "linkings",
        sa.Column("digest", sa.Text(), autoincrement=False, nullable=False),
        sa.Column(
            "linked_at", sa.DateTime(timezone=True), server_default=sa.text("now()"), nullable=False
        ),
        sa.PrimaryKeyConstraint("digest"),
        schema="store",
    )
    op.create_table(
        "match_ratings",
        sa.Column("edition_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("metric", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_record_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("competition", sa.Text(), nullable=False),
        sa.Column("season", sa.Text(), nullable=False),
        sa.Column("kickoff_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("team_record_id", sa.Integer(), nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("is_starter", sa.Boolean(), nullable=False),
        sa.Column("minutes", sa.Double(), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.Column("unvalued", sa.Integer(), nullable=False),
        sa.Column("type_ids", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("type_counts", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("type_values", postgresql.ARRAY(sa.Double()), nullable=False),
        sa.PrimaryKeyConstraint("edition_id", "metric", "match_id", "player_record_id"),
        schema="store",
    )
    op.create_table(
        "match_sheets",
        sa.Column("provider", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("provider_match_id", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("issued_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("saved_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("sheet", postgresql.JSONB(), nullable=False),
        sa.PrimaryKeyConstraint("provider", "provider_match_id"),
        schema="store",
    )
    op.create_table(
        "model_settings",
        sa.Column("model", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("settings", postgresql.JSONB(), nullable=False),
        sa.PrimaryKeyConstraint("model"),
        schema="store",
    )
    op.create_table(
        "player_records",
        sa.Column("record_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("provider", sa.Text(), nullable=False),
        sa.Column("provider_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("linked_to", sa.Integer(), nullable=True),
        sa.Column(
            "player_id",
            sa.Integer(),
            sa.Computed("coalesce(linked_to, record_id)", persisted=True),
            nullable=False,
        ),
        sa.Column("is_shown", sa.Boolean(), server_default=sa.text("true"), nullable=False),
        sa.Column("full_name", sa.Text(), nullable=True),
        sa.Column("birth_date", sa.Date(), nullable=True),
        sa.Column("height_cm", sa.SmallInteger(), nullable=True),
        sa.Column("weight_kg", sa.SmallInteger(), nullable=True),
        sa.Column("foot", sa.Text(), nullable=True),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column(
            "descriptions", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False
        ),
        sa.PrimaryKeyConstraint("record_id"),
        sa.UniqueConstraint("provider", "provider_id"),
        schema="store",
    )
    op.create_index(
        op.f("player_records_player_id_idx"),
        "player_records",
        ["player_id"],
        unique=False,
        schema="store",
    )
    op.create_table(
        "provider_pools",
        sa.Column("provider", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("pool", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("provider"),
        schema="store",
    )
    op.create_table(
        "reader_login",
        sa.Column("role_name", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("password", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("role_name"),
        schema="store",
    )
    op.create_table(
        "runs",
        sa.Column("run_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("command", sa.Text(), nullable=False),
        sa.Column(
            "started_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("finished_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("matches_loaded", sa.Integer(), nullable=True),
        sa.Column("files_rejected", sa.Integer(), nullable=True),
        sa.Column("fits_published", sa.Integer(), nullable=True),
        sa.Column("error", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("run_id"),
        schema="store",
    )
    op.create_table(
        "season_ratings",
        sa.Column("metric", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("competition", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("season", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("player_record_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("team_record_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("matches", sa.Integer(), nullable=False),
        sa.Column("starts", sa.Integer(), nullable=False),
        sa.Column("team_matches", sa.Integer(), nullable=False),
        sa.Column("minutes", sa.Double(), nullable=False),
        sa.Column("total", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint(
            "metric", "competition", "season", "player_record_id", "team_record_id"
        ),
        schema="store",
    )
    op.create_table(
        "season_snapshots",
        sa.Column("snapshot_on", sa.Date(), autoincrement=False, nullable=False),
        sa.Column("metric", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("competition", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("season", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("player_record_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("team_record_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("version", sa.Text(), nullable=False),
        sa.Column("position", sa.Text(), nullable=False),
        sa.Column("matches", sa.Integer(), nullable=False),
        sa.Column("starts", sa.Integer(), nullable=False),
        sa.Column("team_matches", sa.Integer(), nullable=False),
        sa.Column("minutes", sa.Double(), nullable=False),
        sa.Column("total", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint(
            "snapshot_on", "metric", "competition", "season", "player_record_id", "team_record_id"
        ),
        schema="store",
    )
    op.create_table(
        "state_action_pairs",
        sa.Column("fit_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("state_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("type_id", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("occurrences", sa.Integer(), nullable=False),
        sa.Column("q_value", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("fit_id", "state_id", "type_id"),
        schema="store",
    )
    op.create_table(
        "states",
        sa.Column("fit_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("state_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("occurrences", sa.Integer(), nullable=False),
        sa.Column("reward", sa.Double(), nullable=False),
        sa.Column("value", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("fit_id", "state_id"),
        schema="store",
    )
    op.create_table(
        "team_records",
        sa.Column("record_id", sa.Integer(), sa.Identity(always=False), nullable=False),
        sa.Column("provider", sa.Text(), nullable=False),
        sa.Column("provider_id", sa.Text(), nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("linked_to", sa.Integer(), nullable=True),
        sa.Column(
            "team_id",
            sa.Integer(),
            sa.Computed("coalesce(linked_to, record_id)", persisted=True),
            nullable=False,
        ),
        sa.Column("is_shown", sa.Boolean(), server_default=sa.text("true"), nullable=False),
        sa.Column(
            "descriptions", postgresql.JSONB(), server_default=sa.text("'{}'"), nullable=False
        ),
        sa.PrimaryKeyConstraint("record_id"),
        sa.UniqueConstraint("provider", "provider_id"),
        schema="store",
    )
    op.create_index(
        op.f("team_records_team_id_idx"), "team_records", ["team_id"], unique=False, schema="store"
    )
    op.create_table(
        "transitions",
        sa.Column("fit_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("from_state_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("type_id", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("to_state_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("next_sign", sa.SmallInteger(), autoincrement=False, nullable=False),
        sa.Column("occurrences", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("fit_id", "from_state_id", "type_id", "to_state_id", "next_sign"),
        schema="store",
    )
    op.create_table(
        "unlinked",
        sa.Column("kind", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("alias", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("candidate", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=True),
        sa.Column("candidate_name", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("kind", "alias", "candidate"),
        schema="store",
    )
    op.create_table(
        "matches",
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("competition_record_id", sa.Integer(), nullable=False),
        sa.Column("season", sa.Text(), nullable=False),
        sa.Column("matchday", sa.SmallInteger(), nullable=True),
        sa.Column("kickoff_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("home_record_id", sa.Integer(), nullable=False),
        sa.Column("away_record_id", sa.Integer(), nullable=False),
        sa.Column("home_goals", sa.SmallInteger(), nullable=False),
        sa.Column("away_goals", sa.SmallInteger(), nullable=False),
        sa.Column("home_event_goals", sa.SmallInteger(), nullable=False),
        sa.Column("away_event_goals", sa.SmallInteger(), nullable=False),
        sa.Column("has_official_score", sa.Boolean(), nullable=False),
        sa.Column("minutes", sa.Double(), nullable=False),
        sa.Column("is_finished", sa.Boolean(), nullable=False),
        sa.Column("duplicate_of", sa.Integer(), nullable=True),
        sa.Column(
            "built_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("clock_timestamp()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(["away_record_id"], ["store.team_records.record_id"]),
        sa.ForeignKeyConstraint(["competition_record_id"], ["store.competition_records.record_id"]),
        sa.ForeignKeyConstraint(["home_record_id"], ["store.team_records.record_id"]),
        sa.ForeignKeyConstraint(["match_id"], ["store.deliveries.match_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("match_id"),
        schema="store",
    )
    op.create_table(
        "rejections",
        sa.Column("path", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("place", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("run_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["run_id"], ["store.runs.run_id"]),
        sa.PrimaryKeyConstraint("path", "place"),
        schema="store",
    )
    op.create_table(
        "appearances",
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_record_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("is_home", sa.Boolean(), nullable=False),
        sa.Column("is_starter", sa.Boolean(), nullable=False),
        sa.Column("minutes", sa.Double(), nullable=False),
        sa.Column("shirt_number", sa.SmallInteger(), nullable=True),
        sa.Column("formation_position", sa.Text(), nullable=True),
        sa.Column("role", sa.Text(), nullable=True),
        sa.Column("mean_x", sa.REAL(), nullable=True),
        sa.Column("mean_width", sa.REAL(), nullable=True),
        sa.ForeignKeyConstraint(["match_id"], ["store.matches.match_id"], ondelete="cascade"),
        sa.ForeignKeyConstraint(["player_record_id"], ["store.player_records.record_id"]),
        sa.PrimaryKeyConstraint("match_id", "player_record_id"),
        schema="store",
    )
    op.create_index(
        op.f("appearances_player_record_id_idx"),
        "appearances",
        ["player_record_id"],
        unique=False,
        schema="store",
    )
    op.create_table(
        "findings",
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("check_name", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("detail", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("severity", sa.Text(), nullable=False),
        sa.Column("occurrences", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["store.matches.match_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("match_id", "check_name", "detail"),
        schema="store",
    )
    op.create_table(
        "state_paths",
        sa.Column("match_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("settings_digest", sa.Text(), autoincrement=False, nullable=False),
        sa.Column("seqs", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("player_record_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("type_ids", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("state_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("next_state_ids", postgresql.ARRAY(sa.Integer()), nullable=False),
        sa.Column("actor_signs", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.Column("next_signs", postgresql.ARRAY(sa.SmallInteger()), nullable=False),
        sa.ForeignKeyConstraint(["match_id"], ["store.matches.match_id"], ondelete="cascade"),
        sa.PrimaryKeyConstraint("match_id", "settings_digest"),
        schema="store",
    )
    # Read whole on every fit, and PostgreSQL's default compression is slow.
    for column in (
        "seqs",
        "player_record_ids",
        "type_ids",
        "state_ids",
        "next_state_ids",
        "actor_signs",
        "next_signs",
    ):
        op.execute(f"alter table store.state_paths alter column {column} set storage external")
