"""Each released format opens whole. A backup of two simulated matches stands for each."""

import json
import math
import subprocess
import threading
from pathlib import Path

import pytest

from support.database import assert_same_ratings
from touchline.catalogue import CATALOGUE
from touchline.core.errors import TouchlineError
from touchline.demo.simulate import simulate
from touchline.sql import altering
from touchline.sql.catalogue import first_format
from touchline.sql.schema import migrate
from touchline.sql.server.binaries import bin_folder

pytestmark = pytest.mark.slow

BACKUPS = sorted((Path(__file__).parent / "released").glob("*.dump"))
FORMAT_0008 = BACKUPS[2]  # the last before held matches, and the limits on access
FORMAT_0009 = BACKUPS[3]  # the last before cards were stored
FORMAT_0010 = BACKUPS[4]  # the last before possessions, and the rules of reading that came then
FORMAT_0011 = BACKUPS[5]  # the last before statistics
# What the release that wrote the backups answered.
KEPT = """
    select
        (select count(*) from events), (select count(*) from involvements),
        (select count(*) from appearances), (select count(*) from player_season_history),
        (select round(cast(sum(abs(value)) as numeric), 6) from player_match_ratings)
"""
# By format, its involvements, its snapshots' rows and the sum of its ratings.
STORED = {
    "0001": (4702, 165, 366.517468),
    "0004": (4702, 165, 364.286261),
    "0008": (4702, 165, 364.286261),
    "0009": (4702, 165, 364.286261),
    "0010": (4702, 165, 364.286261),
    "0011": (4714, 165, 365.729114),
    "0012": (4714, 231, 375.079495),
}


def restore_as_it_was(db, server, backup):
    program = bin_folder(server.home, 17, None) / "pg_restore"
    subprocess.run([program, "--no-owner", "--dbname", db.url, backup], check=True)


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda file: file.stem)
def test_a_released_database_opens_whole_and_carries_on(db, rated, backup, tmp_path):
    db.cli("db", "restore", backup)
    involvements, snapshots, ratings = STORED[backup.stem]
    assert db.rows(KEPT) == [(3242, involvements, 56, snapshots, ratings)]
    assert db.value(
        "select round(cast(sum(value) as numeric), 6) from involvement_values"
    ) == db.value("select round(cast(sum(value) as numeric), 6) from player_match_ratings")
    someone = db.value("select player_id from outfield_ratings order by minutes desc, 1 limit 1")
    assert len(db.explain(someone, metric="i22", limit=3)) == 6
    simulate(tmp_path, seed=5, teams=2, seasons=3)
    db.run(tmp_path)
    assert len(db.similar(db.top().player_id[0])) == 10
    assert db.value("select count(low) from player_season_ratings") > 0
    assert db.column("select version from metrics where metric = 'rating'") == ["2.1"]
    metrics = "select distinct metric from player_season_ratings order by 1"
    assert db.value("select count(*) from matches") == 6
    assert db.value("select count(xg) from team_match_stats") == 12
    assert db.column(metrics) == rated.column(metrics)


def test_the_first_job_after_an_upgrade_builds_every_match_by_todays_rules(
    db, new_database, tmp_path
):
    db.cli("db", "restore", FORMAT_0009)
    assert db.value("select count(*) from possessions") == 0
    assert dict(db.fit().loading.outcomes) == {"rebuilt": 2}
    simulate(tmp_path, seed=5, teams=2)
    with new_database() as fresh:
        fresh.run(tmp_path)
        assert_same_ratings(db, fresh)
        for view in ("possessions", "shots", "keeper_actions"):
            count = f"select count(*) from {view}"
            assert db.value(count) == fresh.value(count) > 0


def test_a_pinned_rating_and_a_users_view_outlast_an_upgrade(db, server, tmp_path):
    restore_as_it_was(db, server, BACKUPS[0])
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


def test_a_pinned_pool_is_read_by_todays_rules_only_once_it_is_unpinned(db, new_database, tmp_path):
    db.cli("db", "restore", FORMAT_0010)
    db.pin()
    frozen = """
        select
            (select count(*) from involvements), round(cast(sum(abs(value)) as numeric), 6)
        from player_match_ratings
        where metric not in ('xg', 'finishing')
    """
    before = db.rows(frozen)
    simulate(tmp_path, seed=5, teams=2)
    assert db.run(tmp_path, again=True).loading.matches_loaded == 0
    db.rebuild()
    assert db.rows(frozen) == before
    assert db.value("select count(*) from possessions") == 0
    known = "select count(passes) > 0, count(assists), count(xa) from player_season_stats"
    assert db.rows(known) == [(True, 0, 0)]  # the old rules kept no assists
    assert dict(db.unpin().loading.outcomes) == {"rebuilt": 2}
    with new_database() as fresh:
        fresh.run(tmp_path)
        assert_same_ratings(db, fresh)


def test_an_upgrade_checks_stored_matches_and_keeps_a_pinned_womens_league_frozen(db, server):
    restore_as_it_was(db, server, FORMAT_0008)
    db.execute("""
        update store.fits set is_pinned = true;
        update store.deliveries set header = header || '{"competition": "Women''s League"}';
        delete from store.events where match_id = 2 and period = 2 and provider_type_id = 1
    """)
    first = (
        "select sum(abs(value)) from player_match_ratings where match_id = 1 and metric ~ '^[ir]'"
    )
    before = db.value(first)
    assert len(db.run().held) == 1
    assert db.value(first) == pytest.approx(before)
    db.cli("unpin")
    assert db.rows("select pool, max(matches) from fits group by 1") == [("opta_women", 1)]


@pytest.mark.parametrize("backup", BACKUPS, ids=lambda file: file.stem)
def test_we_know_which_views_each_format_has(server, backup):
    program = bin_folder(server.home, 17, None) / "pg_restore"
    listing = subprocess.check_output([program, "--list", backup], text=True).splitlines()
    stored = {line.split()[5] for line in listing if " VIEW public " in line}
    assert stored == {
        view for view in CATALOGUE.glossary.views if first_format(view) <= backup.stem
    }


def test_a_users_view_with_the_name_of_a_new_one_is_named_and_kept(db, server):
    restore_as_it_was(db, server, BACKUPS[0])
    db.execute("create view passes as select 1 as mine; create table odds ()")
    assert "have them: odds, passes." in db.cli("db", "start", status=1).stderr
    db.execute("alter view passes rename to my_passes; drop table odds")
    assert db.value("table my_passes") == 1


def test_an_upgrade_steps_back_from_an_open_transaction_and_names_it(
    db, server, monkeypatch, caplog
):
    restore_as_it_was(db, server, FORMAT_0008)
    monkeypatch.setattr(altering, "PAUSE_SECONDS", 0.2)
    with db.engine.connect() as idle:
        pid = idle.exec_driver_sql("select pg_backend_pid() from matches").scalar()
        with (
            monkeypatch.context() as impatient,
            pytest.raises(TouchlineError, match=f"process {pid}"),
        ):
            impatient.setattr(altering, "TRIES", 1)
            migrate(db.engine)

        upgrade = threading.Thread(target=migrate, args=[db.engine])
        upgrade.start()
        with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as reader:
            reader.exec_driver_sql("set statement_timeout = '20s'")
            while caplog.text.count("idle in transaction") < 2:
                assert upgrade.is_alive()
                assert reader.exec_driver_sql("select count(*) from matches").scalar() == 2
    upgrade.join()
    assert db.value("select count(*) from matches where not is_held") == 2


def test_an_upgrade_keeps_cards_and_trained_models(db, server):
    restore_as_it_was(db, server, FORMAT_0009)
    threat = [[column / 100] * 12 for column in range(16)]
    db.execute("""
        update store.events set provider_type_id = 17, qualifiers = '{"31": null}'
        where event_seq = 500
    """)
    db.execute(
        """
        insert into store.fits (
            pool, model, settings, settings_digest, match_ids, matches_digest, iterations, residual,
            learned, edition_id
        )
        values ('opta', 'xt', '{}', 'xt=1', '{1}', '', 0, 0, %s, nextval('store.edition_ids'))
        """,
        json.dumps({"threat": threat}),
    )
    queries = (
        "select match_id, clock_seconds, is_home, provider_player_id, is_dismissal from cards "
        "order by 1, 2",
        "select * from fits order by fit_id",
    )
    with db.engine.connect() as connection:
        before = [connection.exec_driver_sql(query).all() for query in queries]
    migrate(db.engine)
    with db.engine.connect() as connection:
        assert [connection.exec_driver_sql(query).all() for query in queries] == before
    assert len(before[0]) >= 2
    assert db.value("select learned from store.trained_fits") == {"threat": threat}


def test_an_upgrade_keeps_passing_maps_and_a_pinned_xg(db, server):
    restore_as_it_was(db, server, FORMAT_0011)
    learned = {"constant": -1.0, "coefficients": {"metres": 0.0}, "penalty": 0.5}
    db.execute(
        """
        with fit as (
            insert into store.fits (
                pool, model, settings, settings_digest, match_ids, matches_digest, iterations,
                residual, edition_id
            )
            values ('opta', 'xg', '{}', 'xg=1', '{1}', '', 0, 0, nextval('store.edition_ids'))
            returning fit_id
        )
        insert into store.trained_fits select fit_id, %s from fit;
        update store.fits set is_pinned = true
        """,
        json.dumps(learned),
    )
    passing = "select * from player_season_passing order by 1, 2, 3, 4, 5, 6"
    with db.engine.connect() as connection:
        before = connection.exec_driver_sql(passing).all()
    assert db.rows(passing) == before != []
    db.fit()
    assert db.rows(passing) == before
    chances = db.column("select distinct xg from shots where restart <> 'penalty'")
    assert chances == [pytest.approx(1 / (1 + math.e))]
