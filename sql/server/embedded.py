"""Create, start and stop the private server: password only, loopback only."""

import json
import logging
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import psutil
import sqlalchemy as sa
from filelock import FileLock

from touchline.core.errors import TouchlineError
from touchline.core.files import replacing
from touchline.sql.server.binaries import MAJOR_VERSION, bin_folder, is_root

HOST = "127.0.0.1"
OWNER = "touchline"
WAIT_SECONDS = 300  # recovery after a crash replays up to max_wal_size
ORPHAN_SECONDS = 60
CONFIGURATION = f"""
listen_addresses = '{HOST}'
unix_socket_directories = ''
cluster_name = 'touchline'
shared_buffers = 256MB
max_wal_size = 2GB
random_page_cost = 1.1
jit = off
"""
# Other logins stay out of the server's own databases, where they could make temporary tables.
ACCESS = f"""
host all {OWNER} {HOST}/32 scram-sha-256
host postgres,template1 all {HOST}/32 reject
host all all {HOST}/32 scram-sha-256
"""

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Login:
    """How the owner reaches the server. It is kept in login.json, which only he may read."""

    port: int
    password: str


@dataclass(frozen=True)
class EmbeddedServer:
    """The server whose files are in `home`. `given_bin` is a user's own folder of its programs."""

    home: Path
    given_bin: Path | None = None

    @property
    def data(self) -> Path:
        """PostgreSQL's data folder."""
        return self.home / "data"

    def start(self, database: str) -> sa.URL:
        """Make sure that the server is up and has this database, and return its address."""
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(self.home / "server.lock"):
            if not self.data.exists():
                self._create()
            deadline = time.monotonic() + WAIT_SECONDS
            while True:
                if not self._is_running():
                    self._launch()
                try:
                    return self._ensure_database(database)
                except sa.exc.OperationalError as error:
                    # Connections fail while a server starts, recovers or dies. Others are refused.
                    is_refusal = "FATAL" in str(error) and "the database system" not in str(error)
                    if is_refusal or error.statement or time.monotonic() > deadline:
                        raise
                    time.sleep(0.1)

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if not self.data.exists():
            return False
        with FileLock(self.home / "server.lock"):
            if not self._is_running():
                return False
            self._run(self.data, "pg_ctl", "stop", "--mode=fast", f"--timeout={WAIT_SECONDS}")
        return True

    def _create(self) -> None:
        log.info("Creating a private PostgreSQL in %s", self.data)
        # Renamed when whole, so that an interrupted first run leaves no half-made server.
        draft = self.home / f"data.new-{os.getpid()}"
        for abandoned in self.home.glob("data.new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft.mkdir(mode=0o700)
        if is_root():
            os.chown(draft, *_unprivileged_user())
        login = Login(_free_port(0), secrets.token_urlsafe(24))
        self._remember(login)
        self._run(draft, "initdb", "-U", "postgres", "--auth=reject", "-E", "UTF8", "--locale=C")
        with (draft / "postgresql.conf").open("a") as configuration:
            configuration.write(CONFIGURATION)
        (draft / "pg_hba.conf").write_text(ACCESS)
        # The superuser gets no password, so nobody can log in as it. We work as an owner, as we
        # would on a managed server.
        create = f"create role {OWNER} login createdb createrole password '{login.password}'\n"
        self._run(draft, "postgres", "--single", "-c", "exit_on_error=on", "postgres", input=create)
        draft.rename(self.data)

    def _launch(self) -> None:
        # No postmaster of ours lives, but PostgreSQL would take a zombie for one.
        (self.data / "postmaster.pid").unlink(missing_ok=True)
        login = self._login()
        login = replace(login, port=_free_port(login.port))
        self._remember(login)
        options = [f"--options=-p {login.port}", f"--timeout={WAIT_SECONDS}"]
        for seconds_left in reversed(range(ORPHAN_SECONDS)):
            try:
                self._run(self.data, "pg_ctl", "start", *options)
                return
            except TouchlineError:
                if not (seconds_left and self._has_orphans()):
                    raise
                time.sleep(1)

    def _has_orphans(self) -> bool:
        """Backends finish their statement after a postmaster is killed, and block a new one."""
        log_file = self.data / "server.log"
        last_words = log_file.read_bytes()[-400:] if log_file.exists() else b""
        return b"pre-existing shared memory block" in last_words

    def _is_running(self) -> bool:
        """Whether the process in postmaster.pid lives and is ours: ids are used again."""
        try:
            process = psutil.Process(int((self.data / "postmaster.pid").read_text().split()[0]))
            if process.name() != "postgres" or process.status() == psutil.STATUS_ZOMBIE:
                return False
            try:
                return Path(process.cwd()) == self.data.resolve()
            except psutil.AccessDenied:  # in a container even root may not look
                return process.cmdline()[-2:] == ["-p", str(self._login().port)]
        except (FileNotFoundError, IndexError, ValueError, psutil.Error):
            return False

    def _ensure_database(self, database: str) -> sa.URL:
        login = self._login()
        url = sa.URL.create("postgresql+psycopg2", OWNER, login.password, HOST, login.port)
        engine = sa.create_engine(
            url.set(database="postgres"), poolclass=sa.NullPool, isolation_level="AUTOCOMMIT"
        )
        with engine.connect() as connection:
            exists = sa.text("select 1 from pg_database where datname = :name")
            if not connection.scalar(exists, {"name": database}):
                connection.exec_driver_sql(f'create database "{database}"')
                connection.exec_driver_sql(f'revoke temporary on database "{database}" from public')
        return url.set(database=database)

    def _login(self) -> Login:
        return Login(**json.loads((self.home / "login.json").read_text()))

    def _remember(self, login: Login) -> None:
        with replacing(self.home / "login.json", is_private=True) as draft, draft.open("w") as file:
            json.dump(asdict(login), file)
            file.flush()
            os.fsync(file.fileno())

    def _run(self, data: Path, program: str, *arguments: str, input: str = "") -> None:
        version = data / "PG_VERSION"
        major = int(version.read_text()) if version.exists() else MAJOR_VERSION
        command = [str(bin_folder(self.home, major, self.given_bin) / program), *arguments]
        folder = os.open(data, os.O_RDONLY)
        path = str(data.resolve())
        as_user: dict[str, Any] = {}
        if is_root():
            owner = data.stat()
            as_user = {"user": owner.st_uid, "group": owner.st_gid, "extra_groups": []}
            if sys.platform == "linux":
                # Reaches the data without crossing its parents, which may be closed to that user.
                path = f"/proc/self/fd/{folder}"
        try:
            done = subprocess.run(
                command + [f"--log={path}/server.log"] * (program == "pg_ctl"),
                cwd="/",
                env={"PATH": os.defpath, "LC_ALL": "C", "PGDATA": path},
                pass_fds=[folder],
                input=input,
                capture_output=True,
                text=True,
                start_new_session=True,
                **as_user,
            )
        finally:
            os.close(folder)
        if done.returncode:
            cause = done.stderr.partition("STATEMENT:")[0].strip()  # which may hold the password
            hint = f"\nSee {data / 'server.log'}" if program == "pg_ctl" else ""
            raise TouchlineError(f"{program} failed: {cause}{hint}")


def _unprivileged_user() -> tuple[int, int]:
    import pwd  # which Windows lacks, where a user's own server should still do

    try:
        user = pwd.getpwnam("postgres")
    except KeyError:
        user = pwd.getpwnam("nobody")
    return user.pw_uid, user.pw_gid


def _free_port(preferred: int) -> int:
    try:
        listener = socket.create_server((HOST, preferred))
    except OSError:
        listener = socket.create_server((HOST, 0))
    with listener:
        return int(listener.getsockname()[1])
