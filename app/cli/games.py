"""What the commands for passes, hockey and basketball share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.cli import common
from touchline.cli.common import log
from touchline.cli.output import Format, FormatOption, show
from touchline.cli.pipeline import Again, Jobs, Paths, log_loading

if TYPE_CHECKING:
    from touchline.jobs.runs import RunReport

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


def system_commands(system: str, about: str, games_view: str) -> typer.Typer:
    """The commands that every system has."""
    commands = typer.Typer(help=about, no_args_is_help=True)

    @commands.command()
    def run(context: typer.Context, paths: Paths, again: Again = False, jobs: Jobs = None) -> None:
        """The nightly job: load what is new, and rate it."""
        run_job(context, system, paths, {}, again, jobs)

    @commands.command()
    def ingest(
        context: typer.Context, paths: Paths, again: Again = False, jobs: Jobs = None
    ) -> None:
        """Load what is new, and leave the ratings as they are."""
        run_job(context, system, paths, None, again, jobs)

    @commands.command()
    def games(context: typer.Context, format: FormatOption = Format.TABLE) -> None:
        """The stored games."""
        from touchline.sql.results import fetch

        with common.reading(context) as connection:
            query = f"select * from {games_view} order by provider, provider_match_id"
            show(fetch(connection, query), format, "Games", ["provider"])

    @commands.command()
    def scores(context: typer.Context, format: FormatOption = Format.TABLE) -> None:
        """How the models and their baselines did on games that they did not train on."""
        from touchline.analytics import listing

        with common.reading(context) as connection:
            show(listing.scores(connection, system), format, "Held-out scores")

    @commands.command()
    def remove(context: typer.Context, game_id: GameArgument) -> None:
        """Remove a game. It stays out until its file changes, or is loaded with --again."""
        from touchline.jobs import games

        games.remove(common.engine(context), system, game_id)
        log.info("Removed game %d.", game_id)

    return commands


def run_job(
    context: typer.Context,
    system: str,
    paths: list[Path] | None,
    options: dict[str, object] | None,
    again: bool = False,
    jobs: int | None = None,
) -> None:
    from touchline.jobs import games

    with common.progress_bar() as progress:
        report = games.run(
            common.engine(context),
            system,
            paths,
            options,
            again=again,
            jobs=jobs,
            progress=progress,
        )
    conclude(report, paths is not None, options is not None)


def conclude(report: "RunReport", has_loaded: bool, has_fitted: bool) -> None:
    if has_loaded:
        log_loading(report.loading, "Games")
    if has_fitted:
        models = ", ".join(model for _, model in report.fitted)
        log.info(f"Ratings are fresh: {models}." if models else "There was nothing new to rate.")
    if report.loading.rejections:
        raise typer.Exit(common.NEEDS_ATTENTION)
