import os
import random
import re
import shutil
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from support.database import TOUCHLINE, Database, assert_same_ratings
from tests.sql.test_server import own_server, postmaster  # noqa: F401
from touchline.sql.database import job_lock
from touchline.sql.schema import migrate

pytestmark = pytest.mark.slow


def start(db, *arguments):
    return psutil.Popen(
        [*TOUCHLINE, *arguments], env=os.environ | db.env, stderr=subprocess.DEVNULL
    )


def wait_for_connection(db, job):
    """So that no kill is wasted on Python's start-up."""
    connections = (
        "select count(*) from pg_stat_activity "
        "where datname = current_database() and backend_start > %s"
    )
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as watcher:
        since = watcher.exec_driver_sql("select now()").scalar()
        while job.poll() is None and not watcher.exec_driver_sql(connections, (since,)).scalar():
            time.sleep(0.005)


def seconds_of_a_clean_run(db, folder):
    job = start(db, "run", folder)
    wait_for_connection(db, job)
    started = time.monotonic()
    assert job.wait() == 0
    return time.monotonic() - started


def test_kill_9_at_twenty_random_moments(new_database, rated, league):
    moments = random.Random(9)
    seconds, kills = seconds_of_a_clean_run(new_database(is_empty=True), league[0]), 0
    while kills < 20:
        with new_database(is_empty=True) as db:
            for _ in range(3):
                job = start(db, "run", league[0])
                wait_for_connection(db, job)
                time.sleep(moments.uniform(0, seconds))
                with suppress(psutil.NoSuchProcess):
                    job.kill()  # only the parent: its workers must notice
                if job.wait() == 0:
                    break
                kills += 1
            db.cli("run", league[0], timeout=120)
            assert_same_ratings(db, rated)
            assert db.value("select count(*) from store.fits") == 4


def test_killing_the_server_loses_nothing(own_server, rated, league):  # noqa: F811
    seconds = seconds_of_a_clean_run(Database(own_server.start("timing")), league[0])
    for round, share in enumerate([0.15, 0.3, 0.5, 0.7, 0.85]):
        db = Database(own_server.start(f"round_{round}"))
        job = start(db, "run", league[0])
        wait_for_connection(db, job)
        time.sleep(share * seconds)
        parent = postmaster(own_server)
        for process in [parent, *parent.children()]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert job.wait(60) in (0, 1)
        db = Database(own_server.start(f"round_{round}"))
        db.cli("run", league[0])
        assert_same_ratings(db, rated)


def test_three_runs_at_once_on_an_empty_database(db, rated, league):
    jobs = [start(db, "run", league[0]) for _ in range(3)]
    assert [job.wait(120) for job in jobs] == [0, 0, 0]
    assert_same_ratings(db, rated)
    assert db.value("select sum(matches_loaded) from runs") == 12


def test_machines_that_each_ingest_a_share_into_one_server(db, rated, league, tmp_path):
    """Their shares overlap, and hold each match's sheet apart from it, and an older issue of it."""
    files, shares = sorted(league[0].iterdir()), [tmp_path / str(number) for number in range(4)]
    chance = random.Random(4)
    for share in shares:
        share.mkdir()
    for file in files:
        *current, outdated = chance.sample(shares, 3)
        for share in current:
            shutil.copy2(file, share)
        if file.name.startswith("f24"):
            older = re.sub(r'<Games timestamp="\d+', '<Games timestamp="2001', file.read_text())
            (outdated / file.name).write_text(older.replace('type_id="49"', 'type_id="43"'))
    jobs = [start(db, "ingest", share, "--jobs", "2") for share in shares]
    assert [job.wait(120) for job in jobs] == [0, 0, 0, 0]
    db.fit()
    assert_same_ratings(db, rated)
    for view in ("events", "involvements", "appearances", "players"):
        assert db.value(f"select count(*) from {view}") == rated.value(
            f"select count(*) from {view}"
        )


def test_a_polling_reader_sees_the_old_ratings_or_the_new_and_never_waits(db, feeds):
    files = sorted(feeds.glob("f24-*"))
    db.run(*files[:6])
    files[0].write_text(files[0].read_text().replace('type_id="49"', 'type_id="43"'))
    snapshot = """
        select
            (select count(*) || ' ' || sum(round(value * 1e6)) from player_match_ratings),
            (select count(*) || ' ' || sum(round(per90 * 1e6)) from player_season_ratings),
            (select count(*) || ' ' || sum(occurrences) from states),
            (select sum(occurrences) from transitions)
    """
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as reader:
        reader.exec_driver_sql("set lock_timeout = '1ms'")
        seen = [reader.exec_driver_sql(snapshot).one()]
        job = start(db, "run", feeds)
        while job.poll() is None:
            seen.append(reader.exec_driver_sql(snapshot).one())
        seen.append(reader.exec_driver_sql(snapshot).one())
    assert job.returncode == 0 and len(seen) > 10
    assert set(seen) == {seen[0], seen[-1]} and seen[0] != seen[-1]


def test_a_reader_in_a_long_transaction_does_not_block_the_run_nor_a_job_the_reader(db, league):
    migrate(db.engine)
    with db.engine.connect() as reader:
        reader.exec_driver_sql(
            "select from player_season_ratings, involvement_values, events, matches"
        )
        db.cli("run", league[0], timeout=120)
    with job_lock(db.engine):
        assert "per90" in db.cli("top", timeout=60).stdout
