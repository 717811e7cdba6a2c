"""Change the schema without holding up everybody who reads it.

A change waits for every open transaction that has read what it alters, and while it waits, all
later readers queue behind it. So it waits only briefly, and then steps back and tries again.
"""

import logging
import time
from collections.abc import Callable

import sqlalchemy as sa
from psycopg2 import errors

from touchline.core.errors import TouchlineError
from touchline.sql.tables.base import SCHEMA

LOCK_SECONDS = 1
PAUSE_SECONDS = 2
TRIES = 15

_IN_THE_WAY = sa.text("""
    select pid, usename, application_name, client_addr, state
    from pg_stat_activity
    where datname = current_database() and pid <> pg_backend_pid() and pid in (
        select pid from pg_locks
        join pg_class on pg_class.oid = relation
        join pg_namespace on pg_namespace.oid = relnamespace
        where granted and nspname in (:schema, current_schema)
    )
    order by xact_start, pid
""")

log = logging.getLogger(__name__)


def alter(connection: sa.Connection, change: Callable[[], object]) -> None:
    """Run `change` in a transaction of its own on `connection`, and commit it."""
    for tries_left in reversed(range(TRIES)):
        try:
            connection.exec_driver_sql(f"set local lock_timeout = '{LOCK_SECONDS}s'")
            change()
            connection.commit()
            return
        except sa.exc.DBAPIError as error:
            if not isinstance(error.orig, errors.LockNotAvailable | errors.DeadlockDetected):
                raise
        connection.rollback()
        others = _in_the_way(connection)
        connection.rollback()  # or the next look at pg_stat_activity would see the same
        if tries_left == TRIES - 1:
            log.warning("Waiting to change the schema. In the way: %s.", others)
        if tries_left:
            time.sleep(PAUSE_SECONDS)
    raise TouchlineError(
        f"the schema could not be changed, and is as it was. In the way: {others}. "
        "End that transaction, or its connection with `select pg_terminate_backend(PID)` as its "
        "own login or an administrator, and try again"
    )


def drop_everything(connection: sa.Connection) -> None:
    """Drop Touchline's tables, and so every view of them."""
    drop = sa.schema.DropSchema(SCHEMA, cascade=True, if_exists=True)
    alter(connection, lambda: connection.execute(drop))


def _in_the_way(connection: sa.Connection) -> str:
    """The server hides the address and state of other logins' connections from most owners."""
    described = []
    for pid, login, application, address, state in connection.execute(
        _IN_THE_WAY, {"schema": SCHEMA}
    ):
        details = [f"login {login}", application, address and f"from {address}", state]
        described.append(f"process {pid} ({', '.join(filter(None, details))})")
    return "; ".join(described) or "a query that has now ended"
