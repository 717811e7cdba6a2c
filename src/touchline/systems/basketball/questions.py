"""Who adds points without shooting, who defends like the league, and who is like whom."""

from typing import Any

import numpy as np
import sqlalchemy as sa

from touchline.analytics.lookup import find_among
from touchline.core.errors import TouchlineError
from touchline.core.results import ResultSet
from touchline.systems.shared import trained
from touchline.systems.shared.listing import Floor, Ranking, Selection

OFFENCE = "points_added", "by_passes", "by_screens", "by_cuts"
DEFENCE = "ghost_distance", "points_above_ghost"
_PLAYERS = sa.text("""
    select provider || ':' || provider_player_id as id, max(player) as name, null as full_name,
        string_agg(distinct team, ', ') as about
    from basketball_players
    group by provider, provider_player_id
""")


_ATTACKERS = Ranking(
    "basketball_ratings", f"player, team, season, possessions, {', '.join(OFFENCE)}", OFFENCE
)
_DEFENDERS = Ranking(
    "basketball_ratings",
    f"player, team, season, possessions_defended, shots_defended, {', '.join(DEFENCE)}",
    DEFENCE,
    is_lowest_first=True,
)


def top(
    connection: sa.Connection, by: str, selection: Selection, min_possessions: int, limit: int
) -> ResultSet:
    """The best `limit` attackers by one of OFFENCE."""
    return _ATTACKERS.rows(connection, by, selection, Floor("possessions", min_possessions), limit)


def defenders(
    connection: sa.Connection, by: str, selection: Selection, min_possessions: int, limit: int
) -> ResultSet:
    """The `limit` defenders who are lowest by one of DEFENCE."""
    floor = Floor("possessions_defended", min_possessions)
    return _DEFENDERS.rows(connection, by, selection, floor, limit)


def similar(connection: sa.Connection, name: str, limit: int = 10) -> ResultSet:
    learned = trained.load(connection, "basketball", "deephoops").learned
    known = embedded(connection, learned)
    him = find_embedded(name, known)
    places = dict(zip(learned["players"], np.array(learned["embeddings"]), strict=True))
    rows = [
        (p.name, p.about, float(np.linalg.norm(places[p.id] - places[him])), p.id)
        for p in known
        if p.id != him
    ]
    return ResultSet(
        ["player", "team", "distance", "player_id"], sorted(rows, key=lambda row: row[2])[:limit]
    )


def embedded(connection: sa.Connection, learned: dict[str, Any]) -> list[sa.Row[Any]]:
    ids = set(learned["players"])
    return [player for player in connection.execute(_PLAYERS) if player.id in ids]


def find_embedded(name: str, known: list[sa.Row[Any]]) -> str:
    try:
        return find_among("player", str(name), known)
    except TouchlineError as error:
        raise TouchlineError(
            f"{error}\nOnly those whom DeepHoops trained on have an embedding."
        ) from None
