"""Imported odds, ratings, prices and positions. Rows keep their own names, matched or not."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import JSONB

from touchline.sql.tables.base import Timestamp, key, metadata, optional, required, serial

outside_results = sa.Table(
    "outside_results",
    metadata,
    serial("result_id"),
    required("division", sa.Text),
    required("played_on", sa.Date),
    required("home_name", sa.Text),
    required("away_name", sa.Text),
    optional("home_goals", sa.SmallInteger),
    optional("away_goals", sa.SmallInteger),
    required("offers", JSONB),
    required("imported_at", Timestamp, default="now()"),
    optional("match_id", sa.Integer),
    sa.UniqueConstraint("division", "played_on", "home_name", "away_name"),
)

outside_figures = sa.Table(
    "outside_figures",
    metadata,
    serial("figure_id"),
    required("kind", sa.Text),
    required("source", sa.Text),
    required("season_year", sa.SmallInteger),
    required("competition", sa.Text),
    required("name", sa.Text),
    required("team", sa.Text),
    optional("birth_date", sa.Date),
    optional("rating", sa.Double),
    optional("market_value", sa.Double),
    optional("wage", sa.Double),
    optional("contract_end", sa.Date),
    required("imported_at", Timestamp, default="now()"),
    optional("player_record_id", sa.Integer),
    optional("candidates", sa.Text),
    optional("path", sa.Text),
    optional("position", sa.Text),
    optional("detailed_position", sa.Text),
)

# What the imported positions come to, for each provider's record of a player in each season.
given_positions = sa.Table(
    "given_positions",
    metadata,
    key("player_record_id", sa.Integer),
    key("season", sa.Text),
    required("position", sa.Text),
    optional("detailed_position", sa.Text),
)

outside_aliases = sa.Table(
    "outside_aliases",
    metadata,
    key("kind", sa.Text),
    key("alias", sa.Text),
    key("team", sa.Text),
    optional("record_id", sa.Integer),
)

club_facts = sa.Table(
    "club_facts",
    metadata,
    key("kind", sa.Text),
    key("team_record_id", sa.Integer),
    key("other_record_id", sa.Integer),
    key("day", sa.Date),
    optional("value", sa.Double),
)
