"""The risk and reward of passes."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, Limit, SeasonOption, log
from touchline.cli.games import (
    GameArgument,
    Picture,
    TeamOption,
    conclude,
    run_job,
    system_commands,
)
from touchline.cli.output import Format, FormatOption, show

commands = system_commands(
    "passes", "The risk and reward of passes, from tracking data.", "pass_games"
)
Label = Annotated[str | None, typer.Option(help="To file the match under.")]


@commands.command()
def track(
    context: typer.Context,
    provider: Annotated[str, typer.Argument(help="Such as secondspectrum, tracab or skillcorner.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="In kloppy's order.")],
    events: Annotated[
        list[Path],
        typer.Option(help="A table of actions, or each of --event-provider's files."),
    ],
    event_provider: Annotated[str | None, typer.Option(help="Such as opta or statsbomb.")] = None,
    match: Annotated[str | None, typer.Option(help="Its id, if the files give none.")] = None,
    competition: Label = None,
    season: Label = None,
) -> None:
    """Load one match from a provider's continuous tracking. `fit` then rates it."""
    from touchline.jobs import passes

    labels = {"match": match, "competition": competition, "season": season}
    report = passes.track(common.engine(context), provider, files, events, event_provider, labels)
    conclude(report, has_loaded=True, has_fitted=False)


@commands.command()
def fit(context: typer.Context) -> None:
    """Learn risk and reward from the stored matches, and value every pass."""
    run_job(context, "passes", None, {})


@commands.command()
def top(
    context: typer.Context,
    by: Annotated[
        str, typer.Option(help="Any of the six measures that it prints.")
    ] = "total_passes_added",
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    team: TeamOption = None,
    min_minutes: Annotated[float, typer.Option(help="In matches that have the measure.")] = 60,
    limit: Limit = 20,
    format: FormatOption = Format.TABLE,
) -> None:
    """The best passers and receivers, per 90 minutes."""
    from touchline.analytics.passes import questions

    within = {"competition": competition, "season": season, "team": team}
    with common.reading(context) as connection:
        rows = questions.top(connection, by, min_minutes=min_minutes, limit=limit, **within)
    show(rows, format, f"Best by {by}", ["competition", "season"])


@commands.command()
def coefficients(context: typer.Context, format: FormatOption = Format.TABLE) -> None:
    """What makes a pass risky, and what makes it rewarding, the strongest first."""
    from touchline.analytics.passes import questions

    with common.reading(context) as connection:
        show(questions.coefficients(connection), format, "Logistic models")


@commands.command()
def formations(context: typer.Context, format: FormatOption = Format.TABLE) -> None:
    """Each team's shape in each match, with and without the ball."""
    from touchline.analytics.passes import questions

    with common.reading(context) as connection:
        show(questions.formations(connection), format, "Formations")


@commands.command()
def plot(
    context: typer.Context,
    game_id: GameArgument,
    file: Picture,
    seq: Annotated[int | None, typer.Option(help="By default, the pass of most reward.")] = None,
    formations: Annotated[bool, typer.Option("--formations", help="Draw those instead.")] = False,
) -> None:
    """Draw a pass, with the risk and reward of each option."""
    from touchline.analytics.passes import plots

    with common.reading(context) as connection:
        if formations:
            plots.plot_formations(connection, game_id, file)
        else:
            plots.plot_pass(connection, game_id, seq, file)
    log.info("Wrote %s", file)
