import psycopg2
import pytest
import sqlalchemy as sa

from support.database import Database, assert_same_ratings, cli
from touchline.catalogue import CATALOGUE
from touchline.sql.server.binaries import MAJOR_VERSION, bin_folder
from touchline.sql.server.embedded import EmbeddedServer

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "query",
    [
        "delete from store.matches",
        "commit; delete from store.matches",
        "select 1; set transaction read write; delete from store.matches",
        "with gone as (delete from store.matches returning *) select * from gone",
        "explain analyze delete from store.matches",
        "select set_config('transaction_read_only', 'off', false)",
        "select nextval('store.edition_ids')",
        "select * into copied from matches",
        "do $$ begin commit; delete from store.matches; end $$",
    ],
)
def test_sql_cannot_write(rated, query):
    assert "Error: " in rated.cli("sql", query, status=1).stderr
    assert rated.value("select count(*) from matches") == 12


def test_sql_takes_what_analysts_write(rated):
    assert rated.rows("select '50%' like '%0%', '1'::int, round(2.50, 1), ':x' -- note\n;") == [
        (True, 1, 2.5, ":x")
    ]
    assert rated.value("select %(name)s", name="O'Neil; --") == "O'Neil; --"
    assert len(rated.sql("explain select * from matches")) > 0
    assert len(rated.sql("select generate_series(1, 50000)")) == 50_000


def test_the_read_only_login_reads_every_view_and_can_do_nothing_else(db, league):
    url = db.cli("db", "url", "--read-only").stdout.strip()
    assert db.cli("db", "url", "--read-only").stdout.strip() == url != db.url
    db.run(league[0])
    reader = Database(sa.make_url(url))
    for view in CATALOGUE.glossary.views:
        assert len(reader.sql(f"table {view} limit 5")) == len(db.sql(f"table {view} limit 5"))
    assert len(reader.player(reader.top().player[0], by="match")) > 0

    connection = psycopg2.connect(url)
    connection.autocommit = True
    connection.cursor().execute("set default_transaction_read_only = off")
    for statement in (
        "delete from fits",
        "delete from store.matches",
        "table store.reader_login",
        "create table t ()",
    ):
        with pytest.raises(psycopg2.errors.InsufficientPrivilege):
            connection.cursor().execute(statement)


def test_a_managed_server_where_we_own_one_database_and_nothing_more(db, rated, league, tmp_path):
    db.execute("create role tenant login password 'p@ss/word'; grant tenant to current_user")
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.exec_driver_sql("create database managed owner tenant")
    tenant = Database(
        db.engine.url.set(username="tenant", password="p@ss/word", database="managed")
    )
    tenant.cli("run", league[0])
    assert_same_ratings(tenant, rated)
    tenant.cli("sql", "delete from store.matches", status=1)
    tenant.cli("db", "backup", tmp_path / "backup")
    assert "grant select on" in tenant.cli("db", "url", "--read-only", status=1).stderr


def test_a_backup_restored_into_a_new_server_gives_the_same_answers(db, server, feeds, tmp_path):
    latest = max(feeds.glob("f24-*"))
    held = latest.rename(tmp_path / "held.xml")
    db.run(feeds)
    db.cli("db", "url", "--read-only")
    db.cli("db", "backup", tmp_path / "backup")
    assert "already holds data" in db.cli("db", "restore", tmp_path / "backup", status=1).stderr
    assert "not a backup" in db.cli("db", "restore", held, status=1).stderr

    new = EmbeddedServer(tmp_path / "new", bin_folder(server.home, MAJOR_VERSION, None))
    env = {"TOUCHLINE_HOME": str(new.home), "TOUCHLINE_POSTGRES_BIN": str(new.given_bin)}
    try:
        cli("status", env=env)  # which creates an empty schema
        cli("db", "restore", tmp_path / "backup", env=env)
        restored = Database(sa.make_url(cli("db", "url", "--read-only", env=env).stdout.strip()))
        for view in sorted(CATALOGUE.glossary.views.keys() - {"player_season_type_ratings"}):
            digest = f"select count(*), sum(hashtextextended(cast(v as text), 0)) from {view} as v"
            assert restored.sql(digest).equals(db.sql(digest)), view

        assert "Matches: 1 new" in cli("run", feeds, held, env=env).stderr
        db.run(held)
        assert_same_ratings(restored, db)
    finally:
        new.stop()
