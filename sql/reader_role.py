"""A login for analysts and BI tools, which can read the views and nothing else."""

import logging
import secrets

import sqlalchemy as sa
from psycopg2 import errors, extensions

from touchline.core.errors import TouchlineError
from touchline.sql.address import for_login
from touchline.sql.catalogue import Catalogue
from touchline.sql.database import lock
from touchline.sql.tables.ledger import reader_login

MOST_CONNECTIONS = 20
# A session can change these for itself, so they stop accidents and not malice.
SETTINGS = {
    "default_transaction_read_only": "on",
    "statement_timeout": "5min",
    "idle_in_transaction_session_timeout": "1min",
}

log = logging.getLogger(__name__)


def reader_url(engine: sa.Engine, catalogue: Catalogue) -> sa.URL:
    """The read-only login's address. The role is created the first time."""
    try:
        return _reader_url(engine, catalogue, hashes_password=True)
    except sa.exc.DBAPIError as error:
        if "plaintext password" not in str(error.orig):  # as Neon words its refusal of a hash
            raise
    return _reader_url(engine, catalogue, hashes_password=False)


def grant_reading(connection: sa.Connection, catalogue: Catalogue) -> None:
    """Let the read-only role read every view, if there is such a role, whoever made it."""
    if _exists(connection):
        connection.exec_driver_sql(_grant(connection, catalogue))


def limit_reader(connection: sa.Connection) -> None:
    """Put the limits on a read-only role that an earlier release made without them."""
    statements = _limits(connection) if _exists(connection) else []
    for statement in statements:
        try:
            with connection.begin_nested():
                connection.exec_driver_sql(statement)
        except sa.exc.DBAPIError as error:
            if not isinstance(error.orig, errors.InsufficientPrivilege):
                raise
            log.warning("Ask an administrator to run: %s;", statement)


def _reader_url(engine: sa.Engine, catalogue: Catalogue, hashes_password: bool) -> sa.URL:
    with engine.begin() as connection:
        lock(connection, "reader")
        login = connection.execute(reader_login.select()).one_or_none()
        role, password = login or _create(connection, catalogue, hashes_password)
        return for_login(engine.url, role, password, _database(connection))


def _create(
    connection: sa.Connection, catalogue: Catalogue, hashes_password: bool
) -> tuple[str, str]:
    role, password = _role(connection), secrets.token_urlsafe(24)
    quoted_role, quoted_database = _quoted_names(connection)
    rules = [
        *_limits(connection),
        f"grant connect on database {quoted_database} to {quoted_role}",
        _grant(connection, catalogue),
    ]
    may_create = "select rolsuper or rolcreaterole from pg_roles where rolname = current_user"
    if not connection.scalar(sa.text(may_create)):
        steps = [f"create role {quoted_role} login password '...'", *rules]
        raise TouchlineError(
            "this login may not create roles. Ask an administrator to run, in this database:\n"
            + "\n".join(f"  {step};" for step in steps)
        )
    secret = password
    if hashes_password:  # so that the server's log never sees it
        driver = connection.connection.driver_connection
        secret = extensions.encrypt_password(password, role, driver, "scram-sha-256")
    verb = "alter" if _exists(connection) else "create"
    connection.exec_driver_sql(f"{verb} role {quoted_role} login password %s", (secret,))
    connection.exec_driver_sql("; ".join(rules))
    connection.execute(reader_login.insert(), {"role_name": role, "password": password})
    return role, password


def _limits(connection: sa.Connection) -> list[str]:
    role, database = _quoted_names(connection)
    return [
        f"alter role {role} connection limit {MOST_CONNECTIONS}",
        *(f"alter role {role} set {name} = '{value}'" for name, value in SETTINGS.items()),
        # Every login has it through PUBLIC, so it cannot be taken from one alone.
        f"revoke temporary on database {database} from public",
    ]


def _grant(connection: sa.Connection, catalogue: Catalogue) -> str:
    role, _ = _quoted_names(connection)
    return f"grant select on {', '.join(catalogue.glossary.views)} to {role}"


def _exists(connection: sa.Connection) -> bool:
    found = sa.text("select 1 from pg_roles where rolname = :role")
    return bool(connection.scalar(found, {"role": _role(connection)}))


def _database(connection: sa.Connection) -> str:
    return connection.execute(sa.select(sa.func.current_database())).scalar_one()


def _role(connection: sa.Connection) -> str:
    return f"{_database(connection)}_reader"


def _quoted_names(connection: sa.Connection) -> tuple[str, str]:
    """Of the role and the database."""
    quote = connection.dialect.identifier_preparer.quote_identifier
    return quote(_role(connection)), quote(_database(connection))
