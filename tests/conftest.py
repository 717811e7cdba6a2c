import shutil
from itertools import count

import pytest
from hypothesis import settings

from tests.database import Database
from touchline.demo.simulate import simulate
from touchline.sql.embedded.server import EmbeddedServer

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")

SLOWEST_FILES = ("test_real_feeds.py", "test_pressure.py", "test_faults.py", "test_docs.py")


def pytest_collection_modifyitems(items):
    """The slowest go first, so that neither worker is left alone with one at the end."""
    items.sort(key=lambda item: item.path.name not in SLOWEST_FILES)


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
            configuration.write("fsync = off\nfull_page_writes = off\n")
        yield server
    server.stop()


@pytest.fixture(scope="session")
def new_database(server):
    numbers = count()
    return lambda: Database(server.start(f"test_{next(numbers)}"))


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
