"""Who passes well, by what models, and in which formations."""

import sqlalchemy as sa

from touchline.core.results import ResultSet
from touchline.sql.results import fetch
from touchline.systems.shared.listing import Minimum, Ranking, Selection

MEASURES = (
    "total_passes_added",
    "passing_plus_minus",
    "passes_received_added",
    "difficult_pass_completion",
    "dangerous_made",
    "dangerous_received",
)
_PASSERS = Ranking(
    "pass_ratings",
    f"player, team, competition, season, minutes, risk_minutes, passes, {', '.join(MEASURES)}",
    MEASURES,
)


def top(
    connection: sa.Connection, by: str, selection: Selection, min_minutes: float, limit: int
) -> ResultSet:
    """The best `limit` by one of MEASURES, with `min_minutes` in matches that have the measure."""
    minutes = "minutes" if by.lower().startswith("dangerous") else "risk_minutes"
    return _PASSERS.rows(connection, by, selection, Minimum(minutes, min_minutes), limit)


def coefficients(connection: sa.Connection) -> ResultSet:
    """Each feature's effect in the logistic models of risk and reward, the strongest first."""
    return fetch(
        connection, "select * from pass_coefficients order by model desc, abs(ln(odds_ratio)) desc"
    )


def formations(connection: sa.Connection) -> ResultSet:
    """Each team's shape in each match, with and without the ball."""
    return fetch(
        connection,
        """
        select distinct game_id, provider_match_id, team, has_ball, shape, cluster, frames
        from pass_formations join pass_games using (game_id)
        order by provider_match_id, team, has_ball
        """,
    )
