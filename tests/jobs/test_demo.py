import json
import re

import pytest

import touchline
from support.database import cli
from touchline.core.vocabulary import Type
from touchline.demo.simulate import simulate

pytestmark = pytest.mark.slow


def test_the_demo_recovers_the_planted_order_and_leaves_the_users_data_alone(db, league):
    db.run(league[0])
    before = db.ratings()
    done = db.cli("demo", "--format", "json")
    assert "simulated" in done.stderr
    assert {row["position"] for row in json.loads(done.stdout)} == {"CD", "FB", "CM", "W", "ST"}
    correlations = [
        float(value) for value in re.findall(r"(?:CD|FB|CM|W|ST) (-?\d\.\d+)", done.stderr)
    ]
    # About 30 players a position: chance would give 0 ± 0.18.
    assert len(correlations) == 5 and min(correlations) > 0.6
    assert db.ratings().equals(before) and db.value("select count(*) from runs") == 1

    with touchline.connect(demo=True) as demo:
        assert set(demo.sql("select distinct type from involvements").type) == {
            type.name.lower() for type in Type
        }
        assert len(demo.sql("select distinct home_team, away_team from matches")) == 132
    assert "Rated 2 simulated" in cli("demo", "--teams", "2").stderr
    assert (
        cli("--demo", "sql", "select count(*) from matches", "--format", "csv").stdout
        == "count\n2\n"
    )


def test_a_seed_gives_the_same_files(tmp_path):
    def files(name, seed):
        simulate(tmp_path / name, seed, teams=3)
        return [file.read_bytes() for file in sorted((tmp_path / name).iterdir())]

    assert files("one", 1) == files("again", 1) != files("other", 2)


def test_it_writes_into_no_folder_that_holds_files(league):
    assert "not empty" in cli("demo", "--files", league[0], status=2).stderr
