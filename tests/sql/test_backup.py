"""A backup holds all of Touchline, whatever else is in the database."""

import subprocess

import psycopg2
import pytest

from support.database import Database, assert_same_ratings
from touchline.sql.server.binaries import MAJOR_VERSION, bin_folder
from touchline.sql.server.embedded import EmbeddedServer

pytestmark = pytest.mark.slow


def run_as(url, statements):
    connection = psycopg2.connect(url)
    connection.autocommit = True
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
    connection.close()


@pytest.fixture(scope="module")
def crowded(tmp_path_factory, server, league):
    """A server with an administrator, an analyst and a reader, who each keep things there."""
    own = EmbeddedServer(
        tmp_path_factory.mktemp("crowded"), bin_folder(server.home, MAJOR_VERSION, None)
    )
    own.start("touchline")
    own.stop()
    roles = "create role admin superuser login password 'a'; create role ann login password 'a'\n"
    own._run(own.data, "postgres", "--single", "postgres", input=roles)
    db = Database(own.start("touchline"))
    db.run(*sorted(league[0].glob("f24-*"))[:2])
    admin, ann = (
        db.url.replace(f"touchline:{db.engine.url.password}", f"{user}:a")
        for user in ("admin", "ann")
    )
    run_as(admin, [
        "create extension pg_stat_statements",
        "create view slow as select query from pg_stat_statements",
        "grant create on schema public to ann",
        "create schema notes authorization ann",
    ])  # fmt: skip
    run_as(ann, [
        'create table "Wages.2026" (id serial, wage int)',
        'create view top_wages as select wage from "Wages.2026"',
        "create table notes.diary (entry text)",
        "create table guarded (note text)",
        "alter table guarded enable row level security",
        "create table shortlist (id serial, name text)",
        "insert into shortlist (name) values ('Ada')",
        "grant select on shortlist, guarded, top_wages to touchline",
    ])  # fmt: skip
    db.execute("create view targets as select name, match_id from shortlist, matches")
    reader = db.cli("db", "url", "--read-only").stdout.strip()
    run_as(reader, ["set default_transaction_read_only = off", "select lo_create(0)"])
    yield db, admin
    own.stop()


def test_what_may_be_read_is_kept_and_the_rest_is_named(crowded, db, server, tmp_path):
    stderr = crowded[0].cli("db", "backup", tmp_path / "backup").stderr
    left_out = [line for line in stderr.splitlines() if line.startswith("Left out")]
    names = ["notes", "pg_stat_statements", "Wages.2026", "guarded", "slow", "top_wages"]
    for name in [*names, "shortlist_id_seq", "large objects"]:
        assert any(name in line for line in left_out), name

    # PostgreSQL's own program is enough, and meets no error.
    program = bin_folder(server.home, MAJOR_VERSION, None) / "pg_restore"
    subprocess.run(
        [program, "--no-owner", "--no-acl", "-d", db.url, tmp_path / "backup"], check=True
    )
    assert_same_ratings(db, crowded[0])
    assert db.column("select name from targets") == ["Ada", "Ada"]


def test_a_backup_with_an_administrators_extension_is_restored_without_it(
    crowded, db, server, tmp_path
):
    program = bin_folder(server.home, MAJOR_VERSION, None) / "pg_dump"
    subprocess.run([program, "-Fc", "-d", crowded[1], "-f", tmp_path / "backup"], check=True)
    stderr = db.cli("db", "restore", tmp_path / "backup").stderr
    assert "Not restored: CREATE EXTENSION IF NOT EXISTS pg_stat_statements" in stderr
    assert "Not restored: CREATE VIEW public.slow" in stderr
    assert_same_ratings(db, crowded[0])
    assert db.column("select name from targets") == ["Ada", "Ada"]
