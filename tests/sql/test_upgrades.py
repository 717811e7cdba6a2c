"""Each released format opens whole. A backup of two simulated matches stands for each."""

import subprocess
from pathlib import Path

import pytest

from touchline.demo.simulate import simulate
from touchline.sql.embedded.binaries import bin_folder

BACKUPS = sorted((Path(__file__).parent / "released").glob("*.dump"))
# What the release that wrote the backups answered.
KEPT = """
    select
        (select count(*) from events), (select count(*) from involvements),
        (select count(*) from appearances), (select count(*) from player_season_history),
        (select round(cast(sum(abs(value)) as numeric), 6) from player_match_ratings)
"""
RATINGS = {"0001": 366.517468, "0004": 364.286261}


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda file: file.stem)
def test_a_released_database_opens_whole_and_carries_on(db, rated, backup, tmp_path):
    db.cli("db", "restore", backup)
    assert db.rows(KEPT) == [(3242, 4702, 56, 165, RATINGS[backup.stem])]
    assert db.value(
        "select round(cast(sum(value) as numeric), 6) from involvement_values"
    ) == db.value("select round(cast(sum(value) as numeric), 6) from player_match_ratings")
    someone = db.top().player[0]
    assert len(db.explain(someone, metric="i22", limit=3)) == 6 and len(db.similar(someone)) == 10
    simulate(tmp_path, seed=5, teams=2, seasons=2)
    db.run(tmp_path)
    assert db.value("select count(low) from player_season_ratings") > 0
    assert db.column("select version from metrics where metric = 'rating'") == ["2"]
    metrics = "select distinct metric from player_season_ratings order by 1"
    assert db.value("select count(*) from matches") == 4
    assert db.column(metrics) == rated.column(metrics)


def test_a_pinned_rating_and_a_users_view_outlast_an_upgrade(db, server, tmp_path):
    programs = bin_folder(server.home, 17, None)
    restore = [programs / "pg_restore", "--no-owner", "--dbname", db.url, BACKUPS[0]]
    subprocess.run(restore, check=True)
    db.execute("update store.fits set is_pinned = true")
    db.execute("create view moments as select * from involvement_values where metric = 'rating'")
    total = "select sum(value) from moments where match_id <= 2"
    with db.engine.connect() as connection:
        before = connection.exec_driver_sql(total).scalar()

    simulate(tmp_path, seed=5, teams=2, seasons=2)
    db.run(tmp_path)
    assert db.value(total) == pytest.approx(before)
    assert db.value("select count(distinct match_id) from moments where value <> 0") == 4
    db.cli("unpin")
    assert db.value(total) != pytest.approx(before)
