import pytest

from support.feeds import tracking

SHARP, BLUNT = 106, 107
PAIRS = [("4-4-2", "4-3-3"), ("3-5-2", "5-4-1"), ("4-3-3", "3-5-2"), ("5-4-1", "4-4-2")]


@pytest.fixture(scope="session")
def simulated():
    skill = {SHARP: 2.5, BLUNT: -1.5}
    return [tracking.simulate(seed, 20, shapes, skill) for seed, shapes in enumerate(PAIRS)]


@pytest.fixture(scope="session")
def tables(simulated, tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames")
    for match in simulated:
        tracking.as_table(match).to_csv(folder / f"{match.name}.csv", index=False)
    return folder


@pytest.fixture(scope="session")
def valued(new_database, tables):
    with new_database() as database:
        assert not database.passes.run(tables).loading.rejections
        yield database
