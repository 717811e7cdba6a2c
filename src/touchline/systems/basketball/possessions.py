"""Stored possessions, as the models take them."""

from collections.abc import Sequence

import numpy as np
import sqlalchemy as sa

from touchline.sql.copy import read_arrays
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import HOOP, PLAYERS, SLOTS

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
_ARRAYS = {
    "xs": "f4",
    "ys": "f4",
    "holders": "i2",
    "heights": "f4",
    "shot_clocks": "f4",
    "fouls": "f4",
    "minutes_played": "f4",
}
_PLAYER_IDS = sa.text("""
    select game_id, player_number, provider_player_id from store.basketball_players
    where game_id = any(:games)
""")


def read_possessions(connection: sa.Connection, game_ids: Sequence[int]) -> list[Possession]:
    """Every possession of these games, in the order of `game_ids` and then of play."""
    games = {"games": list(map(int, game_ids))}
    rows = connection.exec_driver_sql(f"select {_FACTS} from {_SOURCE}", games).all()
    ids = {(game, number): id for game, number, id in connection.execute(_PLAYER_IDS, games)}
    # Each of these holds every possession's array, end to end.
    x, y, holders, heights, shot_clocks, fouls, minutes = read_arrays(
        connection, _ARRAYS, _SOURCE, **games
    )
    positions = (x + 1j * y - HOOP).reshape(-1, SLOTS)
    possessions = []
    first_frame = 0
    for index, row in enumerate(rows):
        frames = slice(first_frame, first_frame + row.frames)
        players = slice(PLAYERS * index, PLAYERS * (index + 1))
        possession = Possession(
            positions=positions[frames],
            holders=holders[frames],
            heights=heights[frames],
            shot_clocks=shot_clocks[frames],
            game_clock=row.game_clock,
            lead=row.lead,
            fouls=fouls[players],
            minutes_played=minutes[players],
            game_id=row.game_id,
            number=row.possession,
            players=[f"{row.provider}:{ids[row.game_id, n]}" for n in row.player_numbers],
            player_numbers=np.array(row.player_numbers),
            terminal=row.terminal_id,
            points=row.points,
            shot_points=row.shot_points,
            is_selected=row.is_selected,
        )
        possessions.append(possession)
        first_frame = frames.stop
    return possessions
