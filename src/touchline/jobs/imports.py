"""Import odds, outside ratings, prices, positions and the aliases for their names."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from touchline.analytics.lookup import find_player, find_team
from touchline.core.errors import TouchlineError
from touchline.core.names import pick
from touchline.etl.documents import Rejection, find_files, printable
from touchline.etl.imports.clubs import read_club_facts
from touchline.etl.imports.figures import ANY_SEASON, ImportOptions, Kind, read_figures
from touchline.etl.imports.matching import alias_key, match_imports
from touchline.etl.imports.odds import read_odds
from touchline.etl.tabular.formats import TableFormat
from touchline.etl.tabular.reader import read_tables
from touchline.sql.database import upsert
from touchline.sql.queries import query
from touchline.sql.schema import writing
from touchline.sql.tables.outside import (
    club_facts,
    outside_aliases,
    outside_figures,
    outside_results,
)

NOBODY = "none"

log = logging.getLogger(__name__)


@dataclass
class Imported:
    """How many `rows` were taken, how many found their match or player, and their sources."""

    rows: int
    matched: int
    sources: list[str]
    rejections: list[str] = field(default_factory=list)


def import_odds(engine: sa.Engine, paths: Sequence[Path], decimal: str | None = None) -> Imported:
    """Store results and odds. A row replaces the one for the same match.

    A bad file goes to the result's `rejections`, and does not hold up the others.
    """
    identity = ["division", "played_on", "home_name", "away_name"]
    rows: dict[tuple[Any, ...], dict[str, Any]] = {}
    rejections = []
    for file in sorted(find_files(paths), key=str):
        try:
            if isinstance(file, Rejection):
                raise TouchlineError(f"{file.path}: {file.error}")
            rows |= {tuple(row[name] for name in identity): row for row in read_odds(file, decimal)}
        except TouchlineError as error:
            rejections.append(str(error))
    statement = insert(outside_results)
    renewed = {
        n: statement.excluded[n] for n in ("home_goals", "away_goals", "offers", "imported_at")
    }
    statement = statement.on_conflict_do_update(index_elements=identity, set_=renewed)
    with writing(engine) as connection:
        if rows:
            connection.execute(statement.returning(outside_results.c.result_id), [*rows.values()])
        match_imports(connection)
        matched = _matched(connection, outside_results.c.match_id)
    return Imported(len(rows), matched, sorted({key[0] for key in rows}), rejections)


def import_figures(engine: sa.Engine, path: Path, kind: Kind, options: ImportOptions) -> Imported:
    """Replaces what the same source gave for the same seasons and competition.

    Unless `options` names the source, the source is this file, and no other file's rows go.
    """
    rows = read_figures(path, kind, options)
    competition = options.competition
    with writing(engine) as connection:
        stored = connection.execute(
            sa.text("select distinct competition, store.season_year(season) as year from matches")
        ).all()
        if competition:
            competition = pick("competition", competition, [row.competition for row in stored])
        years = {row.year for row in stored if competition in (None, row.competition)}
        table = {"kind": kind, "competition": competition or ""}
        for row in rows:
            if row["season_year"] is None:
                if kind != "position" and len(years) != 1:
                    raise TouchlineError(
                        f"{path}: does not say which season it is of; give --season"
                    )
                row["season_year"] = ANY_SEASON if kind == "position" else min(years)
            row |= table
        is_renewed = outside_figures.c.season_year.in_({row["season_year"] for row in rows})
        earlier = outside_figures.select().filter_by(**table).where(is_renewed)
        source = options.source or _source_of(path, rows, connection.execute(earlier).all())
        renewed = outside_figures.delete().filter_by(**table, source=source).where(is_renewed)
        if replaced := connection.execute(renewed).rowcount:
            log.info("These replace the %d rows that the source %s gave before.", replaced, source)
        origin = {"source": source, "path": printable(path.resolve())}
        rows = [row | origin for row in rows]
        connection.execute(outside_figures.insert().returning(outside_figures.c.figure_id), rows)
        match_imports(connection)
        matched = _matched(connection, outside_figures.c.player_record_id)
    return Imported(len(rows), matched, [source])


def _source_of(path: Path, rows: list[dict[str, Any]], earlier: Sequence[sa.Row[Any]]) -> str:
    """The file's name, with as many of its folders as it takes to differ from other files'.

    `earlier` are the stored rows that these `rows` would replace, if their source were the same.
    """
    path, stem = path.resolve(), printable(path.name).partition(".")[0]
    folders = [printable(folder) for folder in path.parent.parts[1:]]
    names = [stem, *("/".join([*folders[-n:], stem]) for n in range(1, len(folders) + 1))]
    names.append(printable(path))
    if own := [
        row.source for row in earlier if row.path == printable(path) and row.source in names
    ]:
        return own[0]
    # Rows from before format 0009 have no path. They are this file's if most of their names are.
    unplaced = {row.name for row in earlier if row.source == stem and row.path is None}
    if len(unplaced & {row["name"] for row in rows}) > len(unplaced) / 2:
        return stem
    taken = {row.source for row in earlier}
    return next((name for name in names if name not in taken), names[-1])


def import_aliases(engine: sa.Engine, path: Path) -> int:
    """Add the file's aliases to the earlier ones, and return how many it has.

    A row without same_as is one that the user has yet to decide.
    """
    fields = ("kind", "alias", "team", "same_as")
    headings = {name: [name] for name in fields}
    tables = read_tables(
        path, TableFormat("an alias file", headings, ["alias", "same_as"], is_typed_by_hand=True)
    )
    finders = {"player": find_player, "team": find_team}
    aliases: dict[tuple[str, str, str], int | None] = {}
    with writing(engine) as connection:
        for table in tables:
            for line, row in enumerate(zip(*map(table.texts, fields), strict=True)):
                kind, alias, team, same_as = row[0].lower() or "player", *row[1:]
                if kind not in finders:
                    raise table.error(line, f"kind cannot be {kind!r}; use player or team")
                if not same_as:
                    continue
                try:
                    id = None if same_as.lower() == NOBODY else finders[kind](connection, same_as)
                except TouchlineError as error:
                    raise table.error(line, f"same_as: {error}") from None
                key = kind, alias_key(alias), alias_key(team) if kind == "player" else ""
                if aliases.setdefault(key, id) != id:
                    raise table.error(line, f"alias {alias} is given twice, differently")
        for key, id in aliases.items():
            values = dict(zip(fields, key, strict=False), record_id=id)
            connection.execute(upsert(outside_aliases), values)
        match_imports(connection)
    return len(aliases)


def import_clubs(engine: sa.Engine, path: Path, decimal: str | None = None) -> int:
    """Store the file's facts, and return how many it has.

    Each kind of fact in the file replaces that kind, for the teams that it is given for.
    """
    with writing(engine) as connection:
        team_id = cache(partial(find_team, connection))
        facts = []
        for table, line, fact in read_club_facts(path, decimal):
            try:
                own = team_id(fact.team)
                other = team_id(fact.rival) if fact.rival else 0
            except TouchlineError as error:
                raise table.error(line, str(error)) from None
            teams = {"team_record_id": own, "other_record_id": other}
            facts.append(teams | {"kind": fact.kind, "day": fact.day, "value": fact.value})
        if not facts:
            raise TouchlineError(f"{path}: no row has a squad value, rival, attendance or coach")
        given = {(fact["kind"], fact["team_record_id"]) for fact in facts}
        is_given = sa.tuple_(club_facts.c.kind, club_facts.c.team_record_id).in_(given)
        connection.execute(club_facts.delete().where(is_given))
        connection.execute(upsert(club_facts), facts)
    return len(facts)


def forget(engine: sa.Engine, source: str) -> str:
    """Remove a source's ratings, prices and positions, or a division's odds. Returns its name."""
    columns = outside_figures.c.source, outside_results.c.division
    with writing(engine) as connection:
        sources = connection.scalars(sa.union(*map(sa.select, columns))).all()
        source = pick("source", source, sources)
        for column in columns:
            connection.execute(sa.delete(column.table).where(column == source))
        connection.execute(query("give_positions"))
    return source


def _matched(connection: sa.Connection, link: sa.Column[Any]) -> int:
    """Of this transaction's rows."""
    is_new = link.table.c.imported_at == sa.func.now()
    return connection.execute(sa.select(sa.func.count(link)).where(is_new)).scalar_one()
