"""One team's season: its place, its form, how it plays, and its squad."""

import logging
from collections.abc import Sequence
from statistics import fmean
from typing import Any

import sqlalchemy as sa

from touchline.analytics.lookup import find_team, rated_metric, rated_seasons, rows_within
from touchline.analytics.player_stats import NO_STATS
from touchline.analytics.scouting.filters import age_on
from touchline.core.errors import TouchlineError
from touchline.core.positions import DetailedPosition
from touchline.core.results import ResultSet
from touchline.models.stats.statistic import Rate
from touchline.models.stats.teams import TEAM_STATS
from touchline.sql.results import fetch

FORM_MATCHES = 5
_STANDING = [
    *("place", "team", "competition", "season", "played", "won", "drawn", "lost", "points"),
    *("goals", "goals_against", "goal_difference", "xg", "xg_against", "form", "team_id"),
]
# The statistics that describe a style, and whether the lowest is ranked first.
_STYLE = {
    **dict.fromkeys(["npxg", "shots", "set_piece_xg"], False),
    **dict.fromkeys(["npxg_against", "shots_against", "set_piece_xg_against"], True),
    **dict.fromkeys(["possession_share", "field_tilt", "directness"], False),
    "ppda": True,
}

_OWN_SEASONS = sa.text("select competition, season from team_season_stats where team_id = :team_id")
_LEAGUE = sa.text("""
    select * from team_season_stats
    where (competition, season) = (:competition, :season)
    order by place, team
""")
_HELD = sa.text("""
    select count(*) from matches where (competition, season) = (:competition, :season) and is_held
""")
_FORM = """
    select
        cast(kickoff_at at time zone 'UTC' as date) as date, opponent,
        case when is_home then 'home' else 'away' end as venue, result, goals, goals_against, xg,
        xg_against, possession_share, match_id
    from team_match_stats
    where (competition, season, team_id) = (:competition, :season, :team_id)
    order by kickoff_at desc
    limit :limit
"""
_SQUAD = """
    select
        position, detailed_position, player, birth_date as age, matches, starts, minutes, rating,
        goals, assists, npxg, xa, goals_prevented, player_id
    from player_season_stats
    join players using (player_id)
    left join (
        select competition, season, player_id, team_id, per90 as rating
        from outfield_ratings
        where metric = :metric
    ) as rated using (competition, season, player_id, team_id)
    where (competition, season, team_id) = (:competition, :season, :team_id) and minutes > 0
    order by array_position(:positions, detailed_position), position, minutes desc, player
"""

log = logging.getLogger(__name__)


def review_team(
    connection: sa.Connection,
    team: str | int,
    metric: str,
    *,
    competition: str | None = None,
    season: str | None = None,
) -> dict[str, ResultSet]:
    """The tables `season`, `form`, `style`, `squad` and `table`, by default of its latest league.

    `style` has figures for a match, beside the league's mean and the team's rank. The squad's
    `rating` is in goals per 90 minutes.
    """
    metric = rated_metric(connection, metric)
    team_id = find_team(connection, team)
    played_in = set(connection.execute(_OWN_SEASONS, {"team_id": team_id}))
    own = [s for s in rated_seasons(connection) if (s.competition, s.season) in played_in]
    if not own:
        raise TouchlineError(NO_STATS)
    chosen = max(rows_within(own, competition, season), key=lambda s: (s.is_league, s.last_day))
    which = {"competition": chosen.competition, "season": chosen.season, "team_id": team_id}

    league = connection.execute(_LEAGUE, which).all()
    [standing] = [row for row in league if row.team_id == team_id]
    if held := connection.scalar(_HELD, which):
        log.warning(
            "Matches of this season that are held back: %d. They have no statistics, and count in "
            "the table only if their final score is known. See `touchline status held`.",
            held,
        )
    positions = list(map(str, DetailedPosition))
    squad = fetch(connection, _SQUAD, **which, metric=metric, positions=positions)
    with_ages = [p | {"age": age_on(chosen.last_day, p["age"])} for p in squad.records()]
    return {
        "season": _standings([standing]),
        "form": fetch(connection, _FORM, **which, limit=FORM_MATCHES),
        "style": _style(standing, league),
        "squad": ResultSet(squad.columns, [list(player.values()) for player in with_ages]),
        "table": _standings(league),
    }


def _standings(teams: Sequence[sa.Row[Any]]) -> ResultSet:
    return ResultSet(_STANDING, [[getattr(team, name) for name in _STANDING] for team in teams])


def _style(team: sa.Row[Any], league: Sequence[sa.Row[Any]]) -> ResultSet:
    rows = []
    for name, is_lowest_first in _STYLE.items():
        if (own := _in_a_match(team, name)) is not None:
            known = [figure for each in league if (figure := _in_a_match(each, name)) is not None]
            ahead = sum(figure < own if is_lowest_first else figure > own for figure in known)
            rows.append([name, TEAM_STATS[name].label, own, fmean(known), ahead + 1])
    return ResultSet(["stat", "label", "per_match", "league_mean", "rank"], rows)


def _in_a_match(team: sa.Row[Any], name: str) -> float | None:
    """A count's mean for a match, or a rate as it is."""
    figure = getattr(team, name)
    return figure if figure is None or isinstance(TEAM_STATS[name], Rate) else figure / team.matches
