"""A login for analysts and BI tools, which can read the views and nothing else."""

import secrets

import sqlalchemy as sa
from psycopg2 import extensions

from touchline.sql.database import lock
from touchline.sql.errors import TouchlineError
from touchline.sql.glossary import glossary
from touchline.sql.tables.ledger import reader_login
from touchline.sql.views import grant_reading, reader_role


def reader_url(engine: sa.Engine) -> sa.URL:
    """Creates the role the first time."""
    with engine.begin() as connection:
        lock(connection, "reader")
        login = connection.execute(reader_login.select()).one_or_none()
        role, password = login or _create(connection)
    return engine.url.set(username=role, password=password)


def _create(connection: sa.Connection) -> tuple[str, str]:
    database = connection.scalar(sa.select(sa.func.current_database()))
    role, password = reader_role(connection), secrets.token_urlsafe(24)
    quote = connection.dialect.identifier_preparer.quote_identifier
    may_create, exists = connection.execute(
        sa.text(
            "select rolsuper or rolcreaterole, exists (select from pg_roles where rolname = :role) "
            "from pg_roles where rolname = current_user"
        ),
        {"role": role},
    ).one()
    if not may_create:
        raise TouchlineError(
            "this login may not create roles. Ask an administrator to run, in this database:\n"
            f"  create role {quote(role)} login password '...';\n"
            f"  grant select on {', '.join(glossary()['views'])} to {quote(role)};"
        )
    # Hashed here, so that the server's log never sees the password.
    driver = connection.connection.driver_connection
    hashed = extensions.encrypt_password(password, role, driver, "scram-sha-256")
    connection.exec_driver_sql(
        f"{'alter' if exists else 'create'} role {quote(role)} login password %s; "
        f"alter role {quote(role)} set default_transaction_read_only = on; "
        f"grant connect on database {quote(database)} to {quote(role)}",
        (hashed,),
    )
    grant_reading(connection)
    connection.execute(reader_login.insert(), {"role_name": role, "password": password})
    return role, password
