"""Football with tracking: a frame for each action, and what was made of each pass."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from touchline.sql.catalogue import SchemaPart
from touchline.sql.tables.base import key, optional, required
from touchline.systems.shared.tables import games_table, part_of

games = games_table(
    "pass_games",
    optional("competition", sa.Text),
    optional("season", sa.Text),
    required("team_names", ARRAY(sa.Text)),
)

players = part_of(
    games,
    "pass_players",
    key("player_number", sa.SmallInteger),
    required("provider_player_id", sa.Text),
    required("player", sa.Text),
    required("side", sa.SmallInteger),
    required("minutes", sa.Double),
)

actions = part_of(
    games,
    "pass_actions",
    key("seq", sa.Integer),
    required("source_event_id", sa.Text),
    required("period", sa.SmallInteger),
    required("seconds", sa.Double),
    required("side", sa.SmallInteger),
    required("is_pass", sa.Boolean),
    required("is_completed", sa.Boolean),
    required("is_first_time", sa.Boolean),
    required("is_header", sa.Boolean),
    required("led_to_shot", sa.Boolean),
    required("actor_number", sa.SmallInteger),
    required("target_number", sa.SmallInteger),
    required("receiver_number", sa.SmallInteger),
    optional("end_x", sa.REAL),
    optional("end_y", sa.REAL),
    required("player_numbers", ARRAY(sa.SmallInteger)),
    *(required(name, ARRAY(sa.REAL)) for name in ("xs", "ys", "vxs", "vys")),
)

values = part_of(
    games,
    "pass_values",
    key("seq", sa.Integer),
    required("target_number", sa.SmallInteger),
    required("is_inferred", sa.Boolean),
    required("context", sa.Text),
    optional("block", sa.Text),
    optional("risk", sa.Double),
    optional("reward", sa.Double),
    required("option_risks", ARRAY(sa.REAL)),
    required("option_rewards", ARRAY(sa.REAL)),
)

formations = part_of(
    games,
    "pass_formations",
    key("side", sa.SmallInteger),
    key("has_ball", sa.Boolean),
    key("role_number", sa.SmallInteger),
    required("shape", sa.Text),
    required("cluster", sa.SmallInteger),
    required("frames", sa.Integer),
    *(required(name, sa.Double) for name in ("x", "y", "x_spread", "y_spread")),
    required("player_number", sa.SmallInteger),
)

PASSES = SchemaPart("touchline.systems.passes")
