"""Connections, and the locks that keep jobs apart."""

import hashlib
import logging
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

# A run holds the lock (RUN_LOCKS, run_id) while it lives, so that `status` can tell a killed one.
RUN_LOCKS = 746_001
_BULK_SETTINGS = "set {scope} work_mem = '64MB'; set {scope} jit = off"

log = logging.getLogger(__name__)


def create_engine(url: sa.URL, *, may_idle: bool = True) -> sa.Engine:
    """An engine whose errors show no parameters. If it `may_idle`, it tests a reused connection."""
    return sa.create_engine(
        url,
        hide_parameters=True,
        pool_pre_ping=may_idle,
        connect_args={"application_name": "touchline", "client_encoding": "utf8"},
    )


@contextmanager
def bulk_transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A transaction tuned for aggregates over every involvement."""
    with engine.begin() as connection:
        connection.exec_driver_sql(_BULK_SETTINGS.format(scope="local"))
        yield connection


def lock(connection: sa.Connection, name: str, *, is_durable: bool = True) -> None:
    """Wait for this name, and hold it until the transaction ends.

    A commit that is not durable does not wait for the disk. A crash may undo it, but only together
    with every commit after it, such as the one that says a file is done.
    """
    setting = "" if is_durable else "set local synchronous_commit = off; "
    connection.exec_driver_sql(f"{setting}select pg_advisory_xact_lock({_lock_id(name)})")


@contextmanager
def job_lock(engine: sa.Engine, *, shared: bool = False) -> Iterator[sa.Connection]:
    """A connection that holds the lock which keeps jobs apart, and commits when the block ends.

    Loads take it `shared`, and so may overlap. Whatever needs the matches to hold still waits for
    them all. The lock dies with its connection, so a killed job leaves nothing to clean up. A job
    commits its result on that connection, and so cannot if the server restarted under it.
    """
    acquire = f"advisory_lock{'_shared' if shared else ''}({_lock_id('job')})"
    with holding(engine) as connection:
        if not connection.exec_driver_sql(f"select pg_try_{acquire}").scalar():
            log.info("Waiting for another Touchline job on this database")
            connection.exec_driver_sql(f"select pg_{acquire}")
        connection.exec_driver_sql(_BULK_SETTINGS.format(scope="session"))
        connection.commit()
        yield connection
        connection.commit()
        connection.exec_driver_sql("select pg_advisory_unlock_all()")


@contextmanager
def holding(engine: sa.Engine) -> Iterator[sa.Connection]:
    """A connection for session locks. It may lie idle for long, and is closed afterwards."""
    with engine.connect() as connection:
        try:
            connection.exec_driver_sql("set idle_session_timeout = 0")
            yield connection
        finally:
            connection.invalidate()


def upsert(table: sa.Table) -> sa.Insert:
    """An insert that overwrites any row with the same primary key."""
    statement = insert(table)
    return statement.on_conflict_do_update(table.primary_key, set_=dict(statement.excluded))


def _lock_id(name: str) -> int:
    return int.from_bytes(hashlib.sha256(f"touchline {name}".encode()).digest()[:7])
