"""Commands that bring in what the feeds lack."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import log
from touchline.cli.outcomes import conclude
from touchline.cli.output import FormatOption, OutputFormat, show
from touchline.core.results import ResultSet

if TYPE_CHECKING:
    from touchline.jobs.imports import Imported

commands = typer.Typer(
    help="Import odds, outside ratings, prices, positions, and matches through kloppy.",
    no_args_is_help=True,
)

File = Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="CSV or xlsx.")]
Decimal = Annotated[
    Literal[".", ","] | None, typer.Option(help="The decimal mark, where the file leaves doubt.")
]
Source = Annotated[
    str | None,
    typer.Option(help="By default the file's name. Name an earlier source to replace its rows."),
]
Competition = Annotated[
    str | None, typer.Option(help="Say that every row is a player of this competition.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(metavar="FIELD=HEADING", help="Where to find a field, as in name=Spieler."),
]
MAX_LISTED = 15


@commands.command()
def odds(
    context: typer.Context,
    paths: Annotated[
        list[Path],
        typer.Argument(exists=True, metavar="PATH...", help="Files, folders or archives."),
    ],
    decimal: Decimal = None,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Results and odds in either of football-data.co.uk's layouts."""
    db = common.connect(context)
    imported = db.import_odds(*paths, decimal=decimal)
    for row in db.odds_coverage().rows:
        log.info("%s %s: %d of %d matches have odds.", *row)
    _report(imported, db.unmatched(imported.sources), "match", format)


@commands.command()
def kloppy(
    context: typer.Context,
    provider: Annotated[str, typer.Argument(help="sportec, impect or datafactory.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="In kloppy's order.")],
    competition: Annotated[str, typer.Option(help="The competition's name.")],
    season: Annotated[str, typer.Option(help="Such as 2023/24.")],
    date: Annotated[str | None, typer.Option(help="The match's, if the feed lacks it.")] = None,
) -> None:
    """One match's events, from a provider that kloppy reads."""
    with common.working(context) as db:
        report = db.import_kloppy(
            provider, *files, competition=competition, season=season, date=date
        )
    conclude(report, has_loaded=True)


def figures(
    context: typer.Context,
    file: File,
    source: Source = None,
    season: Annotated[
        str | None, typer.Option(help="Such as 2017/18, unless the file has a season column.")
    ] = None,
    competition: Competition = None,
    column: Columns = None,
    decimal: Decimal = None,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """The command `ratings`, and also `prices`."""
    db, columns = common.connect(context), common.pairs(column, "--column")
    import_file = db.import_ratings if context.info_name == "ratings" else db.import_prices
    imported = import_file(
        file,
        source=source,
        season=season,
        competition=competition,
        columns=columns,
        decimal=decimal,
    )
    _report(imported, db.unmatched(imported.sources), "player", format)


commands.command("ratings", help="Somebody else's ratings, to validate against.")(figures)
commands.command("prices", help="Market values, wages and the ends of contracts.")(figures)


@commands.command()
def positions(
    context: typer.Context,
    file: File,
    source: Source = None,
    season: Annotated[
        str | None, typer.Option(help="Such as 2017/18. By default, every season.")
    ] = None,
    competition: Competition = None,
    column: Columns = None,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Your own positions for players, which overrule the feed's."""
    columns = common.pairs(column, "--column")
    with common.working(context) as db:
        imported = db.import_positions(
            file, source=source, season=season, competition=competition, columns=columns
        )
    _report(imported, db.unmatched(imported.sources), "player", format)


@commands.command()
def clubs(context: typer.Context, file: File, decimal: Decimal = None) -> None:
    """Squad values, rivals, attendances and coaches' first days, for `touchline pressure`."""
    log.info("Facts taken: %d.", common.connect(context).import_clubs(file, decimal))


@commands.command()
def unmatched(context: typer.Context, format: FormatOption = OutputFormat.TABLE) -> None:
    """The names that found no player or team. As CSV, a draft of an alias file."""
    show(common.asking(context).unmatched(), format, "Unmatched")


@commands.command()
def aliases(context: typer.Context, file: File) -> None:
    """Say who the names are, in the columns kind, alias, team and same_as."""
    log.info("Aliases taken: %d.", common.connect(context).import_aliases(file))


@commands.command()
def forget(context: typer.Context, source: str) -> None:
    """Remove a source's ratings, prices or positions, or a division's odds."""
    log.info("Removed %s.", common.connect(context).forget(source))


def _report(imported: "Imported", left: ResultSet, what: str, format: OutputFormat) -> None:
    rows = list(left.rows)
    log.info("Imported %d rows; %d found their %s.", imported.rows, imported.matched, what)
    if format == OutputFormat.TABLE and len(rows) > MAX_LISTED:
        log.info("Of %d unmatched names, `touchline import unmatched` lists all.", len(rows))
        rows = rows[:MAX_LISTED]
    show(ResultSet(left.columns, rows), format, "Unmatched", shared=["kind", "source"])
    rejected = [f"Rejected {rejection}" for rejection in imported.rejections]
    common.log_troubles(rejected, "mend these first")
    if imported.rejections:
        raise typer.Exit(common.NEEDS_ATTENTION)
