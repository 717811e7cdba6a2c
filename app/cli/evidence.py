"""Commands that ask how far the ratings can be trusted, and the report that shows it."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, MetricOption, PoolOption, SeasonOption, log
from touchline.cli.output import Format, FormatOption, show_frame

commands = typer.Typer()


@commands.command()
def team_impact(
    context: typer.Context,
    pool: PoolOption = None,
    metric: MetricOption = "rating",
    format: FormatOption = Format.TABLE,
) -> None:
    """How ratings follow the team when players move, in total and by involvement type."""
    from touchline.analytics.studies import study
    from touchline.analytics.team_impact import team_impact

    answer = study(common.engine(context, says_if_simulated=True), team_impact, metric, pool)
    show_frame(answer.rows, format, "Team impact", ["pool", "metric"])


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
    format: FormatOption = Format.TABLE,
) -> None:
    """Score the metrics as forecasts, for steadiness, and against outside ratings."""
    from touchline.analytics.scope import Scope
    from touchline.analytics.studies import study
    from touchline.analytics.validation.validate import Trial, validate

    trial = Trial(metric or (), protocol, bookmaker, first_matchday, min_starts)
    engine = common.engine(context, says_if_simulated=True)
    answer = study(engine, validate, trial, Scope(competition, season, pool))
    rows, shared = answer.tables[f"validation_{section}"], ["pool", "scope", "protocol"]
    if format != Format.TABLE or section != "scores" or rows.empty:
        show_frame(rows, format, section.title(), shared)
        return
    for (name, measure), scores in rows.groupby(["pool", "measure"], sort=False):
        if measure == "correlation":
            scores = scores.pivot_table("value", "metric", "against", sort=False)
            scores = scores[scores.index].reset_index()
        hidden = ["pool", "measure", *([] if "brier" in str(measure) else ["protocol"])]
        show_frame(
            scores.drop(columns=hidden, errors="ignore"), format, f"{name}, {measure}", shared
        )
    if protocol == "thesis":
        show_frame(answer.tables["validation_folds"], format, "Folds", shared)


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
    from touchline.analytics.report.page import write_report
    from touchline.analytics.scope import Scope

    engine = common.engine(context, says_if_simulated=True)
    title = write_report(engine, file, metric, Scope(competition, season, pool))
    log.info("Wrote %s, on %s.", file, title)
