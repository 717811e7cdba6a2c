"""Commands that ask how far the ratings can be trusted, and the report that shows it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, MetricOption, PoolOption, SeasonOption, log
from touchline.cli.output import FormatOption, OutputFormat, show_frame

if TYPE_CHECKING:
    import pandas as pd

commands = typer.Typer()

_SHARED = ["pool", "scope", "protocol"]


@commands.command()
def team_impact(
    context: typer.Context,
    pool: PoolOption = None,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """How ratings follow the team when players move, in total and by involvement type."""
    rows = common.asking(context).team_impact(metric=metric, pool=pool)
    show_frame(rows, format, "Team impact", ["pool", "metric"])


@commands.command()
def validate(
    context: typer.Context,
    section: Annotated[
        Literal["scores", "folds", "forecasts"], typer.Argument(help="Which table to print.")
    ] = "scores",
    protocol: Annotated[
        Literal["walk-forward", "thesis"],
        typer.Option(help="The thesis's ten folds see later matches, and so flatter."),
    ] = "walk-forward",
    metric: Annotated[
        list[str] | None, typer.Option(help="By default every one that is rated.")
    ] = None,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    pool: PoolOption = None,
    bookmaker: Annotated[str | None, typer.Option(help="By default B365, if it has most.")] = None,
    first_matchday: Annotated[int, typer.Option(min=1, help="The first to forecast.")] = 10,
    min_starts: Annotated[int, typer.Option(min=1, help="In each half, for reliability.")] = 8,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Score the metrics as forecasts, for steadiness, and against outside ratings."""
    tables = common.asking(context).validate(
        *(metric or []),
        protocol=protocol,
        competition=competition,
        season=season,
        pool=pool,
        bookmaker=bookmaker,
        first_matchday=first_matchday,
        min_starts=min_starts,
    )
    if format != OutputFormat.TABLE or section != "scores" or tables[section].empty:
        show_frame(tables[section], format, section.title(), _SHARED)
        return
    _show_by_measure(tables["scores"])
    if protocol == "thesis":
        show_frame(tables["folds"], format, "Folds", _SHARED)


@commands.command()
def report(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Where to write it.")] = Path(
        "report.html"
    ),
    competition: CompetitionOption = None,
    season: Annotated[str | None, typer.Option(help="By default the latest.")] = None,
    pool: PoolOption = None,
    metric: MetricOption = "rating",
) -> None:
    """A season as one HTML file, which needs no network."""
    title = common.asking(context).report(
        file, competition=competition, season=season, pool=pool, metric=metric
    )
    log.info("Wrote %s, on %s.", file, title)


def _show_by_measure(scores: "pd.DataFrame") -> None:
    """A table for each pool and measure, with the correlations as a square."""
    for (pool, measure), rows in scores.groupby(["pool", "measure"], sort=False):
        if measure == "correlation":
            square = rows.pivot_table("value", "metric", "against", sort=False)
            rows = square[square.index].reset_index()
        is_forecast = "brier" in str(measure)
        hidden = ["pool", "measure"] if is_forecast else ["pool", "measure", "protocol"]
        shown = rows.drop(columns=hidden, errors="ignore")
        show_frame(shown, OutputFormat.TABLE, f"{pool}, {measure}", _SHARED)
