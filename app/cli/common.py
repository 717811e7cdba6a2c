"""What the commands share: options, the database, and the progress bar."""

import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import sqlalchemy as sa

    from touchline.settings import Settings

FAILED, NEEDS_ATTENTION = 1, 3
MAX_LINES = 20  # of one kind of trouble, so that a log stays readable

log = logging.getLogger("touchline")


Limit = Annotated[int, typer.Option(min=1, help="How many.")]
MetricOption = Annotated[str, typer.Option(help="rating, i11, i12, i21, i22, xt, xg or vaep.")]
PlayerArgument = Annotated[str, typer.Argument(help="A name or part of one, or a player_id.")]
PoolOption = Annotated[str | None, typer.Option(help="Only this pool of matches, such as opta.")]
CompetitionOption = Annotated[str | None, typer.Option(help="Its name, or part of it.")]
SeasonOption = Annotated[
    str | None, typer.Option(help="Such as 2016/17, or the year that it began.")
]


def pairs(given: list[str] | None, option: str) -> dict[str, str]:
    """An option that is repeated, as NAME=VALUE."""
    parts = [text.partition("=") for text in given or []]
    if not all(sign for _, sign, _ in parts):
        raise typer.BadParameter("write it as NAME=VALUE", param_hint=option)
    return {name.strip().lower(): value.strip() for name, _, value in parts}


def log_troubles(lines: Sequence[str], see: str) -> None:
    """The first few, and where to `see` the rest."""
    for line in lines[:MAX_LINES]:
        log.error("%s", line)
    if len(lines) > MAX_LINES:
        log.error("And %d more; %s.", len(lines) - MAX_LINES, see)


def settings(context: typer.Context) -> "Settings":
    from touchline.settings import Settings

    return Settings.from_environment(is_demo=context.find_root().params["demo"])


def engine(context: typer.Context, says_if_simulated: bool = False) -> "sa.Engine":
    from touchline.sql.database import create_engine

    if says_if_simulated and context.find_root().params["demo"]:
        log.info("This league is simulated, and its players are invented.")
    return create_engine(settings(context).url())


@contextmanager
def reading(context: typer.Context) -> Iterator["sa.Connection"]:
    from touchline.sql import schema

    with schema.reading(engine(context, says_if_simulated=True)) as connection:
        yield connection


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    """On a terminal only. It redraws when told, since a thread would not survive a fork."""
    if not sys.stderr.isatty():
        yield lambda label, done, total: None
        return

    from rich import console, progress

    with progress.Progress(
        console=console.Console(stderr=True), auto_refresh=False, transient=True
    ) as bar:
        task, drawn_at = bar.add_task("Starting"), 0.0

        def update(label: str, done: int, total: int | None) -> None:
            nonlocal drawn_at
            is_due = time.monotonic() > drawn_at + 0.1 or not done
            bar.update(task, description=label, completed=done, total=total, refresh=is_due)
            drawn_at = time.monotonic() if is_due else drawn_at

        yield update
