"""Write a backup, and load one. Touchline's own data is whole, whatever else the database holds."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.files import replacing
from touchline.sql import privileges
from touchline.sql.address import plain_url
from touchline.sql.altering import drop_everything
from touchline.sql.backup.left_out import find_left_out
from touchline.sql.catalogue import Catalogue
from touchline.sql.database import job_lock
from touchline.sql.reader_role import grant_reading
from touchline.sql.schema import migrate, stored_revision
from touchline.sql.tables import SCHEMA, metadata

# Gives the folder of PostgreSQL's programs for a major version.
Programs = Callable[[int], Path]
# Tables that say nothing of football, and so do not make a database worth keeping.
_BOOKKEEPING = {"runs", "files", "rejections", "linkings", "reader_login"}
# The lines of `pg_restore --list` that make Touchline's tables. Its views can be made again.
_OUR_ENTRY = re.compile(
    rf"\d+; \d+ \d+ (SCHEMA -|TABLE( DATA)?|SEQUENCE( SET)?|(FK )?CONSTRAINT|INDEX) {SCHEMA} "
)
_FAILURE = re.compile(r"pg_restore: error: (?:could not execute query: ERROR: +)?(.*)")
_STATEMENT = re.compile(r"Command was: \s*(.*)")


def backup(engine: sa.Engine, programs: Programs, file: Path) -> list[str]:
    """Returns the other people's objects that had to be left out, each with the reason.

    The file is replaced only by a whole backup. Jobs and readers carry on meanwhile.
    """
    with engine.connect().execution_options(isolation_level="REPEATABLE READ") as connection:
        if not stored_revision(connection):
            raise TouchlineError("this database holds nothing of Touchline's to back up")
        connection.exec_driver_sql("set local idle_in_transaction_session_timeout = 0")
        left_out = find_left_out(connection)
        snapshot = connection.scalar(sa.select(sa.func.pg_export_snapshot()))
        with replacing(file, is_private=True) as draft:
            _run(
                engine,
                programs,
                "pg_dump",
                "--format=custom",
                "--compress=1",
                f"--file={draft}",
                f"--snapshot={snapshot}",
                # These belong to this server, and have no place in a backup.
                "--exclude-table-data=store.reader_login",
                "--no-publications",
                "--no-subscriptions",
                "--no-security-labels",
                *left_out.options,
            )
    return left_out.names


def restore(engine: sa.Engine, programs: Programs, file: Path, catalogue: Catalogue) -> list[str]:
    """Returns the statements of other people's objects that this server refused.

    It loads into an empty database only, so that a slip of the hand cannot cost a night's work.
    """
    not_ours = TouchlineError(f"{file} is not a backup made by `touchline db backup`")
    with file.open("rb") as stream:
        if stream.read(5) != b"PGDMP":
            raise not_ours
    with job_lock(engine) as connection:
        listing = _run(engine, programs, "pg_restore", "--list", str(file.absolute()))
        entries = listing.stdout.splitlines()
        if not (ours := [entry for entry in entries if _OUR_ENTRY.match(entry)]):
            raise not_ours
        _refuse_unless_empty(connection, catalogue)
        drop_everything(connection)
        before = privileges.own_objects(connection)
        connection.commit()
        try:
            _load(engine, programs, file, ours, is_vital=True)
            others = [entry for entry in entries if not _OUR_ENTRY.match(entry)]
            failures = _load(engine, programs, file, others, is_vital=False)
        finally:
            privileges.revoke_default_grants(
                connection, privileges.own_objects(connection) - before
            )
            connection.commit()
    migrate(engine)
    with engine.begin() as connection:
        before = privileges.own_objects(connection)
        catalogue.renew(connection)  # in case that one of them was among the failures
        privileges.revoke_default_grants(connection, privileges.own_objects(connection) - before)
        grant_reading(connection, catalogue)
        connection.exec_driver_sql(f"analyze {', '.join(metadata.tables)}")
    return failures


def _refuse_unless_empty(connection: sa.Connection, catalogue: Catalogue) -> None:
    if not stored_revision(connection):
        catalogue.refuse_clashes(connection, None)
        return
    present = sa.inspect(connection).get_table_names(SCHEMA)
    for table in metadata.sorted_tables:
        is_worth_keeping = table.name in present and table.name not in _BOOKKEEPING
        if is_worth_keeping and connection.scalar(sa.select(sa.exists().select_from(table))):
            raise TouchlineError(
                "this database already holds data; restore into a new one "
                "(another TOUCHLINE_HOME or TOUCHLINE_DATABASE_URL)"
            )


def _load(
    engine: sa.Engine, programs: Programs, file: Path, entries: list[str], is_vital: bool
) -> list[str]:
    """Vital entries load whole or raise. Of the others, those that fail are returned."""
    manner = "--single-transaction" if is_vital else "--no-data-for-failed-tables"
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", errors="replace") as listing:
        print(*entries, sep="\n", file=listing, flush=True)
        options = [
            manner,
            "--no-owner",
            "--no-acl",
            "--no-tablespaces",
            f"--use-list={listing.name}",
        ]
        done = _run(engine, programs, "pg_restore", *options, str(file.absolute()), check=is_vital)
    failures = []
    for report in re.split(r"^(?=pg_restore: error: )", done.stderr, flags=re.M):
        if cause := _FAILURE.match(report):
            statement = _STATEMENT.search(report)
            failures.append(f"{statement[1].rstrip(' (;')}: {cause[1]}" if statement else cause[1])
    # A comment fails along with its object, or on one that the server brings.
    return [failure for failure in failures if not failure.startswith("COMMENT ON")]


def _run(
    engine: sa.Engine, programs: Programs, program: str, *arguments: str, check: bool = True
) -> subprocess.CompletedProcess[str]:
    major = int((engine.dialect.server_version_info or (0,))[0])
    # In the environment, since anyone can list a process's arguments.
    password = {"PGPASSWORD": engine.url.password} if engine.url.password else {}
    environment = os.environ | password | {"LC_ALL": "C"}
    address = plain_url(engine.url._replace(password=None))
    command = [str(programs(major) / program), "--no-password", f"--dbname={address}", *arguments]
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, errors="replace"
    )
    if check and done.returncode:
        raise TouchlineError(f"{program} failed: {done.stderr.strip()}")
    return done
