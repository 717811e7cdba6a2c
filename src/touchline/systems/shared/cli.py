"""What the commands for passes, hockey and basketball share."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.cli import common
from touchline.cli.common import log
from touchline.cli.outcomes import log_loading
from touchline.cli.output import FormatOption, OutputFormat, show
from touchline.cli.pipeline import Again, Jobs, Paths
from touchline.core.results import ResultSet

if TYPE_CHECKING:
    from touchline.api.client import Client
    from touchline.jobs.runs import RunReport
    from touchline.systems.shared.api import GamesApi

GameArgument = Annotated[int, typer.Argument(help="A game_id, as `games` lists it.")]
Picture = Annotated[Path, typer.Argument(dir_okay=False, help="Ending in .png, .svg or .pdf.")]
TeamOption = Annotated[str | None, typer.Option(help="Its name, or part of it.")]
Retrain = Annotated[bool, typer.Option("--retrain", help="Train afresh, on the games now stored.")]
Seed = Annotated[
    int, typer.Option(min=0, help="For training. The same seed gives the same network.")
]
Steps = Annotated[
    int | None,
    typer.Option(min=1, help="Train afresh, for this many steps. Fewer are quicker and worse."),
]


def system_commands(
    about: str, api_of: "Callable[[Client[ResultSet]], GamesApi[ResultSet]]"
) -> typer.Typer:
    """The commands that every system has. `api_of` picks the system's part of the API."""
    commands = typer.Typer(help=about, no_args_is_help=True)

    @commands.command()
    def run(context: typer.Context, paths: Paths, again: Again = False, jobs: Jobs = None) -> None:
        """The nightly job: load what is new, and rate it."""
        with common.working(context) as db:
            report = api_of(db).run(*paths, again=again, jobs=jobs)
        conclude(report, has_loaded=True)

    @commands.command()
    def ingest(
        context: typer.Context, paths: Paths, again: Again = False, jobs: Jobs = None
    ) -> None:
        """Load what is new, and leave the ratings as they are."""
        with common.working(context) as db:
            report = api_of(db).ingest(*paths, again=again, jobs=jobs)
        conclude(report, has_loaded=True, has_fitted=False)

    @commands.command()
    def games(context: typer.Context, format: FormatOption = OutputFormat.TABLE) -> None:
        """The stored games."""
        show(api_of(common.asking(context)).games(), format, "Games", ["provider"])

    @commands.command()
    def scores(context: typer.Context, format: FormatOption = OutputFormat.TABLE) -> None:
        """How the models and their baselines did on games that they did not train on."""
        show(api_of(common.asking(context)).scores(), format, "Held-out scores")

    @commands.command()
    def remove(context: typer.Context, game_id: GameArgument) -> None:
        """Remove a game. It stays out until its file changes, or is loaded with --again."""
        api_of(common.connect(context)).remove(game_id)
        log.info("Removed game %d.", game_id)

    return commands


def conclude(report: "RunReport", *, has_loaded: bool = False, has_fitted: bool = True) -> None:
    """Say what happened, and exit with 3 if a file was rejected."""
    if has_loaded:
        log_loading(report.loading, "Games")
    if has_fitted:
        models = ", ".join(model for _, model in report.fitted)
        log.info(f"Ratings are fresh: {models}." if models else "There was nothing new to rate.")
    if report.loading.rejections:
        raise typer.Exit(common.NEEDS_ATTENTION)
