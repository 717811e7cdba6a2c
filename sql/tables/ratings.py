"""Ratings. An edition is one pass of rating a pool; readers see it once a fit points to it."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from touchline.sql.tables.base import Timestamp, key, metadata, optional, required

edition_ids = sa.Sequence("edition_ids", metadata=metadata, data_type=sa.Integer)

fit_metrics = sa.Table(
    "fit_metrics",
    metadata,
    key("edition_id", sa.Integer),
    key("metric", sa.Text),
    required("version", sa.Text),
)

impacts = sa.Table(
    "impacts",
    metadata,
    key("edition_id", sa.Integer),
    key("metric", sa.Text),
    key("type_id", sa.SmallInteger),
    key("result_id", sa.SmallInteger),
    required("q_weight", sa.Double),
    required("next_weight", sa.Double),
    required("state_weight", sa.Double),
    required("swing_weight", sa.Double),
)

match_ratings = sa.Table(
    "match_ratings",
    metadata,
    key("edition_id", sa.Integer),
    key("metric", sa.Text),
    key("match_id", sa.Integer),
    key("player_record_id", sa.Integer),
    # Copied from the match, so that an edition stays whole while matches are replaced.
    required("competition", sa.Text),
    required("season", sa.Text),
    required("kickoff_at", Timestamp),
    required("team_record_id", sa.Integer),
    required("position", sa.Text),
    required("is_starter", sa.Boolean),
    required("minutes", sa.Double),
    required("value", sa.Double),
    required("unvalued", sa.Integer),
    required("type_ids", ARRAY(sa.SmallInteger)),
    required("type_counts", ARRAY(sa.Integer)),
    required("type_values", ARRAY(sa.Double)),
    optional("detailed_position", sa.Text),
)


def _season_columns() -> list[sa.Column[Any]]:
    return [
        key("metric", sa.Text),
        key("competition", sa.Text),
        key("season", sa.Text),
        key("player_record_id", sa.Integer),
        key("team_record_id", sa.Integer),
        required("version", sa.Text),
        required("position", sa.Text),
        required("matches", sa.Integer),
        required("starts", sa.Integer),
        required("team_matches", sa.Integer),
        required("minutes", sa.Double),
        required("total", sa.Double),
    ]


season_ratings = sa.Table(
    "season_ratings",
    metadata,
    *_season_columns(),
    optional("shrunk_per90", sa.Double),
    optional("shrunk_error", sa.Double),
    optional("margin", sa.Double),
    optional("detailed_position", sa.Text),
)

season_snapshots = sa.Table(
    "season_snapshots", metadata, key("snapshot_on", sa.Date), *_season_columns()
)
