"""One match: the score, both sides' statistics, the best players and the key moments."""

import logging
import re
from typing import Any

import sqlalchemy as sa

from touchline.analytics.lookup import find_team, rated_metric, rows_within
from touchline.core.errors import TouchlineError
from touchline.core.results import ResultSet
from touchline.models.stats.teams import TEAM_STATS
from touchline.sql.queries import query
from touchline.sql.results import fetch

BIG_CHANCE_XG = 0.3  # a shot that did not score is a key moment from this xG
_SHOWN = [
    *("xg", "npxg", "shots", "shots_on_target", "set_piece_xg", "corners", "possession_share"),
    *("passes", "passes_completed", "field_tilt", "ppda", "directness"),
]
_BETWEEN_TEAMS = re.compile(r"\s+(?:vs?\.?|-)\s+", re.IGNORECASE)

_BY_ID = sa.text("""
    select match_id, competition, season, provider || ':' || provider_match_id as label
    from matches
    where :wanted in (
        cast(match_id as text), provider_match_id, provider || ':' || provider_match_id
    )
""")
_OF_TEAM = sa.text("""
    select match_id, competition, season, home_team_id, away_team_id
    from matches
    where :team_id in (home_team_id, away_team_id)
    order by kickoff_at
""")
_SCORE = """
    select
        cast(m.kickoff_at at time zone 'UTC' as date) as date, m.competition, m.season, home_team,
        home_goals, away_goals, away_team, xg as home_xg, xg_against as away_xg, m.is_held, match_id
    from matches as m
    left join (select * from team_match_stats where is_home) as home using (match_id)
    where match_id = :match_id
"""
_SIDES = sa.text("""
    select * from team_match_stats where match_id = :match_id and not is_held order by not is_home
""")
_PLAYERS = """
    select
        player, team, position, detailed_position, minutes, rating, goals, assists, shots, xg, xa,
        key_passes, progressive_passes, tackles, interceptions, saves, goals_prevented, player_id
    from player_match_stats
    left join (
        select match_id, player_id, value as rating
        from player_match_ratings
        where metric = :metric and position <> 'GK'
    ) as rated using (match_id, player_id)
    where match_id = :match_id and minutes > 0
    order by rating desc nulls last, player
"""

log = logging.getLogger(__name__)


def review_match(
    connection: sa.Connection,
    match: str | int,
    away: str | int | None,
    metric: str,
    *,
    competition: str | None = None,
    season: str | None = None,
) -> dict[str, ResultSet]:
    """The tables `score`, `teams`, `players` and `moments` of the match that a user means.

    `match` is an id; or a team, for its latest match; or the home team, with `away` or as in
    "Arsenal v Chelsea", for their latest meeting there. The players' `rating` is in goals.
    """
    metric = rated_metric(connection, metric)
    found = _matches_meant(connection, str(match).strip(), away)
    match_id = rows_within(found, competition, season)[-1].match_id
    score = fetch(connection, _SCORE, match_id=match_id)
    if score.records()[0]["is_held"]:
        log.warning("This match is held back, and has no statistics; see `touchline status held`.")
    sides = connection.execute(_SIDES, {"match_id": match_id}).all()
    teams = [[name, TEAM_STATS[name].label, *(getattr(s, name) for s in sides)] for name in _SHOWN]
    return {
        "score": score,
        "teams": ResultSet(["stat", "label", "home", "away"], teams if sides else []),
        "players": fetch(connection, _PLAYERS, match_id=match_id, metric=metric),
        "moments": fetch(connection, query("moments"), match_id=match_id, big_chance=BIG_CHANCE_XG),
    }


def _matches_meant(
    connection: sa.Connection, match: str, away: str | int | None
) -> list[sa.Row[Any]]:
    """The matches that fit, in order of play. It raises if none does."""
    if away is None:
        by_id = list(connection.execute(_BY_ID, {"wanted": match}))
        if len(by_id) > 1:
            labels = ", ".join(sorted(row.label for row in by_id))
            raise TouchlineError(f"{match} fits several matches; write one of: {labels}")
        if by_id:
            return by_id
        if match.isdecimal() or ":" in match:
            raise TouchlineError(f"no stored match has the id {match}")
        if len(teams := _BETWEEN_TEAMS.split(match)) == 2:
            match, away = teams

    team_id = find_team(connection, match)
    played = list(connection.execute(_OF_TEAM, {"team_id": team_id}))
    if away is not None:
        sides = (team_id, find_team(connection, away))
        played = [row for row in played if (row.home_team_id, row.away_team_id) == sides]
    if not played:
        raise TouchlineError(f"no stored match has {match} at home" + (f" to {away}" * bool(away)))
    return played
