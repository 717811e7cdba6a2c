"""Bring a database to this release's schema, or say that it is not there."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files

import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.sql.database import job_lock

VERSION_TABLE = "touchline_version"
MINIMUM_SERVER = (14,)


def revisions() -> list[str]:
    """The formats that this release knows, in order.

    They are read off the file names, since importing Alembic would slow every command.
    """
    names = (file.name for file in files("touchline.migrations.versions").iterdir())
    return sorted(name[1:5] for name in names if name[1:5].isdigit())


def stored_revision(connection: sa.Connection) -> str | None:
    """The database's format, such as "0009", or None if it has none. Raises if that is too new."""
    if not connection.scalar(sa.select(sa.func.to_regclass(f"store.{VERSION_TABLE}"))):
        return None
    revision: str | None = connection.scalar(
        sa.text(f"select version_num from store.{VERSION_TABLE}")
    )
    if revision and revision not in revisions():
        raise TouchlineError(
            f"this database has format {revision}, from a newer Touchline; upgrade Touchline"
        )
    return revision


def migrate(engine: sa.Engine) -> None:
    """Upgrade in one transaction. Does nothing, quickly, to a database that is up to date."""
    with engine.connect() as connection:
        if stored_revision(connection) == revisions()[-1]:
            return
        if (connection.dialect.server_version_info or ()) < MINIMUM_SERVER:
            raise TouchlineError(f"Touchline needs PostgreSQL {MINIMUM_SERVER[0]} or later")

    from alembic import command, config

    from touchline.sql.altering import alter  # which loads every table

    settings = config.Config()
    settings.set_main_option("script_location", "touchline:migrations")
    with job_lock(engine) as connection:
        settings.attributes["connection"] = connection
        alter(connection, lambda: command.upgrade(settings, "head"))


def may_write(connection: sa.Connection) -> bool:
    """Whether this login is the owner. The read-only one may not even look into the tables."""
    privilege = sa.text("select has_database_privilege(current_database(), 'create')")
    return bool(connection.scalar(privilege))


@contextmanager
def writing(engine: sa.Engine) -> Iterator[sa.Connection]:
    """One transaction on an up-to-date database, while no job runs."""
    migrate(engine)
    with job_lock(engine) as connection:
        yield connection


@contextmanager
def reading(engine: sa.Engine) -> Iterator[sa.Connection]:
    """One read-only snapshot, so that an answer of several queries cannot straddle a fit."""
    with engine.connect() as connection:
        may_migrate = may_write(connection)
    if may_migrate:
        migrate(engine)
    with engine.connect().execution_options(
        isolation_level="REPEATABLE READ", postgresql_readonly=True
    ) as connection:
        # A study computes between its queries, for longer than the reader may otherwise idle.
        connection.exec_driver_sql("set local idle_in_transaction_session_timeout = '30min'")
        yield connection
