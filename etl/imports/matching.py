"""Match every imported row to our matches and players.

All rows are matched afresh each time, so the order of imports and loads makes no difference.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from operator import attrgetter
from typing import Any

import sqlalchemy as sa

from touchline.core.names import words
from touchline.etl.imports.fixtures import find_matches
from touchline.etl.imports.names import ImportedRow, OurPlayer, identify
from touchline.sql.frames import frame
from touchline.sql.queries import query
from touchline.sql.tables.outside import outside_figures, outside_results

_ALIASES = sa.text("""
    select kind, alias, team, coalesce(player.player_id, club.team_id) as id
    from store.outside_aliases as a
    left join store.player_records as player on kind = 'player' and player.record_id = a.record_id
    left join store.team_records as club on kind = 'team' and club.record_id = a.record_id
""")
_RESULTS = """
    select result_id, division, played_on - date '2000-01-01' as day, home_name, away_name,
        cast(home_goals as real), cast(away_goals as real)
    from store.outside_results
"""
_MATCHES = """
    select match_id, competition, season,
        cast(kickoff_at at time zone 'UTC' as date) - date '2000-01-01' as day,
        home_team_id, home_team, away_team_id, away_team,
        cast(home_goals as real), cast(away_goals as real)
    from matches
    where is_finished or not is_held
"""
_PLAYERS = sa.text("""
    select player_id, players.name, full_name, birth_date, array_agg(distinct team_id),
        array_agg(distinct teams.name), array_agg(distinct store.season_year(season)),
        array_agg(distinct competition)
    from (
        select distinct player_id, team_id, competition, season
        from store.placed_appearances join store.counted_matches using (match_id)
    ) as spells
    join players using (player_id)
    join teams using (team_id)
    group by player_id, players.name, full_name, birth_date
    order by players.name, birth_date
""")

# By (kind, alias, team), our player's or team's id. None says that it is none of ours.
Aliases = Mapping[tuple[str, str, str], int | None]
# A figure_id, its player's id if he was found, and otherwise the candidates in words.
_FigureMatch = tuple[int, int | None, str | None]


def alias_key(name: str) -> str:
    """A name in the form in which aliases are stored: without case, accents or punctuation."""
    return " ".join(words(name))


def match_imports(connection: sa.Connection) -> None:
    """Store which match each result is, and which player each imported row is about.

    The caller holds the job lock.
    """
    aliases = {(a.kind, a.alias, a.team): a.id for a in connection.execute(_ALIASES)}
    _match_results(connection, aliases)
    _match_figures(connection, aliases)
    connection.execute(query("give_positions"))


def _match_results(connection: sa.Connection, aliases: Aliases) -> None:
    results, matches = frame(connection, _RESULTS), frame(connection, _MATCHES)
    found: dict[Any, int] = {}
    if len(results) and len(matches):
        keys = {n: ("team", alias_key(n), "") for n in {*results.home_name, *results.away_name}}
        teams = {name: aliases[key] for name, key in keys.items() if key in aliases}
        scores = {"home_goals": float, "away_goals": float}
        found = find_matches(results.astype(scores), matches, teams).to_dict()
    changes = [(id, found.get(id)) for id in results.result_id.tolist()]
    _update(connection, outside_results, {"result_id": "integer", "match_id": "integer"}, changes)


def _match_figures(connection: sa.Connection, aliases: Aliases) -> None:
    list_key = ("kind", "source", "season_year", "competition")
    in_order = outside_figures.select().order_by(*outside_figures.c[list_key])
    figures = connection.execute(in_order).all()
    players = [OurPlayer(*row) for row in connection.execute(_PLAYERS)] if figures else []
    changes: list[_FigureMatch] = []
    for _, one_list in groupby(figures, attrgetter(*list_key)):
        changes += _match_list(one_list, players, aliases)
    columns = {"figure_id": "integer", "player_record_id": "integer", "candidates": "text"}
    _update(connection, outside_figures, columns, changes)


def _match_list(
    figures: Iterable[sa.Row[Any]], players: list[OurPlayer], aliases: Aliases
) -> Iterator[_FigureMatch]:
    """Match one source's figures for one season: by an alias if there is one, or else by name."""
    rest = []
    aliased_ids = set()
    for figure in figures:
        # An alias for this name at this team goes before one for the name at any team.
        keys = [("player", alias_key(figure.name), team) for team in (alias_key(figure.team), "")]
        if key := next((key for key in keys if key in aliases), None):
            aliased_ids.add(aliases[key])
            yield figure.figure_id, aliases[key], None
        else:
            rest.append(figure)
    if not rest:
        return

    rows = [
        ImportedRow(
            name=figure.name,
            team=figure.team,
            team_id=aliases.get(("team", alias_key(figure.team), "")),
            birth_date=figure.birth_date,
            season_year=figure.season_year,
            competition=figure.competition,
        )
        for figure in rest
    ]
    for figure, (player, candidates) in zip(rest, identify(rows, players), strict=True):
        # An alias has the last word on which row is his.
        player_id = player.player_id if player and player.player_id not in aliased_ids else None
        names = "; ".join(f"{p.player_id} {p.name} ({', '.join(p.teams)})" for p in candidates)
        yield figure.figure_id, player_id, names or None


def _update(
    connection: sa.Connection, table: sa.Table, types: dict[str, str], rows: list[Any]
) -> None:
    """Update many rows in one statement, writing only those that differ.

    `types` gives each column's SQL type, in the order of a row's values. The first is the key.
    """
    if not rows:
        return
    key, *names = types
    arrays = ", ".join(f"cast(:{name} as {type}[])" for name, type in types.items())
    new = ", ".join(f"new.{name}" for name in names)
    old = ", ".join(f"old.{name}" for name in names)
    statement = sa.text(
        f"update {table.fullname} as old set ({', '.join(names)}) = row({new}) "
        f"from unnest({arrays}) as new ({', '.join(types)}) "
        f"where old.{key} = new.{key} and row({old}) is distinct from row({new})"
    )
    columns = {name: [row[index] for row in rows] for index, name in enumerate(types)}
    connection.execute(statement, columns)
