"""Every command, Python call and documented query, on one match, a season, and many seasons.

The matches are simulated F24, and take about 4 GB as files and 8 GB in the database.
"""

import logging
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from random import Random
from subprocess import CalledProcessError

import pandas as pd
import sqlalchemy as sa

from benchmarks.harness import benchmark
from support.database import TOUCHLINE, Database
from support.docs import blocks
from support.real_data import CACHE
from touchline.core.errors import TouchlineError
from touchline.demo import league, opta_files
from touchline.demo.play import play_match

THESIS, TEN_TIMES, NIGHT, NIGHTS = 720, 7200, 10, 3
SEASON = 380
FILES = CACHE / "simulated-f24"


def write_season(year, clubs):
    fixtures, random = league.fixture_list(clubs, year), Random(year)
    opta_files.write_f40(clubs, fixtures[0], FILES)
    for fixture in fixtures:
        opta_files.write_f24(play_match(fixture, random), FILES)


def simulated():
    """The F24 files in order of play. They are made once, and kept."""
    years = range(league.FIRST_SEASON, league.FIRST_SEASON + 20)
    if len(list(FILES.glob("f24*"))) < SEASON * len(years):
        FILES.mkdir(parents=True, exist_ok=True)
        random = Random(1)
        squads = [league.invent_clubs(random, 20)]
        squads += (league.transfer_window(squads[-1], random, 60) for _ in years[1:])
        with ProcessPoolExecutor() as pool:
            list(pool.map(write_season, years, squads))
    return sorted(FILES.glob("f24*"))


def deliver(files, folder):
    folder.mkdir(exist_ok=True)
    squads = {
        FILES / f"srml-{league.COMPETITION_ID}-{file.name.split('-')[2]}-squads.xml"
        for file in files
    }
    for file in [*files, *squads]:
        if not (folder / file.name).exists():
            (folder / file.name).hardlink_to(file)


def questions(db, folder):
    """By name: the command, and the same in Python."""
    season = db.value(
        "select season from matches group by 1 order by count(*) desc, 1 desc limit 1"
    )
    wingers = """
        select player_id, team from outfield_ratings
        where metric = 'rating' and position = 'W' and season = %(season)s
        order by minutes >= 450 desc, per90 desc
    """
    ranked = db.sql(wingers, season=season)
    best, other = ranked.iloc[0], str(ranked.player_id[1])
    him, teams = (
        str(best.player_id),
        db.column("select name from teams where name <> %(his)s", his=best.team),
    )
    prices = folder / "prices.csv"
    db.sql("select name, birth_date, 1000 * player_id as value from players").to_csv(prices)
    within, page = ["--season", season], folder / "report.html"
    return {
        "status": ([], db.status),
        "top": ([], db.top),
        "player": ([him, "--by", "type"], partial(db.player, him, by="type")),
        "search": ([], db.search),
        "compare": ([him, other], partial(db.compare, him, other)),
        "match": ([best.team], partial(db.match, best.team)),
        "team": ([best.team], partial(db.team, best.team)),
        "explain": ([him], partial(db.explain, him)),
        "similar": ([him], partial(db.similar, him)),
        "transfer": ([him, "--to", teams[0]], partial(db.transfer, him, teams[0])),
        "predict": ([best.team, teams[0]], partial(db.predict, best.team, teams[0])),
        "team-impact": ([], db.team_impact),
        "validate": (within, partial(db.validate, season=season)),
        "report": ([page, *within], partial(db.report, page, season=season)),
        "import prices": ([prices, *within], None),
        "bargains": ([], db.bargains),
        "export": (["player_season_ratings", folder / "ratings.csv"], None),
    }


def timed(call):
    """The median of three, or one run if that is slow. NaN where there is too little to answer."""
    times = []
    while len(times) < 3 and sum(times) < 3:
        start = time.perf_counter()
        try:
            call()
        except (TouchlineError, CalledProcessError):
            return float("nan")
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure(bench, files, size):
    folder, url = bench.folder / f"feeds-{size}", bench.new_database()
    deliver(files[:size], folder)
    run, found = [*TOUCHLINE, "run", folder], {}
    found["run: load and rate"], found["  client memory, MB"] = bench.client(run, url)
    nights = []
    for start in range(size, size + NIGHT * NIGHTS, NIGHT) if size > 1 else ():
        deliver(files[start : start + NIGHT], folder)
        nights.append(bench.seconds(run, url))
    found["run: ten new matches"] = statistics.median(nights or [float("nan")])
    for file in files[: min(NIGHT, size)]:  # a new file, since the old is a link to the cache
        text = file.read_text().replace('type_id="49"', 'type_id="43"', 5)
        (folder / file.name).unlink()
        (folder / file.name).write_text(text)
    found["run: ten re-issued"] = bench.seconds(run, url)
    found["run: nothing new"] = timed(partial(bench.seconds, run, url))
    with Database(sa.make_url(url)) as db:
        found["  database, MB"] = db.value("select pg_database_size(current_database()) / 1e6")
        for name, (arguments, call) in questions(db, bench.folder).items():
            found[name] = timed(
                partial(bench.seconds, [*TOUCHLINE, *name.split(), *arguments], url)
            )
            if call and not found[name] > 10:
                found[f"  db.{name.replace('-', '_')}()"] = timed(call)
        for number, query in enumerate(blocks("docs/queries.md", "sql"), 1):
            found[f"example query {number}"] = timed(partial(db.sql, query))
        season = db.value("select min(season) from matches")
    for name, arguments in {
        "db backup": [bench.folder / f"{size}.backup"],
        "tune folded": [],
        "fit --metric vaep": [],
        "pressure": ["--season", season],
    }.items():
        with suppress(CalledProcessError):
            found[name], megabytes = bench.client([*TOUCHLINE, *name.split(), *arguments], url)
            found["  most client memory of those, MB"] = max(
                megabytes, found.pop("  most client memory of those, MB", 0)
            )
    return found


if __name__ == "__main__":
    with benchmark() as bench:
        logging.disable(logging.WARNING)
        files, sizes = simulated(), [1, SEASON, THESIS, TEN_TIMES]
        table = pd.DataFrame({size: measure(bench, files, size) for size in sizes})
        print("Seconds, by the number of matches", table.round(3).to_string(na_rep="-"), sep="\n")
        small, large = table[THESIS], table[TEN_TIMES]
        load = "run: load and rate"
        bench.report(
            "7,200 matches: client memory", large["  client memory, MB"], "MB", at_most=2000
        )
        bench.report(
            "  time per match, over that of 720", large[load] / small[load] / 10, at_most=1.3
        )
        bench.report(
            "  ten new matches, over the load",
            large["run: ten new matches"] / large[load],
            at_most=0.1,
        )
        bench.report(
            "touchline --help",
            timed(partial(bench.seconds, [*TOUCHLINE, "--help"], bench.new_database())),
            "s",
            at_most=0.2,
        )
