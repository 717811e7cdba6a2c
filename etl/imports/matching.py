"""Match everything imported to our matches and players, afresh, so that order cannot matter."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from touchline.core.names import words
from touchline.etl.imports.fixtures import find_matches
from touchline.etl.imports.names import Known, Listed, identify
from touchline.sql.frames import frame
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

Aliases = Mapping[tuple[str, str, str], int | None]


def alias_key(name: str) -> str:
    return " ".join(words(name))


def match_imports(connection: sa.Connection) -> None:
    """The caller holds the job lock."""
    aliases = {(a.kind, a.alias, a.team): a.id for a in connection.execute(_ALIASES)}
    _match_results(connection, aliases)
    _match_figures(connection, aliases)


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
    table = outside_figures.c["kind", "source", "season_year", "competition"]
    figures = connection.execute(outside_figures.select().order_by(*table)).all()
    players = [Known(*row) for row in connection.execute(_PLAYERS)] if figures else []
    changes: list[tuple[int, int | None, str | None]] = []
    for _, group in groupby(figures, lambda row: [getattr(row, column.name) for column in table]):
        rows, given = [], set()
        for row in group:
            keys = [("player", alias_key(row.name), team) for team in (alias_key(row.team), "")]
            if key := next((key for key in keys if key in aliases), None):
                changes.append((row.figure_id, aliases[key], None))
                given.add(aliases[key])
            else:
                rows.append(row)
        listed = [
            Listed(
                row.name,
                row.team,
                aliases.get(("team", alias_key(row.team), "")),
                row.birth_date,
                row.season_year,
                row.competition,
            )
            for row in rows
        ]
        verdicts = identify(listed, players) if listed else []
        for row, (player, candidates) in zip(rows, verdicts, strict=True):
            # An alias has the last word on which row is his.
            player_id = player.player_id if player and player.player_id not in given else None
            names = "; ".join(f"{p.player_id} {p.name} ({', '.join(p.teams)})" for p in candidates)
            changes.append((row.figure_id, player_id, names or None))
    columns = {"figure_id": "integer", "player_record_id": "integer", "candidates": "text"}
    _update(connection, outside_figures, columns, changes)


def _update(
    connection: sa.Connection, table: sa.Table, types: dict[str, str], rows: list[Any]
) -> None:
    """In one statement. The first column is the key."""
    if rows:
        key, *names = types
        arrays = ", ".join(f"cast(:{name} as {type}[])" for name, type in types.items())
        new, old = (", ".join(f"{side}.{name}" for name in names) for side in ("new", "old"))
        connection.execute(
            sa.text(
                f"update {table.fullname} as old set ({', '.join(names)}) = row({new}) "
                f"from unnest({arrays}) as new ({', '.join(types)}) "
                f"where old.{key} = new.{key} and row({old}) is distinct from row({new})"
            ),
            dict(zip(types, map(list, zip(*rows, strict=True)), strict=True)),
        )
