"""Players' statistics for people to read: one player's seasons, or several players side by side."""

from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

import sqlalchemy as sa

from touchline.analytics.lookup import find_player, rated_metric, rated_seasons, rows_within
from touchline.core.errors import TouchlineError
from touchline.core.names import words
from touchline.core.results import ResultSet
from touchline.models.stats.players import FAMILIES, PLAYER_STATS
from touchline.sql.stat_columns import per90

USUAL = [
    *("goals", "assists", "npxg", "xa", "shots", "key_passes", "pass_completion"),
    *("progressive_passes", "progressive_carries", "take_ons_won", "tackles", "interceptions"),
    "aerials_won",
]
USUAL_FOR_KEEPERS = [
    *("goals_prevented", "saves", "save_rate", "goals_conceded", "claims", "sweeps"),
    *("pass_completion", "launch_rate"),
]
NO_STATS = "no statistics are stored yet; run `touchline fit`"

_SPELL = ["player", "team", "competition", "season", "position", "detailed_position", "minutes"]
_LINE = ["stat", "label", "total", "per90", "percentile", "peer_group", "player_id"]
_SPELLS = sa.text(f"""
    select *, array[{", ".join(map(per90, PLAYER_STATS.values()))}] as per90s
    from player_season_stats
    where player_id = :player_id and minutes > 0
    order by season, competition, team
""")
_PERCENTILES = sa.text("""
    select stat, percentile, peer_group
    from player_season_percentiles
    where (competition, season, player_id, team_id) = (:competition, :season, :player_id, :team_id)
""")
_RATING = sa.text("""
    select minutes * per90 / 90 as total, per90
    from outfield_ratings
    where (competition, season, player_id, team_id) = (:competition, :season, :player_id, :team_id)
        and metric = :metric
""")


def stat_named(wanted: str) -> str:
    """The name of the statistic that a user means. It raises, with a hint, if there is none."""
    name = "_".join(words(wanted))
    if name in PLAYER_STATS:
        return name
    alike = get_close_matches(name, PLAYER_STATS)
    hint = f"the nearest are {', '.join(alike)}" if alike else "the view `stats` lists them"
    raise TouchlineError(f"no statistic is called {wanted!r}; {hint}")


def usual_stats(connection: sa.Connection, player_id: int, season: str | None) -> ResultSet:
    """A row for each of a player's seasons at a club, with the totals that are usually quoted."""
    spells = _spells(connection, player_id, None, season)
    columns = [*_SPELL[:-1], "matches", "starts", "minutes", *_usual(spells)]
    return ResultSet(columns, [[getattr(spell, name) for name in columns] for spell in spells])


def every_stat(connection: sa.Connection, player_id: int, season: str | None) -> ResultSet:
    """A row for each known statistic of each of his seasons: total, per 90 and percentile."""
    spells = _spells(connection, player_id, None, season)
    rows = [
        line
        for spell in spells
        for line in _lines(connection, spell, [n for n in PLAYER_STATS if _is_known(n, [spell])])
    ]
    return ResultSet([*_SPELL, *_LINE], rows)


def compare(
    connection: sa.Connection,
    players: Sequence[str | int],
    metric: str,
    *,
    competition: str | None = None,
    season: str | None = None,
    stats: Sequence[str] = (),
) -> ResultSet:
    """A row for each player's rating and statistics, in his latest season or in the one named.

    A player who had two clubs that season has rows for each. `stats` are names of statistics or of
    families, or "all". By default they are the usual ones.
    """
    metric = rated_metric(connection, metric)
    player_ids = dict.fromkeys(find_player(connection, name) for name in players)
    if len(player_ids) < 2:
        raise TouchlineError("name two or more players to compare")
    seasons = {(each.competition, each.season): each for each in rated_seasons(connection)}

    def recency(spell: sa.Row[Any]) -> tuple[bool, int]:
        """A summer's tournament is seldom what a scout means by a player's latest season."""
        its = seasons.get((spell.competition, spell.season))
        return (its.is_league, its.season_year) if its else (False, 0)

    spells = []
    for player_id in player_ids:
        if not (own := _spells(connection, player_id, competition, season)):
            raise TouchlineError(NO_STATS)
        spells += [spell for spell in own if recency(spell) == max(map(recency, own))]

    wanted = [name for each in stats for name in _expanded(each)] or _usual(spells)
    names = [name for name in dict.fromkeys(wanted) if _is_known(name, spells)]
    rows = []
    for spell in spells:
        for total, rate in connection.execute(_RATING, {**spell._mapping, "metric": metric}):
            rating = ["rating", "Rating", total, rate, None, None, spell.player_id]
            rows.append([*(getattr(spell, name) for name in _SPELL), *rating])
        rows += _lines(connection, spell, names)
    return ResultSet([*_SPELL, *_LINE], rows)


def _spells(
    connection: sa.Connection, player_id: int, competition: str | None, season: str | None
) -> Sequence[sa.Row[Any]]:
    """A player's rows of player_season_stats, each with its `per90s`."""
    spells = connection.execute(_SPELLS, {"player_id": player_id}).all()
    try:
        return rows_within(spells, competition, season) if spells else []
    except TouchlineError as error:
        raise TouchlineError(f"for {spells[0].player}, {error}") from None


def _usual(spells: Sequence[sa.Row[Any]]) -> list[str]:
    """The usual statistics for these players: outfield players', goalkeepers' or both."""
    is_keeper = [spell.position == "GK" for spell in spells]
    outfield = [] if spells and all(is_keeper) else USUAL
    return list(dict.fromkeys([*outfield, *(USUAL_FOR_KEEPERS if any(is_keeper) else [])]))


def _expanded(wanted: str) -> list[str]:
    """The statistics that a word stands for: one, a family, or all."""
    family = " ".join(words(wanted))
    if family == "all":
        return list(PLAYER_STATS)
    return [stat.name for stat in FAMILIES[family]] if family in FAMILIES else [stat_named(wanted)]


def _is_known(stat: str, spells: Sequence[sa.Row[Any]]) -> bool:
    return any(getattr(spell, stat) is not None for spell in spells)


def _lines(connection: sa.Connection, spell: sa.Row[Any], names: list[str]) -> list[list[Any]]:
    """The values of _SPELL and _LINE, for each of these statistics."""
    ranks = {stat: rank for stat, *rank in connection.execute(_PERCENTILES, spell._asdict())}
    rates = dict(zip(PLAYER_STATS, spell.per90s, strict=True))
    return [
        [
            *(getattr(spell, column) for column in _SPELL),
            *(name, PLAYER_STATS[name].label, getattr(spell, name), rates[name]),
            *ranks.get(name, [None, None]),
            spell.player_id,
        ]
        for name in names
    ]
