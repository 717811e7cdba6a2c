"""A night's work on top of 1,140 stored matches: the three Wyscout leagues."""

import statistics
import timeit

from benchmarks.harness import benchmark, milliseconds
from support.database import TOUCHLINE

TOP_TEN = """
    select player, team, per90 from outfield_ratings
    where competition = 'Premier League' and season = '2017/2018' and metric = 'rating'
        and minutes >= 900
    order by per90 desc limit 10
"""

with benchmark() as bench:
    db = bench.load_three_leagues()
    bench.report("Ten new matches to fresh ratings", bench.nights(db), "s", at_most=10)
    run = [*TOUCHLINE, "run", bench.folder / "feeds"]
    idle = statistics.median(bench.seconds(run, db.url) for _ in range(5))
    bench.report("Nothing new", idle, "s", at_most=1)
    top_ten = milliseconds(db.url, TOP_TEN)
    bench.report("A season's top ten by SQL, on a new connection", top_ten, "ms", at_most=50)
    for command in (["top"], ["player", "L. Messi"], ["status"], ["sql", TOP_TEN]):
        seconds = statistics.median(bench.seconds([*TOUCHLINE, *command], db.url) for _ in range(3))
        bench.report(f"touchline {command[0]}", seconds, "s")
    bench.report("Python: top()", 1000 * statistics.median(timeit.repeat(db.top, number=1)), "ms")
