"""Commands that bring in what the feeds lack."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import log
from touchline.cli.output import Format, FormatOption, show

if TYPE_CHECKING:
    from touchline.jobs.imports import Imported

commands = typer.Typer(help="Import odds, outside ratings and prices.", no_args_is_help=True)

File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="CSV or xlsx.")]
Decimal = Annotated[
    Literal[".", ","] | None, typer.Option(help="The decimal mark, where the file leaves doubt.")
]
_UNMATCHED = """
    select kind, alias, team, '' as same_as, candidates, source, occurrences
    from unmatched
    where cast(:sources as text[]) is null or source = any(:sources)
    order by candidates is null, source, alias, team
"""
_COVERAGE = """
    select competition, season, count(priced.match_id), count(*)
    from matches
    left join (select distinct match_id from odds) as priced using (match_id)
    group by competition, season
    having count(priced.match_id) > 0
    order by competition, season
"""
MAX_LISTED = 15


@commands.command()
def odds(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(exists=True, metavar="PATH...", help="Files, folders or archives."),
    ],
    decimal: Decimal = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Results and odds in either of football-data.co.uk's layouts."""
    from touchline.jobs.imports import import_odds
    from touchline.sql.results import fetch

    imported = import_odds(common.engine(context), paths, decimal)
    with common.reading(context) as connection:
        for row in fetch(connection, _COVERAGE).rows:
            log.info("%s %s: %d of %d matches have odds.", *row)
    _report(context, imported, "match", format)


def figures(
    context: typer.Context,
    file: File,
    source: Annotated[
        str | None,
        typer.Option(
            help="By default the file's name. Name an earlier source to replace its rows."
        ),
    ] = None,
    season: Annotated[
        str | None, typer.Option(help="Such as 2017/18, unless the file has a season column.")
    ] = None,
    competition: Annotated[
        str | None, typer.Option(help="Say that every row is a player of this competition.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=HEADING", help="Where to find a field, as in rating=Note."),
    ] = None,
    decimal: Decimal = None,
    format: FormatOption = Format.TABLE,
) -> None:
    from touchline.etl.outside.figures import Layout
    from touchline.jobs.imports import import_figures

    layout = Layout(source, season, competition, common.pairs(column, "--column"), decimal)
    is_rating = context.info_name == "ratings"
    imported = import_figures(
        common.engine(context), file, "rating" if is_rating else "price", layout
    )
    _report(context, imported, "player", format)


commands.command("ratings", help="Somebody else's ratings, to validate against.")(figures)
commands.command("prices", help="Market values, wages and the ends of contracts.")(figures)


@commands.command()
def clubs(context: typer.Context, file: File, decimal: Decimal = None) -> None:
    """Squad values, rivals, attendances and coaches' first days, for `touchline pressure`."""
    from touchline.jobs.imports import import_clubs

    log.info("Facts taken: %d.", import_clubs(common.engine(context), file, decimal))


@commands.command()
def unmatched(context: typer.Context, format: FormatOption = Format.TABLE) -> None:
    """The names that found no player or team. As CSV, a draft of an alias file."""
    from touchline.sql.results import fetch

    with common.reading(context) as connection:
        show(fetch(connection, _UNMATCHED, sources=None), format, "Unmatched")


@commands.command()
def aliases(context: typer.Context, file: File) -> None:
    """Say who the names are, in the columns kind, alias, team and same_as."""
    from touchline.jobs.imports import import_aliases

    log.info("Aliases taken: %d.", import_aliases(common.engine(context), file))


@commands.command()
def forget(context: typer.Context, source: str) -> None:
    """Remove a source's ratings and prices, or a division's odds."""
    from touchline.jobs import imports

    log.info("Removed %s.", imports.forget(common.engine(context), source))


def _report(context: typer.Context, imported: "Imported", what: str, format: Format) -> None:
    from touchline.sql.results import Table, fetch

    with common.reading(context) as connection:
        left = fetch(connection, _UNMATCHED, sources=imported.sources)
    rows = list(left.rows)
    log.info("Imported %d rows; %d found their %s.", imported.rows, imported.matched, what)
    if format == Format.TABLE and len(rows) > MAX_LISTED:
        log.info("Of %d unmatched names, `touchline import unmatched` lists all.", len(rows))
        rows = rows[:MAX_LISTED]
    show(Table(left.columns, rows), format, "Unmatched", shared=["kind", "source"])
    rejected = [f"Rejected {rejection}" for rejection in imported.rejections]
    common.log_troubles(rejected, "mend these first")
    if imported.rejections:
        raise typer.Exit(common.NEEDS_ATTENTION)
