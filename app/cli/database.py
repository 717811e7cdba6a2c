"""`touchline db`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from touchline.cli import common
from touchline.cli.common import log

if TYPE_CHECKING:
    from touchline.sql.backup.archive import Programs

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
    from touchline.sql.address import plain_url
    from touchline.sql.reader_role import reader_url
    from touchline.sql.schema import migrate

    engine = common.engine(context)
    if read_only:
        migrate(engine)
    print(plain_url(reader_url(engine) if read_only else engine.url))


@commands.command()
def start(context: typer.Context) -> None:
    """Start the embedded server, or reach yours, and bring the schema up to date."""
    from touchline.sql.schema import migrate

    engine = common.engine(context)
    migrate(engine)
    with engine.connect() as connection:
        driver: Any = connection.connection.driver_connection
        reached = driver.info.dbname, driver.info.host, driver.info.port
    log.info("Database %s is ready on %s, port %s.", *reached)


@commands.command()
def stop(context: typer.Context) -> None:
    """Stop the embedded server. The next command starts it again."""
    was_running = common.settings(context).embedded.stop()
    log.info("Stopped." if was_running else "The embedded server is not running.")


@commands.command()
def backup(context: typer.Context, file: Annotated[Path, typer.Argument(dir_okay=False)]) -> None:
    """Write all of Touchline to one file, with whatever else in the database it may read."""
    from touchline.sql.backup.archive import backup

    for name in backup(common.engine(context), _programs(context), file):
        log.warning("Left out: %s", name)
    log.info("Wrote %s", file)


@commands.command()
def restore(
    context: typer.Context, file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)]
) -> None:
    """Load a backup into an empty database."""
    from touchline.sql.backup.archive import restore

    for failure in restore(common.engine(context), _programs(context), file):
        log.warning("Not restored: %s", failure)
    log.info("Restored %s", file)


@commands.command()
def dictionary(context: typer.Context) -> None:
    """Print the data dictionary, as Markdown."""
    from touchline.sql.dictionary import data_dictionary

    with common.reading(context) as connection:
        print(data_dictionary(connection))


def _programs(context: typer.Context) -> "Programs":
    from touchline.sql.embedded.binaries import bin_folder

    settings = common.settings(context)
    return partial(bin_folder, settings.home, given=settings.postgres_bin)
