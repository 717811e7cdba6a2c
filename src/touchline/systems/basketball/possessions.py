"""Stored possessions, as the models take them."""

from collections.abc import Sequence

import numpy as np
import sqlalchemy as sa

from touchline.sql.copy import read_arrays
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import HOOP

_SOURCE = """
    unnest(cast(%(games)s as integer[])) with ordinality as wanted (game_id, place)
    join store.basketball_possessions using (game_id)
    join store.basketball_games using (game_id)
    order by place, possession
"""
_FACTS = """
    game_id, possession, provider, frames, terminal_id, is_selected, player_numbers,
    coalesce(points, 'nan') as points, coalesce(shot_points, 'nan') as shot_points,
    coalesce(lead, 'nan') as lead, coalesce(game_clock, 'nan') as game_clock
"""
_ARRAYS = {"xs": "f4", "ys": "f4", "holders": "i2"} | dict.fromkeys(
    ["heights", "shot_clocks", "fouls", "minutes_played"], "f4"
)
_PLAYERS = sa.text("""
    select game_id, player_number, provider_player_id from store.basketball_players
    where game_id = any(:games)
""")


def read_possessions(connection: sa.Connection, game_ids: Sequence[int]) -> list[Possession]:
    """In the order of the games given."""
    games = {"games": list(map(int, game_ids))}
    rows = connection.exec_driver_sql(f"select {_FACTS} from {_SOURCE}", games).all()
    ids = {(game, number): id for game, number, id in connection.execute(_PLAYERS, games)}
    x, y, holders, heights, clocks, fouls, minutes = read_arrays(
        connection, _ARRAYS, _SOURCE, **games
    )
    at, end, found = (x + 1j * y - HOOP).reshape(-1, 11), 0, []
    for place, row in enumerate(rows):
        frames, ten = slice(end, end := end + row.frames), slice(10 * place, 10 * place + 10)
        possession = Possession(
            at[frames],
            holders[frames],
            heights[frames],
            clocks[frames],
            row.game_clock,
            row.lead,
            fouls[ten],
            minutes[ten],
            row.game_id,
            row.possession,
            [f"{row.provider}:{ids[row.game_id, number]}" for number in row.player_numbers],
            np.array(row.player_numbers),
            row.terminal_id,
            row.points,
            row.shot_points,
            row.is_selected,
        )
        found.append(possession)
    return found
