import pytest

from support.feeds.sportvu import write_games


@pytest.fixture(scope="session")
def nba(tmp_path_factory):
    """Simulated games: their folder, and the truth."""
    folder = tmp_path_factory.mktemp("nba")
    return folder, write_games(folder, 6, 80)


@pytest.fixture(scope="session")
def trained(new_database, nba):
    with new_database() as database:
        assert not database.basketball.ingest(nba[0]).loading.rejections
        database.basketball.fit(model="deephoops", steps=250)
        database.basketball.fit(model="ghosts", steps=120)
        yield database
