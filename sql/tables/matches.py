"""A match as delivered, and what we made of it.

`events`, `involvements` and `possessions` have no foreign keys, which would slow a load too much.
The loader replaces their rows together with the match, in one transaction.
"""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY, JSON, JSONB

from touchline.sql.tables.base import Timestamp, key, metadata, optional, owned_by, required, serial
from touchline.sql.tables.records import competition_records, player_records, team_records

deliveries = sa.Table(
    "deliveries",
    metadata,
    serial("match_id"),
    required("provider", sa.Text),
    required("provider_match_id", sa.Text),
    required("path", sa.Text),
    optional("issued_at", Timestamp),
    required("saved_at", Timestamp),
    required("digest", sa.Text),
    optional("header", JSONB),
    required("loaded_at", Timestamp, default="now()"),
    required("is_stale", sa.Boolean, default="false"),
    required("is_removed", sa.Boolean, default="false"),
    required("is_accepted", sa.Boolean, default="false"),
    required("is_hold_reported", sa.Boolean, default="false"),
    required("has_old_rules", sa.Boolean, default="false"),
    optional("clues", JSONB(none_as_null=True)),
    sa.UniqueConstraint("provider", "provider_match_id"),
)

match_sheets = sa.Table(
    "match_sheets",
    metadata,
    key("provider", sa.Text),
    key("provider_match_id", sa.Text),
    optional("issued_at", Timestamp),
    required("saved_at", Timestamp),
    required("digest", sa.Text),
    required("sheet", JSONB),
)

events = sa.Table(
    "events",
    metadata,
    key("match_id", sa.Integer),
    key("event_seq", sa.Integer),
    required("clock_seconds", sa.Double),
    optional("x", sa.Double),
    optional("y", sa.Double),
    optional("end_x", sa.Double),
    optional("end_y", sa.Double),
    required("provider_type_id", sa.Integer),
    optional("provider_sub_type_id", sa.Integer),
    required("period", sa.SmallInteger),
    optional("outcome", sa.SmallInteger),
    required("source_event_id", sa.Text),
    optional("provider_team_id", sa.Text),
    optional("provider_player_id", sa.Text),
    required("qualifiers", JSONB),
    # Seldom queried, and json loads faster than jsonb.
    required("attributes", JSON),
)

matches = sa.Table(
    "matches",
    metadata,
    key("match_id", sa.Integer, owned_by(deliveries.c.match_id)),
    required("competition_record_id", sa.Integer, sa.ForeignKey(competition_records.c.record_id)),
    required("season", sa.Text),
    optional("matchday", sa.SmallInteger),
    required("kickoff_at", Timestamp),
    required("home_record_id", sa.Integer, sa.ForeignKey(team_records.c.record_id)),
    required("away_record_id", sa.Integer, sa.ForeignKey(team_records.c.record_id)),
    required("home_goals", sa.SmallInteger),
    required("away_goals", sa.SmallInteger),
    required("home_event_goals", sa.SmallInteger),
    required("away_event_goals", sa.SmallInteger),
    required("has_official_score", sa.Boolean),
    required("minutes", sa.Double),
    required("is_finished", sa.Boolean),
    optional("duplicate_of", sa.Integer),
    required("built_at", Timestamp, default="clock_timestamp()"),
    optional("damage", sa.Text),
    required("recorded", sa.Integer, default="0"),
)

involvements = sa.Table(
    "involvements",
    metadata,
    key("match_id", sa.Integer),
    key("seq", sa.Integer),
    required("event_seq", sa.Integer),
    optional("player_record_id", sa.Integer),
    required("clock_seconds", sa.REAL),
    required("x", sa.REAL),
    required("y", sa.REAL),
    optional("end_x", sa.REAL),
    optional("end_y", sa.REAL),
    required("ball_x", sa.REAL),
    required("ball_y", sa.REAL),
    required("period", sa.SmallInteger),
    required("type_id", sa.SmallInteger),
    required("restart_id", sa.SmallInteger),
    required("holder_id", sa.SmallInteger),
    required("ending_id", sa.SmallInteger),
    required("home_lead", sa.SmallInteger),
    required("is_home", sa.Boolean),
    required("is_successful", sa.Boolean),
    required("is_inferred", sa.Boolean),
    optional("possession_id", sa.SmallInteger),
    optional("receiver_record_id", sa.Integer),
    required("traits", sa.Integer, default="0"),
)

possessions = sa.Table(
    "possessions",
    metadata,
    key("match_id", sa.Integer),
    key("possession_id", sa.SmallInteger),
    required("period", sa.SmallInteger),
    required("clock_seconds", sa.REAL),
    required("seconds", sa.REAL),
    required("is_home", sa.Boolean),
)

shots = sa.Table(
    "shots",
    metadata,
    key("match_id", sa.Integer, owned_by(matches.c.match_id)),
    key("seq", sa.Integer),
    required("outcome_id", sa.SmallInteger),
    optional("goal_y", sa.REAL),
    optional("goal_z", sa.REAL),
    optional("assist_seq", sa.Integer),
)

keeper_actions = sa.Table(
    "keeper_actions",
    metadata,
    key("match_id", sa.Integer, owned_by(matches.c.match_id)),
    key("event_seq", sa.Integer),
    optional("player_record_id", sa.Integer),
    required("period", sa.SmallInteger),
    required("clock_seconds", sa.REAL),
    required("is_home", sa.Boolean),
    required("action_id", sa.SmallInteger),
    required("is_successful", sa.Boolean),
    optional("x", sa.REAL),
    optional("y", sa.REAL),
    optional("shot_seq", sa.Integer),
)

appearances = sa.Table(
    "appearances",
    metadata,
    key("match_id", sa.Integer, owned_by(matches.c.match_id)),
    key("player_record_id", sa.Integer, sa.ForeignKey(player_records.c.record_id)),
    required("is_home", sa.Boolean),
    required("is_starter", sa.Boolean),
    required("minutes", sa.Double),
    optional("shirt_number", sa.SmallInteger),
    required("position", sa.Text),
    optional("minutes_in_possession", sa.REAL),
    optional("minutes_out_of_possession", sa.REAL),
    optional("provider_rating", sa.Double),
    # These are null in a match that an older release built, until it is built again.
    optional("detailed_position", sa.Text),
    optional("position_minutes", ARRAY(sa.REAL)),
    optional("first_seq", sa.Integer),
    optional("last_seq", sa.Integer),
    sa.Index(None, "player_record_id"),
)

cards = sa.Table(
    "cards",
    metadata,
    key("match_id", sa.Integer, owned_by(matches.c.match_id)),
    key("period", sa.SmallInteger),
    key("clock_seconds", sa.Double),
    key("provider_player_id", sa.Text),
    key("is_dismissal", sa.Boolean),
    key("is_home", sa.Boolean),
    optional("seq", sa.Integer),
)

findings = sa.Table(
    "findings",
    metadata,
    key("match_id", sa.Integer, owned_by(matches.c.match_id)),
    key("check_name", sa.Text),
    key("detail", sa.Text),
    required("severity", sa.Text),
    required("occurrences", sa.Integer),
    required("is_damage", sa.Boolean, default="false"),
)
