"""Nobody gets the owner's password, or access that the user has not granted."""

import psycopg2
import pytest
import sqlalchemy as sa

from support.database import Database, cli
from tests.sql.test_upgrades import FORMAT_0008, restore_as_it_was
from touchline.catalogue import CATALOGUE
from touchline.sql.reader_role import reader_url
from touchline.sql.schema import migrate

pytestmark = pytest.mark.slow

OPEN_TO = """
    select relname from pg_class
    where relnamespace in ('public'::regnamespace, 'store'::regnamespace) and relkind in ('r', 'v')
        and has_table_privilege(%(role)s, oid, 'select, insert, update, delete')
"""
LIMITS = """
    select current_setting('statement_timeout'),
        (select reset_val from pg_settings where name = 'idle_in_transaction_session_timeout'),
        (select rolconnlimit from pg_roles where rolname = current_user),
        has_database_privilege(current_database(), 'temporary')
"""


def reader_of(db):
    return Database(sa.make_url(db.cli("db", "url", "--read-only").stdout.strip()))


def test_the_readers_address_holds_nothing_of_the_owners(db, tmp_path):
    url = db.engine.url
    hosts = ",".join([f"{url.host}:{url.port}"] * 2)
    query = f"user={url.username}&password={url.password}&options=-c%20work_mem%3D7MB"
    env = {"TOUCHLINE_DATABASE_URL": f"postgresql://{hosts}/{url.database}?{query}"}
    address = cli("db", "url", "--read-only", env=env).stdout.strip()
    assert url.password not in address
    with psycopg2.connect(address) as connection, connection.cursor() as cursor:
        cursor.execute("select current_user, current_setting('work_mem')")
        assert cursor.fetchall() == [(f"{url.database}_reader", "7MB")]
    cli("db", "backup", tmp_path / "backup", env=env)


@pytest.mark.parametrize("start", ["empty", "upgraded", "restored"])
def test_default_privileges_give_nobody_access(db, server, start):
    anon = f"anon_{start}"
    db.execute(f"""
        create role {anon};
        alter default privileges in schema public grant all on tables to {anon};
        alter default privileges grant select on tables to public;
        alter default privileges grant usage on schemas to {anon};
        create table mine ()
    """)
    if start == "upgraded":
        restore_as_it_was(db, server, FORMAT_0008)
    db.cli(*(["db", "restore", FORMAT_0008] if start == "restored" else ["db", "start"]))
    assert db.column(OPEN_TO, role=anon) == ["mine"]
    assert not db.value("select has_schema_privilege(%(role)s, 'store', 'usage')", role=anon)


def test_an_upgrade_keeps_what_the_user_granted_and_limits_the_reader(db, server):
    restore_as_it_was(db, server, FORMAT_0008)
    reader = f"{db.engine.url.database}_reader"
    db.execute(f"""
        create role scout; grant select on matches to scout;
        create role {reader} login password 'r';
        grant temporary on database {db.engine.url.database} to public
    """)
    migrate(db.engine)
    assert db.column(OPEN_TO, role="scout") == ["matches"]
    url = db.engine.url.set(username=reader, password="r")
    assert Database(url).rows(LIMITS) == [("5min", "60000", 20, False)]


def test_the_reader_is_limited(db):
    reader = reader_of(db)
    assert reader.rows(LIMITS) == [("5min", "60000", 20, False)]
    with pytest.raises(psycopg2.OperationalError, match="rejects"):
        psycopg2.connect(reader.url, dbname="postgres")


def test_a_server_that_refuses_hashed_passwords(db):
    """The refusal is made to happen here, in the words that Neon is reported to use."""
    migrate(db.engine)

    @sa.event.listens_for(db.engine, "before_cursor_execute", retval=True)
    def refuse(connection, cursor, statement, parameters, context, is_many):
        if "SCRAM-SHA-256$" in str(parameters):
            return (
                "do $$ begin raise 'Neon only supports being given plaintext passwords'; end $$",
                (),
            )
        return statement, parameters

    assert Database(reader_url(db.engine, CATALOGUE)).value("select count(*) from matches") == 0
