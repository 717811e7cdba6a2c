"""A night's work on top of 1,140 stored matches: the three Wyscout leagues."""

import json
import statistics
import time
import timeit

import psycopg2

import touchline
from benchmarks.harness import benchmark
from support import real_data
from support.database import TOUCHLINE

TOP_TEN = """
    select player, team, per90 from outfield_ratings
    where competition = 'Premier League' and season = '2017/2018' and metric = 'rating'
        and minutes >= 900
    order by per90 desc limit 10
"""
NIGHTS = 3


def deliver_ten_matches(source, night, folder):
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
    with psycopg2.connect(url) as connection, connection.cursor() as cursor:
        start = time.perf_counter()
        cursor.execute(query)
        assert len(cursor.fetchall()) == 10
        return 1000 * (time.perf_counter() - start)


with benchmark() as bench:
    feeds = bench.folder / "feeds"
    for league in ("England", "France", "Spain"):
        real_data.wyscout_league(league, feeds)
    world_cup = real_data.wyscout_league("World_Cup", bench.folder / "world-cup")
    url, run = bench.new_database(), [*TOUCHLINE, "run", feeds]

    full = bench.seconds(run, url)
    bench.report("1,140 matches, files to ratings", full, "s")
    nights = []
    for night in range(NIGHTS):
        deliver_ten_matches(world_cup, night, feeds)
        nights.append(bench.seconds(run, url))
    bench.report("Ten new matches to fresh ratings", statistics.median(nights), "s", at_most=10)
    bench.report(
        "The same, as a share of the full load", statistics.median(nights) / full, at_most=0.25
    )
    idle = statistics.median(bench.seconds(run, url) for _ in range(5))
    bench.report("Nothing new", idle, "s", at_most=1)
    top_ten = statistics.median(milliseconds(url, TOP_TEN) for _ in range(5))
    bench.report("A season's top ten by SQL, on a new connection", top_ten, "ms", at_most=50)
    for command in (["top"], ["player", "L. Messi"], ["status"], ["sql", TOP_TEN]):
        seconds = statistics.median(bench.seconds([*TOUCHLINE, *command], url) for _ in range(3))
        bench.report(f"touchline {command[0]}", seconds, "s")
    with touchline.connect(url) as db:
        bench.report(
            "Python: top()", 1000 * statistics.median(timeit.repeat(db.top, number=1)), "ms"
        )
