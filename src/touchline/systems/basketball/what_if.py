"""DeepHoops with one player's embedding in another's place."""

from dataclasses import replace

import numpy as np
import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.core.results import ResultSet
from touchline.sql.schema import may_write
from touchline.systems.basketball.possessions import read_possessions
from touchline.systems.basketball.questions import embedded, find_embedded
from touchline.systems.basketball.vocabulary import Terminal
from touchline.systems.shared import trained

MAX_GAMES = 10
_GAMES = sa.text("""
    select game_id from basketball_players join basketball_games using (game_id, provider, season)
    where provider || ':' || provider_player_id = :player and not is_selected
    order by season desc nulls last, provider_match_id desc limit :games
""")


def what_if(connection: sa.Connection, name: str, instead: str) -> ResultSet:
    """Over his latest games' offence. Everyone moves as they did."""
    require_extra("deep", "what-if")
    if not may_write(connection):
        raise TouchlineError("what-if reads the stored frames, which takes the owner's login")
    from touchline.systems.basketball.models.deephoops import UNKNOWN, DeepHoops, Windows

    model = DeepHoops.of(trained.load(connection, "basketball", "deephoops"))
    known = embedded(connection, model.learned)
    him, other = find_embedded(name, known), find_embedded(instead, known)
    games = connection.scalars(_GAMES, {"player": him, "games": MAX_GAMES}).all()
    played = [p for p in read_possessions(connection, games) if him in p.players[:5]]
    if not played:
        raise TouchlineError(f"{name} has no stored possession on offence")
    rows = []
    for player in (him, other):
        swapped = [
            replace(p, players=[player if id == him else id for id in p.players]) for p in played
        ]
        windows = Windows(swapped, model.learned["players"])
        endings = model.chances(windows)[windows.labels != UNKNOWN, 1:].sum(axis=0, dtype=float)
        shares = endings / endings.sum()
        points = float(shares @ np.array(model.learned["points"][1:]))
        rows.append(
            [next(p.name for p in known if p.id == player), len(played), *shares.tolist(), points]
        )
    return ResultSet(
        ["player", "possessions", *(it.name.lower() for it in Terminal if it), "points"], rows
    )
