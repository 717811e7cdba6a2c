"""The risk and reward of passes."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, Limit, SeasonOption, log
from touchline.cli.output import FormatOption, OutputFormat, show
from touchline.systems.shared.cli import (
    GameArgument,
    Picture,
    TeamOption,
    conclude,
    system_commands,
)

commands = system_commands(
    "The risk and reward of passes, from tracking data.", lambda db: db.passes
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
    report = common.connect(context).passes.track(
        provider,
        *files,
        events=events,
        event_provider=event_provider,
        match=match,
        competition=competition,
        season=season,
    )
    conclude(report, has_loaded=True, has_fitted=False)


@commands.command()
def fit(context: typer.Context) -> None:
    """Learn risk and reward from the stored matches, and value every pass."""
    with common.working(context) as db:
        report = db.passes.fit()
    conclude(report)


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
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """The best passers and receivers, per 90 minutes."""
    rows = common.asking(context).passes.top(
        by, competition=competition, season=season, team=team, min_minutes=min_minutes, limit=limit
    )
    show(rows, format, f"Best by {by}", ["competition", "season"])


@commands.command()
def coefficients(context: typer.Context, format: FormatOption = OutputFormat.TABLE) -> None:
    """What makes a pass risky, and what makes it rewarding, the strongest first."""
    show(common.asking(context).passes.coefficients(), format, "Logistic models")


@commands.command()
def formations(context: typer.Context, format: FormatOption = OutputFormat.TABLE) -> None:
    """Each team's shape in each match, with and without the ball."""
    show(common.asking(context).passes.formations(), format, "Formations")


@commands.command()
def plot(
    context: typer.Context,
    game_id: GameArgument,
    file: Picture,
    seq: Annotated[int | None, typer.Option(help="By default, the pass of most reward.")] = None,
    formations: Annotated[bool, typer.Option("--formations", help="Draw those instead.")] = False,
) -> None:
    """Draw a pass, with the risk and reward of each option."""
    common.asking(context).passes.plot(game_id, file, seq, formations=formations)
    log.info("Wrote %s", file)
