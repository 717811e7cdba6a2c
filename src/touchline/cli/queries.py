"""Commands that read."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, MetricOption, PlayerArgument, SeasonOption, log
from touchline.cli.output import FormatOption, OutputFormat, show, show_stats, turned

commands = typer.Typer()


By = Literal["season", "type", "match", "stats", "percentiles"]


@commands.command()
def top(
    context: typer.Context,
    position: common.Positions = None,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    min_minutes: Annotated[
        float | None,
        typer.Option(min=0, help="By default 450, or half of the team's minutes if that is less."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many players, in each position.")] = 10,
    overall: Annotated[bool, typer.Option("--overall", help="One list across positions.")] = False,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """The best outfield players in each position, per 90 minutes."""
    table = common.asking(context).top(
        position,
        metric=metric,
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
        typer.Option(
            help="Which table. By default stats, season and type; as CSV or JSON, season."
        ),
    ] = None,
    season: SeasonOption = None,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """One player's statistics and ratings."""
    usual: list[By] = ["stats", "season", "type"] if format == OutputFormat.TABLE else ["season"]
    tables = common.asking(context).player_tables(
        name, metric=metric, by=[by] if by else usual, season=season
    )
    shared = ["player", "team", "competition", "season", "metric"]
    for detail, table in tables.items():
        if detail == "stats" and format == OutputFormat.TABLE:
            show(turned(table, "season"), format, "Statistics")
        elif detail == "percentiles":
            about = [*shared, "position", "detailed_position", "minutes"]
            show_stats(table, format, "Percentiles", about)
        else:
            show(table, format, f"By {detail}", shared)


@commands.command()
def sql(context: typer.Context, query: str, format: FormatOption = OutputFormat.TABLE) -> None:
    """Run one read-only query."""
    with common.asking(context).stream(query) as rows:
        show(rows, format)


@commands.command()
def export(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="A view's name, or a query.")],
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Ending in .csv or .parquet.")],
) -> None:
    """Write a view or a query to a CSV or Parquet file."""
    common.asking(context).export(source, file)
    log.info("Wrote %s", file)


@commands.command()
def explain(
    context: typer.Context,
    player: PlayerArgument,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    type: Annotated[str | None, typer.Option(help="One involvement type, such as cross.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of each.")] = 10,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """The involvements that earned a player most, and cost him most."""
    table = common.asking(context).explain(
        player, metric=metric, competition=competition, season=season, type=type, limit=limit
    )
    show(table, format, f"Earned and cost most by {metric}", shared=["player"])
