"""Who passes well, by what models, and in which formations."""

import sqlalchemy as sa

from touchline.analytics.listing import listing
from touchline.sql.results import Table, fetch

MEASURES = (
    "total_passes_added",
    "passing_plus_minus",
    "passes_received_added",
    "difficult_pass_completion",
    "dangerous_made",
    "dangerous_received",
)
MIN_MINUTES = 60


def top(
    connection: sa.Connection,
    by: str = MEASURES[0],
    *,
    min_minutes: float = MIN_MINUTES,
    limit: int = 20,
    **within: str | None,
) -> Table:
    minutes = "minutes" if by.lower().startswith("dangerous") else "risk_minutes"
    columns = (
        f"player, team, competition, season, minutes, risk_minutes, passes, {', '.join(MEASURES)}"
    )
    return listing(
        connection, "pass_ratings", columns, MEASURES, by, (minutes, min_minutes), limit, within
    )


def coefficients(connection: sa.Connection) -> Table:
    return fetch(
        connection, "select * from pass_coefficients order by model desc, abs(ln(odds_ratio)) desc"
    )


def formations(connection: sa.Connection) -> Table:
    return fetch(
        connection,
        """
        select distinct game_id, provider_match_id, team, has_ball, shape, cluster, frames
        from pass_formations join pass_games using (game_id)
        order by provider_match_id, team, has_ball
        """,
    )
