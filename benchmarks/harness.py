"""What the benchmarks share: a scratch server, timed commands, and figures beside targets."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil
import psycopg2
import sqlalchemy as sa

from support.database import TOUCHLINE, Database
from support.real_data import DATA, wyscout_league
from touchline.sql.address import plain_url
from touchline.sql.server.embedded import EmbeddedServer

PEER = [".venv-socceraction/bin/python", Path(__file__).with_name("socceraction_jobs.py")]
NIGHTS = 3


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.server = EmbeddedServer(folder / "home")
        self.databases = 0
        self.misses = 0
        self.full_load = None

    def new_database(self):
        """An empty one, on a server with nothing left to write from the one before."""
        self.server.stop()
        self.databases += 1
        return plain_url(self.server.start(f"bench_{self.databases}"))

    def database(self, *paths):
        """A new one, with these files loaded, and every match rated as in published figures."""
        db = Database(sa.make_url(self.new_database()))
        db.run_and_accept(*paths)  # with none, it only makes the tables
        return db

    def wyscout_leagues(self):
        """England, France and Spain, with their odds and WhoScored's ratings."""
        for league in ("England", "France", "Spain"):
            feeds = wyscout_league(league, self.folder / "leagues")
        db = self.database(feeds)
        db.import_odds(DATA / "odds.tar.xz")
        db.import_ratings(DATA / "benchmarks" / "whoscored-epl-2017.csv", source="WhoScored")
        return db

    def load_three_leagues(self):
        """A new database, after one timed run of the command on Wyscout's 1,140 league matches."""
        for league in ("England", "France", "Spain"):
            feeds = wyscout_league(league, self.folder / "feeds")
        url = self.new_database()
        self.full_load = self.seconds([*TOUCHLINE, "run", feeds], url)
        self.report("1,140 matches, files to ratings", self.full_load, "s")
        return Database(sa.make_url(url))

    def nights(self, db):
        """The median seconds that ten new matches take, on top of `load_three_leagues`."""
        world_cup, feeds = wyscout_league("World_Cup", self.folder / "cup"), self.folder / "feeds"
        nights = []
        for night in range(NIGHTS):
            _deliver_ten_matches(world_cup, night, feeds)
            nights.append(self.seconds([*TOUCHLINE, "run", feeds], db.url))
        seconds = statistics.median(nights)
        share = seconds / self.full_load
        self.report("Ten new matches, as a share of the full load", share, at_most=0.25)
        return seconds

    def seconds(self, command, url):
        start = time.perf_counter()
        done = subprocess.run(command, env=environment(url), capture_output=True)
        # A real season may have a damaged match, which is the one other reason for status 3.
        if done.returncode != 3 or b"Rejected" in done.stderr:
            done.check_returncode()
        return time.perf_counter() - start

    @contextmanager
    def timed(self, name, **target):
        start = time.perf_counter()
        yield
        self.report(name, time.perf_counter() - start, "s", **target)

    def peak_megabytes(self, command, url):
        """Of the command, its workers and the server together."""
        pid = int((self.server.data / "postmaster.pid").read_text().split()[0])
        return _watch(command, url, [psutil.Process(pid)], 0.02)[1]

    def client(self, command, url):
        """Seconds, and the peak megabytes of the command and its workers."""
        return _watch(command, url, [], 0.5)

    def report(self, name, figure, unit="", at_least=None, at_most=None):
        is_met = (at_least is None or figure >= at_least) and (at_most is None or figure <= at_most)
        bounds = {"at least": at_least, "at most": at_most}
        target = ", ".join(
            f"{word} {bound:g}" for word, bound in bounds.items() if bound is not None
        )
        verdict = f"  {'ok  ' if is_met else 'MISS'} target: {target}" if target else ""
        print(f"{name:<66} {figure:>9.4g} {unit:<5}{verdict}", flush=True)
        self.misses += not is_met


def _deliver_ten_matches(source, night, folder):
    """From the World Cup, which the stored leagues lack: their events and their sheets."""
    matches = json.loads((source / "matches_World_Cup.json").read_text())[
        10 * night : 10 * night + 10
    ]
    ids = {match["wyId"] for match in matches}
    events = json.loads((source / "events_World_Cup.json").read_text())
    (folder / f"matches_{night}.json").write_text(json.dumps(matches))
    (folder / f"events_{night}.json").write_text(
        json.dumps([e for e in events if e["matchId"] in ids])
    )


def milliseconds(url, query):
    """The median of five times that a query takes, each on a new connection. It must find rows."""
    times = []
    for _ in range(5):
        with closing(psycopg2.connect(url)) as connection, connection.cursor() as cursor:
            start = time.perf_counter()
            cursor.execute(query)
            assert cursor.fetchall()
            times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def _watch(command, url, others, interval):
    """Pages that processes share are counted once."""
    start, peak = time.perf_counter(), 0
    job = subprocess.Popen(
        command, env=environment(url), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while job.poll() is None:
        with suppress(psutil.Error):
            family = [
                p
                for root in (psutil.Process(job.pid), *others)
                for p in (root, *root.children(True))
            ]
            memory = [process.memory_full_info() for process in family]
            peak = max(peak, sum(getattr(used, "pss", used.rss) for used in memory))
        with suppress(subprocess.TimeoutExpired):
            job.wait(interval)
    if job.returncode:
        raise subprocess.CalledProcessError(job.returncode, command)
    return time.perf_counter() - start, peak / 1e6


def environment(url):
    peer_url = sa.make_url(url).set(drivername="postgresql+psycopg2").render_as_string(False)
    return os.environ | {"TOUCHLINE_DATABASE_URL": url, "PEER_DATABASE_URL": peer_url}


@contextmanager
def benchmark():
    if not DATA.exists():
        sys.exit(f"The benchmarks need real data in {DATA}; see docs/development.md.")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        try:
            yield bench
        finally:
            bench.server.stop()
    sys.exit(1 if bench.misses else 0)
