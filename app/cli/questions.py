"""Commands that read."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, MetricOption, PlayerArgument, SeasonOption, log
from touchline.cli.output import Format, FormatOption, show

commands = typer.Typer()


class Outfield(StrEnum):
    CD = "CD"
    FB = "FB"
    CM = "CM"
    W = "W"
    ST = "ST"


By = Literal["season", "type", "match"]
Section = Literal["runs", "freshness", "fits", "rejected", "held", "findings"]


@commands.command()
def top(
    context: typer.Context,
    position: Annotated[
        Outfield | None, typer.Option(case_sensitive=False, help="Goalkeepers are not ranked.")
    ] = None,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    min_minutes: Annotated[
        float | None,
        typer.Option(min=0, help="By default 450, or half of the team's minutes if that is less."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many players, in each position.")] = 10,
    overall: Annotated[bool, typer.Option("--overall", help="One list across positions.")] = False,
    metric: MetricOption = "rating",
    format: FormatOption = Format.TABLE,
) -> None:
    """The best outfield players in each position, per 90 minutes."""
    from touchline.analytics import rankings

    with common.reading(context) as connection:
        table = rankings.top(
            connection,
            metric,
            position=position,
            competition=competition,
            season=season,
            min_minutes=min_minutes,
            limit=limit,
            overall=overall,
        )
    if not table.rows:
        log.warning("Nobody has played enough; try a lower --min-minutes.")
    show(table, format, f"Best by {metric}", shared=["competition", "season"])


@commands.command()
def player(
    context: typer.Context,
    name: PlayerArgument,
    by: Annotated[
        By | None,
        typer.Option(help="A row for each. By default seasons, and in a table types too."),
    ] = None,
    metric: MetricOption = "rating",
    format: FormatOption = Format.TABLE,
) -> None:
    """One player's ratings."""
    from touchline.analytics import rankings

    usual: list[By] = ["season", "type"] if format == Format.TABLE else ["season"]
    with common.reading(context) as connection:
        for detail in [by] if by else usual:
            table = rankings.player(connection, name, metric, detail)
            shared = ["player", "team", "competition", "season", "metric"]
            show(table, format, f"By {detail}", shared)


@commands.command()
def sql(context: typer.Context, query: str, format: FormatOption = Format.TABLE) -> None:
    """Run one read-only query."""
    from touchline.sql.results import fetch_read_only

    with common.reading(context) as connection:
        show(fetch_read_only(connection, query), format)


@commands.command()
def export(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="A view's name, or a query.")],
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Ending in .csv or .parquet.")],
) -> None:
    """Write a view or a query to a CSV or Parquet file."""
    from touchline.analytics.export import export
    from touchline.sql.results import fetch_read_only

    with common.reading(context) as connection:
        export(
            fetch_read_only(connection, f"table {source}" if source.isidentifier() else source),
            file,
        )
    log.info("Wrote %s", file)


@commands.command()
def status(
    context: typer.Context,
    section: Annotated[
        Section | None, typer.Argument(help="By default all; as CSV, freshness.")
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Recent runs, freshness, rejected files and findings."""
    from touchline.analytics.export import write_json
    from touchline.jobs.status import status

    with common.reading(context) as connection:
        tables = status(connection)
    if section or format == Format.CSV:
        show(tables[section or "freshness"], format)
    elif format == Format.JSON:
        for number, (name, table) in enumerate(tables.items()):
            sys.stdout.write(f'{"," if number else "{"}"{name}": ')
            write_json(table, sys.stdout)
        print("}")
    else:
        for name, table in tables.items():
            show(table, format, name.title())
