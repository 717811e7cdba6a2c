"""Each released format opens whole. A backup of two simulated matches stands for each."""

from pathlib import Path

import pytest

from touchline.demo.simulate import simulate
from touchline.sql.schema import revisions

BACKUPS = sorted((Path(__file__).parent / "released").glob("*.dump"))
# What the release that wrote the backups answered.
KEPT = """
    select
        (select count(*) from events), (select count(*) from involvements),
        (select count(*) from appearances), (select count(*) from player_season_history),
        (select round(cast(sum(abs(value)) as numeric), 6) from player_match_ratings)
"""


def test_every_earlier_format_has_a_backup():
    assert [file.stem for file in BACKUPS] == ["0001"] and revisions()[0] == "0001"


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda file: file.stem)
def test_a_released_database_opens_whole_and_carries_on(db, rated, backup, tmp_path):
    db.cli("db", "restore", backup)
    assert db.rows(KEPT) == [(3242, 4702, 56, 165, 366.517468)]
    someone = db.top().player[0]
    assert len(db.explain(someone, metric="i22", limit=3)) == 6 and len(db.similar(someone)) == 10
    simulate(tmp_path, seed=5, teams=2, seasons=2)
    db.run(tmp_path)
    metrics = "select distinct metric from player_season_ratings order by 1"
    assert db.value("select count(*) from matches") == 4
    assert db.column(metrics) == rated.column(metrics)
