"""Who adds points without shooting, who defends like the league, and who is like whom."""

from typing import Any

import numpy as np
import sqlalchemy as sa

from touchline.analytics.lookup import find_among
from touchline.core.errors import TouchlineError
from touchline.core.results import ResultSet
from touchline.systems.shared import model_store
from touchline.systems.shared.listing import Minimum, Ranking, Selection

OFFENCE_MEASURES = "points_added", "by_passes", "by_screens", "by_cuts"
DEFENCE_MEASURES = "ghost_distance", "points_above_ghost"
_PLAYERS = sa.text("""
    select provider || ':' || provider_player_id as id, max(player) as name, null as full_name,
        string_agg(distinct team, ', ') as about
    from basketball_players
    group by provider, provider_player_id
""")


_ATTACKERS = Ranking(
    "basketball_ratings",
    f"player, team, season, possessions, {', '.join(OFFENCE_MEASURES)}",
    OFFENCE_MEASURES,
)
_DEFENDERS = Ranking(
    "basketball_ratings",
    f"player, team, season, possessions_defended, shots_defended, {', '.join(DEFENCE_MEASURES)}",
    DEFENCE_MEASURES,
    is_lowest_first=True,
)


def top(
    connection: sa.Connection, by: str, selection: Selection, min_possessions: int, limit: int
) -> ResultSet:
    """The best `limit` attackers by one of OFFENCE_MEASURES."""
    return _ATTACKERS.rows(
        connection, by, selection, Minimum("possessions", min_possessions), limit
    )


def defenders(
    connection: sa.Connection, by: str, selection: Selection, min_possessions: int, limit: int
) -> ResultSet:
    """The `limit` defenders who are lowest by one of DEFENCE_MEASURES."""
    minimum = Minimum("possessions_defended", min_possessions)
    return _DEFENDERS.rows(connection, by, selection, minimum, limit)


def similar(connection: sa.Connection, name: str, limit: int = 10) -> ResultSet:
    """The `limit` players whose DeepHoops embeddings are nearest to his, by Euclidean distance."""
    learned = model_store.load(connection, "basketball", "deephoops").learned
    players = embedded_players(connection, learned)
    player_id = find_embedded(name, players)
    embeddings = dict(zip(learned["players"], np.array(learned["embeddings"]), strict=True))
    others = [other for other in players if other.id != player_id]
    distance = {
        other.id: float(np.linalg.norm(embeddings[other.id] - embeddings[player_id]))
        for other in others
    }
    nearest = sorted(others, key=lambda other: distance[other.id])[:limit]
    rows = [(other.name, other.about, distance[other.id], other.id) for other in nearest]
    return ResultSet(["player", "team", "distance", "player_id"], rows)


def embedded_players(connection: sa.Connection, learned: dict[str, Any]) -> list[sa.Row[Any]]:
    """The stored players who have an embedding in `learned`, which is DeepHoops' parameters."""
    ids = set(learned["players"])
    return [player for player in connection.execute(_PLAYERS) if player.id in ids]


def find_embedded(name: str, known: list[sa.Row[Any]]) -> str:
    """The id, as provider:id, of the one among `known` whom the user's `name` stands for."""
    try:
        return find_among("player", str(name), known)
    except TouchlineError as error:
        raise TouchlineError(
            f"{error}\nOnly those whom DeepHoops trained on have an embedding."
        ) from None
