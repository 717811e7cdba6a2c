"""What a command says when its job has run, and the status that it exits with."""

from collections import Counter
from typing import TYPE_CHECKING

import typer

from touchline.cli import common
from touchline.cli.common import log

if TYPE_CHECKING:
    from touchline.etl.loading.batch import LoadReport
    from touchline.jobs.runs import RunReport


def conclude(report: "RunReport", *, has_loaded: bool = False, has_fitted: bool = True) -> None:
    """Say what happened, and exit with 3 if a file was rejected or a match newly held."""
    if has_loaded or report.loading.outcomes or report.loading.rejections:
        log_loading(report.loading, "Matches")
    totals = report.totals
    if report.fitted:
        log.info("Ratings are fresh, on %d matches.", totals.counted)
    elif has_fitted:
        log.info(
            "Ratings were already up to date." if totals.counted else "There is no match to rate."
        )
    if totals.outgrown:
        message = "There are twice the matches that %s learned from; see `touchline fit --retrain`."
        log.warning(message, totals.outgrown)
    for waiting in report.waiting:
        log.warning("Matches that wait for a file that says who played: %d, as in %s. %s", *waiting)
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


def log_loading(loading: "LoadReport", what: str) -> None:
    """Say what became of the files. `what` they hold is Matches or Games."""
    outcomes = ", ".join(f"{count} {outcome}" for outcome, count in loading.outcomes.items())
    skipped = f" Files skipped as unchanged: {n}." if (n := loading.files_skipped) else ""
    log.info("%s: %s.%s", what, outcomes or "nothing new", skipped)
    if len(loading.rejections) > common.MAX_LINES:
        causes = Counter(rejection.error.cause for rejection in loading.rejections)
        commonest = "; ".join(f"{cause} ({count})" for cause, count in causes.most_common(5))
        log.error("Rejections: %d. The commonest causes: %s.", causes.total(), commonest)
    rejected = [f"Rejected {rejection.path}: {rejection.error}" for rejection in loading.rejections]
    common.log_troubles(rejected, "`touchline status rejected --format csv` lists all")
