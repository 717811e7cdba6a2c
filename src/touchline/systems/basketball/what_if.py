"""DeepHoops with one player's embedding in another's place."""

from dataclasses import replace

import numpy as np
import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.core.results import ResultSet
from touchline.sql.schema import may_write
from touchline.systems.basketball.possessions import read_possessions
from touchline.systems.basketball.questions import embedded_players, find_embedded
from touchline.systems.basketball.vocabulary import TEAM_SIZE, Terminal
from touchline.systems.shared import model_store

MAX_GAMES = 10
_GAMES = sa.text("""
    select game_id from basketball_players join basketball_games using (game_id, provider, season)
    where provider || ':' || provider_player_id = :player and not is_selected
    order by season desc nulls last, provider_match_id desc limit :games
""")


def what_if(connection: sa.Connection, name: str, instead: str) -> ResultSet:
    """How a player's possessions end with his own embedding, and with that of `instead`.

    Each of the two rows has the share of each terminal action, and the points that they are worth.
    It covers his latest MAX_GAMES games, in which everyone moves as they really did.
    """
    require_extra("deep", "what-if")
    if not may_write(connection):
        raise TouchlineError("what-if reads the stored frames, which takes the owner's login")
    from touchline.systems.basketball.models.deephoops import UNKNOWN, DeepHoops, Windows

    model = DeepHoops.from_stored(model_store.load(connection, "basketball", "deephoops"))
    known = embedded_players(connection, model.learned)
    names = {player.id: player.name for player in known}
    own_id, other_id = find_embedded(name, known), find_embedded(instead, known)
    games = connection.scalars(_GAMES, {"player": own_id, "games": MAX_GAMES}).all()
    played = [p for p in read_possessions(connection, games) if own_id in p.players[:TEAM_SIZE]]
    if not played:
        raise TouchlineError(f"{name} has no stored possession on offence")
    rows = []
    for player_id in (own_id, other_id):
        swapped = []
        for possession in played:
            players = [player_id if id == own_id else id for id in possession.players]
            swapped.append(replace(possession, players=players))
        windows = Windows(swapped, model.learned["players"])
        chances = model.chances(windows)[windows.labels != UNKNOWN]
        endings = chances[:, 1:].sum(axis=0, dtype=float)  # without null, which is first
        shares = endings / endings.sum()
        points = float(shares @ np.array(model.learned["points"][1:]))
        rows.append([names[player_id], len(played), *shares.tolist(), points])
    terminals = [terminal.name.lower() for terminal in Terminal if terminal != Terminal.NULL]
    return ResultSet(["player", "possessions", *terminals, "points"], rows)
