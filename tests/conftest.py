import shutil
from contextlib import suppress
from itertools import count

import pytest
import sqlalchemy as sa
from hypothesis import settings

from support.database import Database
from touchline.demo.simulate import simulate
from touchline.sql.server.embedded import EmbeddedServer

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

# Autovacuum would go round hundreds of databases that no test will read again.
THROWAWAY_SETTINGS = """
fsync = off
full_page_writes = off
wal_level = minimal
max_wal_senders = 0
max_wal_size = 512MB
autovacuum = off
"""
SLOWEST_FILES = ("test_real_feeds.py", "test_study.py", "test_faults.py", "test_docs.py")


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that neither worker is left alone with one at the end."""
    slow_files = {item.path for item in items if item.get_closest_marker("slow")}
    items.sort(key=lambda item: (item.path.name not in SLOWEST_FILES, item.path not in slow_files))


@pytest.fixture(scope="session", autouse=True)
def server(tmp_path_factory):
    """A real PostgreSQL of the tests' own. The developer's database is out of their reach."""
    server = EmbeddedServer(tmp_path_factory.mktemp("home"))
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TOUCHLINE_DATABASE_URL", raising=False)
        patch.setenv("TOUCHLINE_HOME", str(server.home))
        # Nobody will want this data after a power cut. Tests that kill a server have their own.
        server.start("postgres")
        server.stop()
        with (server.data / "postgresql.conf").open("a") as configuration:
            configuration.write(THROWAWAY_SETTINGS)
        yield server
    server.stop()
    shutil.rmtree(server.data / "base")  # pytest would keep gigabytes of it after a failure


@pytest.fixture(scope="session")
def new_database(server):
    """Makes a database with Touchline's schema, or with `is_empty` one that has nothing.

    Copying the schema from a template takes a tenth of the time of migrating. The database is
    dropped at the end of its `with` block: together they would fill 10 GB.
    """
    numbers = count()
    with Database(server.start("migrated")) as template:
        template.database.start()
    url = server.start("postgres")
    administration = sa.create_engine(url, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool)

    class Throwaway(Database):
        def __exit__(self, *exception):
            self.close()
            # It stays if the read-only login is still connected, whom the owner cannot throw out.
            with administration.connect() as connection, suppress(sa.exc.ProgrammingError):
                name = self.engine.url.database
                connection.exec_driver_sql(f"drop database {name} with (force)")

    def new(is_empty=False):
        name = f"test_{next(numbers)}"
        if is_empty:
            return Throwaway(server.start(name))
        with administration.connect() as connection:
            connection.exec_driver_sql(f"create database {name} template migrated")
            connection.exec_driver_sql(f"revoke temporary on database {name} from public")
        return Throwaway(url.set(database=name))

    return new


@pytest.fixture
def empty_db(new_database):
    """As a new user has it, before the first command."""
    with new_database(is_empty=True) as database:
        yield database


@pytest.fixture
def db(new_database):
    with new_database() as database:
        yield database


@pytest.fixture(scope="session")
def league(tmp_path_factory):
    """Twelve simulated matches between four clubs: their folder, and the truth."""
    folder = tmp_path_factory.mktemp("league")
    return folder, simulate(folder, seed=7, teams=4)


@pytest.fixture
def feeds(league, tmp_path):
    """A copy of the league's files, to tamper with."""
    return shutil.copytree(league[0], tmp_path / "feeds")


@pytest.fixture(scope="session")
def two_seasons(tmp_path_factory):
    """Eight clubs, unequally coached, with transfers between the seasons."""
    folder = tmp_path_factory.mktemp("seasons")
    return folder, simulate(folder, seed=11, teams=8, seasons=2, team_effect=2)


@pytest.fixture(scope="session")
def scouted(new_database, two_seasons):
    """Those seasons, rated. Tests may leave studies and imports, and change nothing else."""
    with new_database() as database:
        database.run(two_seasons[0])
        yield database


@pytest.fixture(scope="session")
def rated(new_database, league):
    """The league after one clean run. Tests only read it."""
    with new_database() as database:
        database.run(league[0])
        yield database
