"""The `touchline` command, and what becomes of its errors."""

import atexit
import gc
import io
import logging
import sys
from typing import Annotated

import typer

from touchline.cli import (
    curation,
    database,
    evidence,
    imports,
    pipeline,
    queries,
    samples,
    scouting,
    stats,
    status,
)
from touchline.cli.common import BAD_OPTION, FAILED, log
from touchline.cli.help import GroupedCommands
from touchline.cli.output import MessageFormatter
from touchline.core.errors import OptionError, TouchlineError
from touchline.systems.basketball import cli as basketball
from touchline.systems.hockey import cli as hockey
from touchline.systems.passes import cli as passes
from touchline.systems.pressure import cli as pressure

# Typer's own tracebacks can print local variables, and so passwords.
app = typer.Typer(
    cls=GroupedCommands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(pipeline.commands)
app.add_typer(status.commands)
app.add_typer(samples.commands)
app.add_typer(queries.commands)
app.add_typer(stats.commands)
app.add_typer(scouting.commands)
app.add_typer(evidence.commands)
app.add_typer(pressure.commands, name="pressure")
app.add_typer(passes.commands, name="passes")
app.add_typer(hockey.commands, name="hockey")
app.add_typer(basketball.commands, name="basketball")
app.add_typer(curation.commands)
app.add_typer(imports.commands, name="import")
app.add_typer(samples.downloads, name="download")
app.add_typer(database.commands, name="db")


@app.callback()
def touchline(
    demo: Annotated[
        bool, typer.Option("--demo", help="Work in the database that `demo` filled.")
    ] = False,
) -> None:
    """Football event feeds in, player ratings out, in PostgreSQL.

    TOUCHLINE_DATABASE_URL names your server. Without it, a private one runs in TOUCHLINE_HOME.
    """


def main() -> None:
    """Run the command in sys.argv. A failure that is no bug of ours gets no traceback."""
    # Collecting garbage among the imported modules, on the way in and out, only costs time.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # whatever locale cron gives us
    messages = logging.StreamHandler()
    messages.setFormatter(MessageFormatter())
    log.addHandler(messages)
    log.setLevel(logging.INFO)
    try:
        app(prog_name="touchline")
    except Exception as error:
        message = explain(error)
        if message is None:
            raise
        log.error("Error: %s", message)
        sys.exit(BAD_OPTION if isinstance(error, OptionError) else FAILED)


def explain(error: Exception) -> str | None:
    """A message for a failure that is no bug of ours."""
    from concurrent.futures import BrokenExecutor

    import psycopg2

    cause = getattr(error, "orig", error)
    if isinstance(cause, psycopg2.Error):
        if cause.pgcode == "42P11":  # from fetch_read_only
            return "give one query that returns rows; nothing here can write"
        said = cause.diag
        # Only the detail names a user's view that stands in the way of a change.
        detail = said.message_detail if cause.pgcode in ("2BP01", "0A000") else None
        lines = [said.message_primary or str(cause).strip(), detail, said.message_hint]
        return "\n".join(filter(None, lines))
    if isinstance(error, BrokenExecutor):
        return "a worker process was killed, perhaps for want of memory; the next run carries on"
    return str(error) if isinstance(error, TouchlineError | OSError) else None
