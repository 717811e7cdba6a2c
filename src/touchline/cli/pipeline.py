"""Commands that load and rate."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.cli import common
from touchline.cli.common import PoolOption
from touchline.cli.outcomes import conclude

commands = typer.Typer()

Paths = Annotated[
    list[Path],
    # The job looks for them itself, so that a missing folder is on record as a failed run.
    typer.Argument(
        readable=False,
        metavar="PATH...",
        help="Files, folders or archives (zip, tar, gz, xz, bz2).",
    ),
]
Again = Annotated[
    bool, typer.Option("--again", help="Read unchanged files too, and bring back removed matches.")
]
Jobs = Annotated[
    int | None, typer.Option(min=1, help="Worker processes. By default one for each core, up to 4.")
]
Competition = Annotated[
    str | None, typer.Option(help="The competition of the files that do not name their own.")
]
Season = Annotated[str | None, typer.Option(help="Their season, such as 2023/24.")]


@commands.command()
def run(
    context: typer.Context,
    paths: Paths,
    again: Again = False,
    jobs: Jobs = None,
    competition: Competition = None,
    season: Season = None,
) -> None:
    """The nightly job: load what is new, fit the models, rate the players."""
    with common.working(context) as db:
        report = db.run(*paths, again=again, jobs=jobs, competition=competition, season=season)
    conclude(report, has_loaded=True)


@commands.command()
def ingest(
    context: typer.Context,
    paths: Paths,
    again: Again = False,
    jobs: Jobs = None,
    competition: Competition = None,
    season: Season = None,
) -> None:
    """Load what is new, and leave the ratings as they are."""
    with common.working(context) as db:
        report = db.ingest(*paths, again=again, jobs=jobs, competition=competition, season=season)
    conclude(report, has_loaded=True, has_fitted=False)


@commands.command()
def fit(
    context: typer.Context,
    metric: Annotated[
        str | None,
        typer.Option(help="Fit only its model. xt and vaep are first trained in this way."),
    ] = None,
    pool: PoolOption = None,
    retrain: Annotated[
        bool,
        typer.Option(
            "--retrain",
            help="Make xt, xg and vaep learn again, from each unpinned pool's latest matches.",
        ),
    ] = False,
) -> None:
    """Fit the models to the stored matches, and rate the players."""
    with common.working(context) as db:
        report = db.fit(metric, pool=pool, retrain=retrain)
    conclude(report)
