"""What the commands share: options, the database, and how results and progress are shown."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    import sqlalchemy as sa

    from touchline.settings import Settings
    from touchline.sql.results import Table

FAILED, REJECTED_FILES = 1, 3
MAX_PRINTED_ROWS = 1000
PIPE_WIDTH = 10_000  # so that nothing wraps in a log or a pipe

log = logging.getLogger("touchline")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
MetricOption = Annotated[str, typer.Option(help="rating, i11, i12, i21 or i22.")]


def settings(context: typer.Context) -> "Settings":
    from touchline.settings import Settings

    return Settings.from_environment(is_demo=context.find_root().params["demo"])


def engine(context: typer.Context) -> "sa.Engine":
    from touchline.sql.database import create_engine

    return create_engine(settings(context).url())


@contextmanager
def reading(context: typer.Context) -> Iterator["sa.Connection"]:
    from touchline.sql import schema

    if context.find_root().params["demo"]:
        log.info("This league is simulated, and its players are invented.")
    with schema.reading(engine(context)) as connection:
        yield connection


def show(table: "Table", format: Format, title: str | None = None) -> None:
    from touchline.analytics import export

    if format == Format.CSV:
        export.write_csv(table, sys.stdout)
    elif format == Format.JSON:
        export.write_json(table, sys.stdout)
    else:
        _print_table(table, title)


def _print_table(table: "Table", title: str | None) -> None:
    from itertools import islice

    from rich import box, console, text
    from rich import table as rich_table

    rows = list(islice(table.rows, MAX_PRINTED_ROWS + 1))
    printed = rich_table.Table(
        title=title and text.Text(title, "bold"),
        title_justify="left",
        box=box.SIMPLE_HEAD,
        pad_edge=False,
        collapse_padding=True,
    )
    for index, name in enumerate(table.columns):
        is_number = any(type(row[index]) in (int, float) for row in rows)
        printed.add_column(
            text.Text(name), justify="right" if is_number else "left", overflow="fold"
        )
    for row in rows[:MAX_PRINTED_ROWS]:
        # As Text, so that brackets in a name are not read as markup.
        printed.add_row(
            *(
                text.Text(_readable(value, name))
                for name, value in zip(table.columns, row, strict=True)
            )
        )
    console.Console(width=None if sys.stdout.isatty() else PIPE_WIDTH).print(printed)
    if len(rows) > MAX_PRINTED_ROWS:
        log.warning("Only the first %d rows are shown; --format csv gives all.", MAX_PRINTED_ROWS)


def _readable(value: Any, column: str) -> str:
    from touchline.analytics.export import as_text

    if value is None:
        return ""
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M}"
    if isinstance(value, float):
        decimals = {"minutes": 0, "seconds": 1}.get(column, 4)
        return f"{value:.2g}" if 0 < abs(value) < 5e-5 else f"{value:.{decimals}f}"
    # A control character from a feed could drive the terminal.
    return "".join(letter if letter.isprintable() else " " for letter in as_text(value))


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
