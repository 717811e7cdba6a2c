"""Basketball: one tracking store, and what DeepHoops and the ghosts make of it."""

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import ARRAY

from touchline.sql.catalogue import SchemaPart
from touchline.sql.tables.base import key, optional, required
from touchline.systems.basketball.vocabulary import Terminal
from touchline.systems.shared.tables import games_table, part_of


def _frame_columns() -> list[sa.Column[object]]:
    reals = "xs", "ys", "heights", "shot_clocks"
    numbers = required("player_numbers", ARRAY(sa.SmallInteger))
    return [numbers, *(required(name, ARRAY(sa.REAL)) for name in reals)]


games = games_table(
    "basketball_games",
    optional("season", sa.Text),
    required("team_names", ARRAY(sa.Text)),
    required("is_selected", sa.Boolean),
    optional("log_digest", sa.Text),
    required("valued_by", ARRAY(sa.Text), default="'{}'::text[]"),
)

players = part_of(
    games,
    "basketball_players",
    key("player_number", sa.SmallInteger),
    required("provider_player_id", sa.Text),
    required("player", sa.Text),
    required("side", sa.SmallInteger),
    required("provider_team_id", sa.Text),
)

tapes = part_of(
    games,
    "basketball_tapes",
    key("tape", sa.SmallInteger),
    required("period", sa.SmallInteger),
    required("game_clock", sa.REAL),
    required("frames", sa.Integer),
    *_frame_columns(),
)

logs = games_table("basketball_logs")

plays = part_of(
    logs,
    "basketball_plays",
    key("seq", sa.SmallInteger),
    required("period", sa.SmallInteger),
    required("game_clock", sa.REAL),
    required("terminal_id", sa.SmallInteger),
    required("provider_player_id", sa.Text),
    required("provider_team_id", sa.Text),
    required("points", sa.SmallInteger),
    required("is_foul", sa.Boolean),
)

possessions = part_of(
    games,
    "basketball_possessions",
    key("possession", sa.SmallInteger),
    required("period", sa.SmallInteger),
    optional("game_clock", sa.REAL),
    required("side", sa.SmallInteger),
    required("terminal_id", sa.SmallInteger),
    optional("points", sa.REAL),
    optional("shot_points", sa.REAL),
    optional("lead", sa.REAL),
    required("frames", sa.Integer),
    *_frame_columns(),
    required("holders", ARRAY(sa.SmallInteger)),
    required("fouls", ARRAY(sa.REAL)),
    required("minutes_played", ARRAY(sa.REAL)),
)

values = part_of(
    games,
    "basketball_values",
    key("possession", sa.SmallInteger),
    required("expected_points", ARRAY(sa.REAL)),
)

actions = part_of(
    games,
    "basketball_actions",
    key("seq", sa.Integer),
    required("possession", sa.SmallInteger),
    required("frame", sa.SmallInteger),
    required("action", sa.Text),
    required("player_number", sa.SmallInteger),
    required("value", sa.Double),
)

defence = part_of(
    games,
    "basketball_defence",
    key("possession", sa.SmallInteger),
    key("player_number", sa.SmallInteger),
    required("frames", sa.Integer),
    required("ghost_distance", sa.Double),
    optional("points_above_ghost", sa.Double),
)

BASKETBALL = SchemaPart("touchline.systems.basketball", vocabularies=[Terminal])
