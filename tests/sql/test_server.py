import multiprocessing
import os
import pwd
import signal
import socket
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import psycopg2
import pytest

from support.database import Database, cli
from touchline.sql.server.binaries import MAJOR_VERSION, bin_folder
from touchline.sql.server.embedded import EmbeddedServer

pytestmark = pytest.mark.slow


@pytest.fixture
def own_server(server, tmp_path):
    """Under a folder that only its owner may enter."""
    tmp_path.chmod(0o700)
    own = EmbeddedServer(tmp_path / "dépôt d'été", bin_folder(server.home, MAJOR_VERSION, None))
    yield own
    own.stop()


def postmaster(server):
    return psutil.Process(int((server.data / "postmaster.pid").read_text().split()[0]))


def test_it_is_private(own_server):
    url = own_server.start("touchline")
    for user, password in (("touchline", "guess"), ("postgres", ""), ("postgres", url.password)):
        with pytest.raises(psycopg2.OperationalError, match="password"):
            psycopg2.connect(
                host=url.host, port=url.port, user=user, password=password, dbname=url.database
            )
    settings = (
        "select current_setting(name) "
        "from unnest(array['listen_addresses', 'fsync', 'is_superuser']) as name"
    )
    assert Database(url).column(settings) == ["127.0.0.1", "on", "off"]
    assert postmaster(own_server).uids().real != 0
    modes = [
        path.stat().st_mode & 0o777
        for path in (own_server.home / "login.json", own_server.home, own_server.home.parent)
    ]
    assert modes == [0o600, 0o700, 0o700]


def test_it_stays_up_until_stopped_and_keeps_its_address(own_server):
    env = {
        "TOUCHLINE_HOME": str(own_server.home),
        "TOUCHLINE_POSTGRES_BIN": str(own_server.given_bin),
    }
    with ThreadPoolExecutor() as threads:  # a first start, three times at once
        [url] = set(threads.map(lambda _: cli("db", "url", env=env).stdout.strip(), range(3)))
    psycopg2.connect(url).close()
    assert "Stopped" in cli("db", "stop", env=env).stderr
    with pytest.raises(psycopg2.OperationalError):
        psycopg2.connect(url)
    assert "not running" in cli("db", "stop", env=env).stderr
    assert cli("db", "url", env=env).stdout.strip() == url


def test_it_moves_if_its_port_is_taken_and_ignores_a_strangers_pid(own_server):
    port = own_server.start("touchline").port
    own_server.stop()
    (own_server.data / "postmaster.pid").write_text(f"{os.getpid()}\n")
    with socket.create_server(("127.0.0.1", port)):
        url = own_server.start("touchline")
    assert url.port != port and Database(url).value("select 1") == 1


def test_it_comes_back_after_its_postmaster_is_killed(own_server):
    database = Database(own_server.start("touchline"))
    database.execute("create table kept as select 42")
    postmaster(own_server).send_signal(signal.SIGKILL)
    assert Database(own_server.start("touchline")).value("table kept") == 42


def start_and_stop_as(user, home):
    import rattler  # noqa: F401  (that user may not be able to read this Python's files)

    os.setgid(user.pw_gid)
    os.setuid(user.pw_uid)
    os.environ["HOME"] = home
    server = EmbeddedServer(Path(home) / "touchline")
    server.start("touchline")
    assert server.stop()


@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs as an ordinary user")
def test_an_ordinary_user_installs_and_starts_it():
    user = pwd.getpwnam("nobody")
    # Not a fork: if this process has installed PostgreSQL, rattler would wait for its lost threads.
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as home:
        os.chown(home, user.pw_uid, user.pw_gid)
        process = context.Process(target=start_and_stop_as, args=(user, home), daemon=True)
        process.start()
        process.join(120)
        assert process.exitcode == 0
        assert (
            Path(home) / "touchline" / f"postgresql-{MAJOR_VERSION}" / "bin" / "postgres"
        ).exists()


@pytest.mark.parametrize(
    "url",
    [
        "postgres://me:s3cret@127.0.0.1:{port}/db",
        "me:s3cret@nowhere",
        "postgresql://me:a@s3cret@127.0.0.1/db",
        "sqlite:///s3cret",
    ],
)
def test_a_bad_address_fails_without_showing_the_password(url):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = cli(
            "top",
            env={"TOUCHLINE_DATABASE_URL": url.format(port=unused.getsockname()[1])},
            status=1,
        )
    assert "Error: " in done.stderr and "s3cret" not in done.stderr
