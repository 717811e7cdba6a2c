"""Statistics. They are replaced in the transaction that publishes the ratings of the metric xg.

A match's rows copy what they need of it, and so stay whole while the match is being replaced.
"""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from touchline.models.stats.players import PLAYER_STATS
from touchline.models.stats.statistic import Amount, Formula, Statistic
from touchline.models.stats.teams import TEAM_STATS
from touchline.sql.stat_columns import counts
from touchline.sql.tables.base import Timestamp, key, metadata, optional, owned_by, required
from touchline.sql.tables.matches import matches


def _columns(stats: Iterable[Statistic]) -> list[sa.Column[Any]]:
    return [
        optional(stat.name, sa.Double if isinstance(stat, Amount | Formula) else sa.Integer)
        for stat in stats
    ]


# Each match that has statistics, or at least a result. The rest of its rows go when this does.
stat_matches = sa.Table(
    "stat_matches",
    metadata,
    key("match_id", sa.Integer),
    required("digest", sa.Text),
    required("competition", sa.Text),
    required("season", sa.Text),
    required("kickoff_at", Timestamp),
    required("home_record_id", sa.Integer),
    required("away_record_id", sa.Integer),
    required("home_goals", sa.SmallInteger),
    required("away_goals", sa.SmallInteger),
    required("is_held", sa.Boolean),
)

stat_seasons = sa.Table(
    "stat_seasons",
    metadata,
    key("competition", sa.Text),
    key("season", sa.Text),
    required("digest", sa.Text),
    required("has_changed", sa.Boolean),
)

player_match_stats = sa.Table(
    "player_match_stats",
    metadata,
    key("match_id", sa.Integer),
    key("player_record_id", sa.Integer),
    optional("minutes_in_possession", sa.Double),
    optional("minutes_out_of_possession", sa.Double),
    *_columns(counts(PLAYER_STATS)),
    sa.Index(None, "player_record_id"),
)

team_match_stats = sa.Table(
    "team_match_stats",
    metadata,
    key("match_id", sa.Integer),
    key("is_home", sa.Boolean),
    *_columns(counts(TEAM_STATS)),
)

# An item for each pass: 100 times its third, 10 times its channel, and its direction.
pass_maps = sa.Table(
    "pass_maps",
    metadata,
    key("match_id", sa.Integer),
    key("player_record_id", sa.Integer),
    required("passes", ARRAY(sa.SmallInteger)),
    sa.Index(None, "player_record_id"),
)

shot_chances = sa.Table(
    "shot_chances",
    metadata,
    key("match_id", sa.Integer, owned_by(matches.c.match_id)),
    key("seq", sa.Integer),
    required("xg", sa.Double),
    optional("post_shot_xg", sa.Double),
)

player_season_stats = sa.Table(
    "player_season_stats",
    metadata,
    key("competition", sa.Text),
    key("season", sa.Text),
    key("player_record_id", sa.Integer),
    key("team_record_id", sa.Integer),
    required("position", sa.Text),
    optional("detailed_position", sa.Text),
    required("matches", sa.Integer),
    required("starts", sa.Integer),
    required("minutes", sa.Double),
    required("is_regular", sa.Boolean),
    *_columns(PLAYER_STATS.values()),
)

# A regular's percentile in each statistic, in the order of the view `stats`.
percentiles = sa.Table(
    "percentiles",
    metadata,
    key("competition", sa.Text),
    key("season", sa.Text),
    key("player_record_id", sa.Integer),
    key("team_record_id", sa.Integer),
    required("peer_group", sa.Text),
    required("peers", sa.Integer),
    required("percentiles", ARRAY(sa.Double)),
)

team_season_stats = sa.Table(
    "team_season_stats",
    metadata,
    key("competition", sa.Text),
    key("season", sa.Text),
    key("team_record_id", sa.Integer),
    *(
        required(name, sa.Integer)
        for name in ("place", "played", "won", "drawn", "lost", "points", "goals", "goals_against")
    ),
    required("form", sa.Text),
    required("matches", sa.Integer),
    *_columns(TEAM_STATS.values()),
)
