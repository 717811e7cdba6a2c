"""Commands that load and rate."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.cli import common
from touchline.cli.common import PoolOption, log
from touchline.cli.output import Format, FormatOption, show

if TYPE_CHECKING:
    from touchline.etl.batch import Report
    from touchline.jobs.due import Request

commands = typer.Typer()
downloads = typer.Typer(help="Fetch public data.", no_args_is_help=True)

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


@commands.command()
def run(context: typer.Context, paths: Paths, again: Again = False, jobs: Jobs = None) -> None:
    """The nightly job: load what is new, fit the models, rate the players."""
    run_job(context, paths, again=again, jobs=jobs)


@commands.command()
def ingest(context: typer.Context, paths: Paths, again: Again = False, jobs: Jobs = None) -> None:
    """Load what is new, and leave the ratings as they are."""
    run_job(context, paths, fits=False, again=again, jobs=jobs)


@commands.command()
def fit(
    context: typer.Context,
    metric: Annotated[
        str | None,
        typer.Option(help="Fit only its model. xt, xg and vaep are first trained in this way."),
    ] = None,
    pool: PoolOption = None,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Train xt, xg and vaep afresh, on every match.")
    ] = False,
) -> None:
    """Fit the models to the stored matches, and rate the players."""
    from touchline.jobs.due import Request
    from touchline.models.metrics import model_behind
    from touchline.sql.errors import TouchlineError

    try:
        model = metric and model_behind(metric)
    except TouchlineError as error:
        raise typer.BadParameter(str(error), param_hint="--metric") from None
    run_job(context, None, Request(model, pool, retrain))


@commands.command()
def demo(
    context: typer.Context,
    seed: Annotated[int, typer.Option(help="The same seed gives the same league.")] = 1,
    teams: Annotated[int, typer.Option(min=2, max=20, help="Each plays the others twice.")] = 12,
    seasons: Annotated[int, typer.Option(min=1, max=20, help="With transfers between them.")] = 1,
    files: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Keep the Opta files in this new or empty folder."),
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Simulate a league as Opta files and rate it, in a database of its own."""
    from touchline.demo.run import run_demo

    if files and files.exists() and any(files.iterdir()):
        raise typer.BadParameter(f"{files} is not empty", param_hint="--files")
    log.info("Simulating a league. Its clubs, players and matches are all invented.")
    with common.progress_bar() as progress:
        result = run_demo(seed, teams, seasons, files, progress)
    if not result.ranking:
        log.info("Rated %d simulated matches, which is too little to rank by.", result.matches)
        return
    agreement = ", ".join(f"{position} {value:.2f}" for position, value in result.recovery.items())
    log.info(
        "Rated %d simulated matches. Rank correlation with the planted skill: %s",
        result.matches,
        agreement,
    )
    log.info("Look further with: touchline --demo report, touchline --demo similar NAME")
    show(result.ranking, format, "Best by rating", shared=["competition", "season"])


@downloads.command()
def wyscout(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Where to put the files.")] = Path(
        "wyscout"
    ),
    url: Annotated[
        str | None, typer.Option(envvar="TOUCHLINE_WYSCOUT_URL", help="A mirror's address.")
    ] = None,
) -> None:
    """The public Wyscout set: five leagues of 2017/18, a World Cup and a Euro."""
    from touchline.etl import download

    with common.progress_bar() as progress:
        download.download_wyscout(folder, url or download.WYSCOUT_URL, progress)
    log.info("%s\nRate it with: touchline run %s", download.WYSCOUT_CREDIT, folder)


def run_job(
    context: typer.Context,
    paths: list[Path] | None,
    request: "Request | None" = None,
    *,
    fits: bool = True,
    again: bool = False,
    jobs: int | None = None,
) -> None:
    """Run, say what happened, and exit with 3 if a file was rejected or a match newly held."""
    from touchline.jobs import nightly, status
    from touchline.jobs.due import Request

    engine, request = common.engine(context), (request or Request()) if fits else None
    with common.progress_bar() as progress:
        report = nightly.run(
            engine,
            str(context.info_name),
            paths,
            request,
            again=again,
            jobs=jobs,
            progress=progress,
        )
    if paths is not None:
        log_loading(report.loading, "Matches")
    with engine.connect() as connection:
        totals = status.summary(connection)
    if report.fitted:
        log.info("Ratings are fresh, on %d matches.", totals.counted)
    elif fits:
        log.info(
            "Ratings were already up to date." if totals.counted else "There is no match to rate."
        )
    if totals.outgrown:
        message = "There are twice the matches that %s learned from; see `touchline fit --retrain`."
        log.warning(message, totals.outgrown)
    if totals.waiting:
        message = "Matches that wait for the matches file that says who played: %d, as in %s."
        log.warning(message, totals.waiting, totals.waiting_in)
    newly_held = [f"Held back {held.match}, {held.teams}: {held.reason}" for held in report.held]
    common.log_troubles(newly_held, "`touchline status held` lists all")
    if totals.held:
        message = "Matches held back from ratings: %d. `touchline accept MATCH` rates one as it is."
        log.warning(message, totals.held)
    if totals.suspect:
        log.warning(
            "Matches that fail a check, and are rated: %d. See `touchline status`.", totals.suspect
        )
    if report.loading.rejections or report.held:
        raise typer.Exit(common.NEEDS_ATTENTION)


def log_loading(loading: "Report", what: str) -> None:
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in loading.outcomes.items())
    skipped = f" Files skipped as unchanged: {n}." if (n := loading.files_skipped) else ""
    log.info("%s: %s.%s", what, outcomes or "nothing new", skipped)
    if len(loading.rejections) > common.MAX_LINES:
        causes = Counter(rejection.error.cause for rejection in loading.rejections)
        commonest = "; ".join(f"{cause} ({count})" for cause, count in causes.most_common(5))
        log.error("Rejections: %d. The commonest causes: %s.", causes.total(), commonest)
    rejected = [f"Rejected {rejection.path}: {rejection.error}" for rejection in loading.rejections]
    common.log_troubles(rejected, "`touchline status rejected --format csv` lists all")
