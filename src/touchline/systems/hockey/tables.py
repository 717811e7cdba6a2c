"""Ice hockey: events, their values, and salaries."""

import sqlalchemy as sa

from touchline.sql.catalogue import SchemaPart
from touchline.sql.tables.base import key, metadata, optional, required
from touchline.systems.hockey.vocabulary import HockeyAction
from touchline.systems.shared.tables import games_table, part_of

games = games_table(
    "hockey_games",
    required("competition", sa.Text),
    required("season_year", sa.Integer),
    required("played_on", sa.Date),
    required("home_team", sa.Text),
    required("away_team", sa.Text),
    required("home_goals", sa.SmallInteger),
    required("away_goals", sa.SmallInteger),
    required("is_playoff", sa.Boolean),
    required("is_finished", sa.Boolean),
)

players = part_of(
    games,
    "hockey_players",
    key("player_number", sa.SmallInteger),
    required("provider_player_id", sa.Text),
    required("player", sa.Text),
    required("is_home", sa.Boolean),
    required("is_goalie", sa.Boolean),
    optional("minutes", sa.Double),
    required("goals", sa.SmallInteger),
    required("assists", sa.SmallInteger),
    optional("plus_minus", sa.SmallInteger),
)

events = part_of(
    games,
    "hockey_events",
    key("seq", sa.SmallInteger),
    required("period", sa.SmallInteger),
    required("seconds", sa.REAL),
    required("action_id", sa.SmallInteger),
    required("is_home", sa.Boolean),
    required("player_number", sa.SmallInteger),
    optional("x", sa.REAL),
    optional("y", sa.REAL),
    required("is_successful", sa.Boolean),
    required("penalty_minutes", sa.SmallInteger),
    required("home_skaters", sa.SmallInteger),
    required("away_skaters", sa.SmallInteger),
    required("is_home_net_empty", sa.Boolean),
    required("is_away_net_empty", sa.Boolean),
    required("home_lead", sa.SmallInteger),
    required("episode", sa.SmallInteger),
    required("possession", sa.SmallInteger),
)

values = part_of(
    games,
    "hockey_values",
    key("seq", sa.SmallInteger),
    *(required(name, sa.REAL) for name in ("q_home", "q_away", "q_neither", "impact")),
)

ratings = part_of(
    games, "hockey_ratings", key("player_number", sa.SmallInteger), required("gim", sa.Double)
)

salaries = sa.Table(
    "hockey_salaries",
    metadata,
    key("provider_player_id", sa.Text),
    key("season_year", sa.Integer),
    required("salary", sa.Double),
    optional("position", sa.Text),
)

HOCKEY = SchemaPart("touchline.systems.hockey", vocabularies=[HockeyAction])
