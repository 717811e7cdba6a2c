"""Backups in pg_dump's own format, which pg_restore reads with or without Touchline."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

import sqlalchemy as sa

from touchline.sql.database import job_lock, plain_url
from touchline.sql.errors import TouchlineError
from touchline.sql.files import replacing
from touchline.sql.schema import migrate, stored_revision
from touchline.sql.tables import SCHEMA, metadata

# Gives the folder of PostgreSQL's programs for a major version.
Programs = Callable[[int], Path]
# Tables that say nothing of football, and so do not make a database worth keeping.
_BOOKKEEPING = {"runs", "files", "rejections", "linkings", "reader_login"}


def backup(engine: sa.Engine, programs: Programs, file: Path) -> None:
    """The file is replaced only by a whole backup. Jobs and readers carry on meanwhile."""
    with engine.connect() as connection:
        if not stored_revision(connection):
            raise TouchlineError("this database holds nothing of Touchline's to back up")
    with replacing(file) as draft:
        draft.touch(mode=0o600)
        # The reader's password belongs to this server, and has no place in a backup.
        _run(
            engine,
            programs,
            "pg_dump",
            "--format=custom",
            "--compress=1",
            f"--file={draft}",
            "--exclude-table-data=store.reader_login",
        )


def restore(engine: sa.Engine, programs: Programs, file: Path) -> None:
    """Into an empty database only, so that a slip of the hand cannot cost a night's work."""
    with file.open("rb") as stream:
        if stream.read(5) != b"PGDMP":
            raise TouchlineError(f"{file} is not a backup made by `touchline db backup`")
    with job_lock(engine) as connection:
        if stored_revision(connection):
            tables = [table for table in metadata.sorted_tables if table.name not in _BOOKKEEPING]
            if any(
                connection.scalar(sa.select(sa.exists().select_from(table))) for table in tables
            ):
                raise TouchlineError(
                    "this database already holds data; restore into a new one "
                    "(another TOUCHLINE_HOME or TOUCHLINE_DATABASE_URL)"
                )
        connection.execute(sa.schema.DropSchema(SCHEMA, cascade=True, if_exists=True))
        connection.commit()
        _run(
            engine,
            programs,
            "pg_restore",
            "--single-transaction",
            "--no-owner",
            "--no-acl",
            str(file.absolute()),
        )
    migrate(engine)
    with engine.begin() as connection:
        connection.exec_driver_sql(f"analyze {', '.join(metadata.tables)}")


def _run(engine: sa.Engine, programs: Programs, program: str, *arguments: str) -> None:
    major = int((engine.dialect.server_version_info or (0,))[0])
    # In the environment, since anyone can list a process's arguments.
    password = engine.url.password or engine.url.query.get("password")
    environment = os.environ | ({"PGPASSWORD": str(password)} if password else {})
    address = plain_url(engine.url._replace(password=None).difference_update_query(["password"]))
    command = [str(programs(major) / program), "--no-password", f"--dbname={address}", *arguments]
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise TouchlineError(f"{program} failed: {done.stderr.strip()}")
