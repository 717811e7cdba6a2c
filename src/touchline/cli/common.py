"""What the commands share: options, the database, and the progress bar."""

import logging
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from touchline.core.progress import Progress, no_progress
from touchline.core.results import ResultSet

if TYPE_CHECKING:
    from touchline.api.client import Client

FAILED, BAD_OPTION, NEEDS_ATTENTION = 1, 2, 3
MAX_LINES = 20  # of one kind of trouble, so that a log stays readable

log = logging.getLogger("touchline")


Limit = Annotated[int, typer.Option(min=1, help="How many.")]
MetricOption = Annotated[str, typer.Option(help="rating, i11, i12, i21, i22, xt, xg or vaep.")]
PlayerArgument = Annotated[str, typer.Argument(help="A name or part of one, or a player_id.")]
Positions = Annotated[
    str | None,
    typer.Option(help="One or more of GK CD FB CM W ST, or LB RB LWB RWB DM 8 AM LW RW: W,AM."),
]
PoolOption = Annotated[str | None, typer.Option(help="Only this pool of matches, such as opta.")]
CompetitionOption = Annotated[str | None, typer.Option(help="Its name, or part of it.")]
SeasonOption = Annotated[
    str | None, typer.Option(help="Such as 2016/17, or the year that it began.")
]


def pairs(given: list[str] | None, option: str) -> dict[str, str]:
    """The values of an `option` that is repeated as NAME=VALUE, by name."""
    parts = [text.partition("=") for text in given or []]
    if not all(sign for _, sign, _ in parts):
        raise typer.BadParameter("write it as NAME=VALUE", param_hint=option)
    return {name.strip().lower(): value.strip() for name, _, value in parts}


def log_troubles(lines: Sequence[str], see: str) -> None:
    """Log the first few of these errors, and where to `see` the rest."""
    for line in lines[:MAX_LINES]:
        log.error("%s", line)
    if len(lines) > MAX_LINES:
        log.error("And %d more; %s.", len(lines) - MAX_LINES, see)


def connect(context: typer.Context, progress: Progress = no_progress) -> "Client[ResultSet]":
    """The API, on the database that the environment and --demo choose."""
    from touchline.api.base import Backend
    from touchline.api.client import Client
    from touchline.settings import Settings

    settings = Settings.from_environment(is_demo=context.find_root().params["demo"])
    return Client(Backend[ResultSet](settings, lambda rows: rows, progress))


def asking(context: typer.Context) -> "Client[ResultSet]":
    """The API, for a question. It says so if the answer will be about the demo's players."""
    if context.find_root().params["demo"]:
        log.info("This league is simulated, and its players are invented.")
    return connect(context)


@contextmanager
def working(context: typer.Context) -> Iterator["Client[ResultSet]"]:
    """The API, for a job, with a progress bar while the block lasts."""
    with progress_bar() as progress:
        yield connect(context, progress)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On a terminal only. It redraws when told, since a thread would not survive a fork."""
    if not sys.stderr.isatty():
        yield no_progress
        return

    from rich import console, progress

    with progress.Progress(
        console=console.Console(stderr=True), auto_refresh=False, transient=True
    ) as bar:
        task, drawn_at = bar.add_task("Starting"), 0.0

        def update(label: str, done: int, total: int | None) -> None:
            nonlocal drawn_at
            should_draw = time.monotonic() > drawn_at + 0.1 or not done
            bar.update(task, description=label, completed=done, total=total, refresh=should_draw)
            drawn_at = time.monotonic() if should_draw else drawn_at

        yield update
