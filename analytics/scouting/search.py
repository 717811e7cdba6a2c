"""A shortlist: the players who pass a scout's filters, by position, age, price and statistics."""

import operator
from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from touchline.analytics.lookup import rated_metric, rated_seasons, rows_within
from touchline.analytics.player_stats import NO_STATS, USUAL_FOR_KEEPERS, stat_named
from touchline.analytics.scouting.filters import PRICES, Filters, age_on, values_of
from touchline.core.errors import TouchlineError
from touchline.core.positions import chosen_positions
from touchline.core.results import ResultSet
from touchline.models.stats.players import PLAYER_STATS
from touchline.sql.queries import query
from touchline.sql.stat_columns import per90

_WHO = ["player", "team", "competition", "season", "position", "detailed_position", "age", "foot"]
_ALWAYS_SHOWN = ["rating", "goals", "assists", "npxg", "xa"]
# What else can be limited or sorted by, and whether less is better.
_FACTS = {"rating": False, "minutes": False, "height_cm": False}
_FACTS |= {"age": True, "market_value": True, "wage": True}
# A league whose last match was this long before another's has no season of the present.
_STALE = timedelta(days=365)

_PLAYERS = """
    select
        player_id, team_id, player, team, competition, season, position, detailed_position, minutes,
        is_regular, birth_date, foot, height_cm, rating {figures}
    from player_season_stats
    join players using (player_id)
    left join (
        select competition, season, player_id, team_id, per90 as rating
        from outfield_ratings
        where metric = :metric
    ) as rated using (competition, season, player_id, team_id)
    where (competition, season) = (:competition, :season) and minutes > 0
"""
_PERCENTILES = sa.text("""
    select player_id, team_id, stat, percentile
    from player_season_percentiles
    where (competition, season) = (:competition, :season) and stat = any(:stats)
""")


def search(
    connection: sa.Connection,
    metric: str,
    filters: Filters,
    *,
    season: str | None = None,
    min_minutes: float | None = None,
    at_least: Mapping[str, float],
    at_most: Mapping[str, float],
    sort: str | None = None,
    show: Sequence[str] = (),
    limit: int | None = None,
) -> ResultSet:
    """A row for each season at a club that passes every filter, with the best by `sort` first.

    `at_least`, `at_most`, `sort` and `show` name figures: a statistic, alone or with _per90 or
    _percentile after it, or one of the facts above. Without `min_minutes`, regulars are listed.
    """
    metric = rated_metric(connection, metric)
    is_for_keepers = bool(filters.position and chosen_positions(filters.position).codes == ["GK"])
    usual = USUAL_FOR_KEEPERS[:4] if is_for_keepers else _ALWAYS_SHOWN
    limits = [(_figure(name), operator.ge, bound) for name, bound in at_least.items()]
    limits += [(_figure(name), operator.le, bound) for name, bound in at_most.items()]
    sorted_by = _figure(sort) if sort else usual[0]
    figures = [*usual, *(name for name, _, _ in limits), sorted_by, *map(_figure, show)]

    players = [
        player
        for each in _seasons(connection, filters.competition, season)
        for player in _players(connection, each, metric, figures)
    ]
    if not players:
        raise TouchlineError(NO_STATS)
    for name in [name for name, _, _ in limits] + ([sorted_by] if sort else []):
        values_of(players, name)  # or an empty list would seem to say that nobody is that good

    listed = [
        player
        for player, is_admitted in zip(players, filters.admit(players), strict=True)
        if is_admitted
        and (player["is_regular"] if min_minutes is None else player["minutes"] >= min_minutes)
        and all(player[name] is not None and holds(player[name], n) for name, holds, n in limits)
    ]
    sign = 1 if _is_less_better(sorted_by) else -1
    listed.sort(
        key=lambda p: (p[sorted_by] is None, sign * (p[sorted_by] or 0), -p["minutes"], p["player"])
    )
    columns = list(dict.fromkeys([*_WHO, "minutes", *PRICES, *figures, "player_id"]))
    rows = [[rank, *(p[name] for name in columns)] for rank, p in enumerate(listed[:limit], 1)]
    return ResultSet(["rank", *columns], rows)


def _figure(wanted: str) -> str:
    """The figure's name as its column has it. It raises if there is no such figure."""
    name = wanted.strip().lower()
    if name in _FACTS:
        return name
    stat, form = _split(name)
    return stat_named(stat) + form


def _split(figure: str) -> tuple[str, str]:
    """The statistic, and what follows it: "_per90", "_percentile" or nothing."""
    stat = figure.removesuffix("_per90").removesuffix("_percentile")
    return stat, figure[len(stat) :]


def _is_less_better(figure: str) -> bool:
    if figure in _FACTS:
        return _FACTS[figure]
    stat, form = _split(figure)
    return PLAYER_STATS[stat].is_bad and form != "_percentile"


def _seasons(
    connection: sa.Connection, competition: str | None, season: str | None
) -> list[sa.Row[Any]]:
    """Those that the user named, or else each league's latest. Cups count if there is no league."""
    named = rows_within(rated_seasons(connection), competition, season)
    leagues = [each for each in named if each.is_league] or list(named)
    if season:
        return leagues
    latest = {each.competition: each for each in leagues}
    return [each for each in latest.values() if each.last_day > leagues[-1].last_day - _STALE]


def _players(
    connection: sa.Connection, season: sa.Row[Any], metric: str, figures: list[str]
) -> list[dict[str, Any]]:
    """One competition's season: each player at each club, with his age, prices and `figures`."""
    selected, ranked = "", []
    for figure in sorted(set(figures) - set(_FACTS)):
        stat, form = _split(figure)
        if form == "_percentile":
            ranked.append(stat)
        else:
            selected += f", {per90(PLAYER_STATS[stat]) if form else stat} as {figure}"

    which = {"competition": season.competition, "season": season.season}
    found = connection.execute(
        sa.text(_PLAYERS.format(figures=selected)), which | {"metric": metric}
    )
    prices = connection.execute(query("nearest_prices"), {"year": season.season_year})
    prices_of = {price["player_id"]: price for price in prices.mappings()}
    unknown = dict.fromkeys([*PRICES, *figures])
    players = {
        (row.player_id, row.team_id): {
            **unknown,
            **prices_of.get(row.player_id, {}),
            **row._asdict(),
            "age": age_on(season.last_day, row.birth_date),
        }
        for row in found
    }
    if ranked:
        for row in connection.execute(_PERCENTILES, which | {"stats": ranked}):
            players[row.player_id, row.team_id][f"{row.stat}_percentile"] = row.percentile
    return list(players.values())
