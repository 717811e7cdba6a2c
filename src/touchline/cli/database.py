"""`touchline db`."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.cli import common
from touchline.cli.common import log

commands = typer.Typer(
    help="The database: its address, its server and its backups.", no_args_is_help=True
)


@commands.command()
def url(
    context: typer.Context,
    read_only: Annotated[
        bool, typer.Option("--read-only", help="A login for analysts and BI tools.")
    ] = False,
) -> None:
    """Print the database's address, password included."""
    print(common.connect(context).database.url(read_only=read_only))


@commands.command()
def start(context: typer.Context) -> None:
    """Start the embedded server, or reach yours, and bring the schema up to date."""
    log.info("Database %s is ready on %s, port %s.", *common.connect(context).database.start())


@commands.command()
def stop(context: typer.Context) -> None:
    """Stop the embedded server. The next command starts it again."""
    was_running = common.connect(context).database.stop()
    log.info("Stopped." if was_running else "The embedded server is not running.")


@commands.command()
def backup(context: typer.Context, file: Annotated[Path, typer.Argument(dir_okay=False)]) -> None:
    """Write all of Touchline to one file, with whatever else in the database it may read."""
    for name in common.connect(context).database.backup(file):
        log.warning("Left out: %s", name)
    log.info("Wrote %s", file)


@commands.command()
def restore(
    context: typer.Context, file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
) -> None:
    """Load a backup into an empty database."""
    for failure in common.connect(context).database.restore(file):
        log.warning("Not restored: %s", failure)
    log.info("Restored %s", file)


@commands.command()
def dictionary(context: typer.Context) -> None:
    """Print the data dictionary, as Markdown."""
    print(common.asking(context).database.dictionary())
