"""Touchline beside socceraction 1.5.3: the same files and server, whole commands, wall time."""

import statistics

from benchmarks.harness import PEER, benchmark
from support import real_data
from support.database import TOUCHLINE

RUNS = 3  # of ours, whose few seconds are noisier than the peer's minutes


def compare(bench, name, ours, theirs):
    seconds = statistics.median(bench.seconds(ours, bench.new_database()) for _ in range(RUNS))
    bench.report(f"{name}: Touchline", seconds, "s")
    peer_seconds = bench.seconds(theirs, bench.new_database())
    bench.report(f"{name}: socceraction", peer_seconds, "s")
    bench.report(f"{name}: times faster", peer_seconds / seconds, at_least=10)
    peak = bench.peak_megabytes(ours, bench.new_database())
    bench.report(f"{name}: peak memory, server included", peak, "MB", at_most=1500)


with benchmark() as bench:
    ligue_1 = real_data.unpacked("opta/ligue1-2016.tar.xz")
    compare(
        bench, "190 F24 to PostgreSQL", [*TOUCHLINE, "ingest", ligue_1], [*PEER, "f24", ligue_1]
    )
    england = real_data.wyscout_league("England", bench.folder / "england")
    compare(
        bench,
        "Wyscout England to ratings",
        [*TOUCHLINE, "run", england],
        [*PEER, "wyscout", england],
    )
