"""The figures that docs/methods.md gives for the models."""

from benchmarks.harness import benchmark
from support import real_data
from support.oracle import largest_error
from touchline.demo.run import recovery
from touchline.demo.simulate import simulate

NEAR_GOAL = """
    select type, sum(occurrences * case team when 'home' then value else -value end)
        / sum(occurrences)
    from states where model = 'chain' and zone in (19, 20) group by type
"""
STARTERS = """
    select avg(value) from player_match_ratings join appearances as a using (match_id, player_id)
    where metric = %(metric)s and a.is_starter group by is_home order by is_home desc
"""
SEEDS = (2, 3, 4)  # the simulator was written against seed 1

with benchmark() as bench:
    db = bench.database(real_data.unpacked("opta/ligue1-2016.tar.xz"))
    values = dict(db.rows(NEAR_GOAL))
    for type, thesis in (("shot", 0.19), ("ball_received", 0.087), ("pass", 0.032)):
        bench.report(f"Ligue 1: V of {type} in zones 19 and 20 (thesis {thesis})", values[type])
    for metric in ("i21", "rating"):
        for side, mean in zip(("home", "away"), db.column(STARTERS, metric=metric), strict=True):
            bench.report(f"Ligue 1: mean {metric} of a starter, {side}", mean)
    error = max(
        largest_error(db, fit_id) for fit_id in db.column("select distinct fit_id from states")
    )
    bench.report("Ligue 1: largest error of V or Q", error, at_most=1e-8)

    found = []
    for seed in SEEDS:
        season = simulate(bench.folder / f"seed-{seed}", seed, teams=12)
        with bench.database(bench.folder / f"seed-{seed}").engine.connect() as connection:
            found.append(
                {metric: recovery(connection, season, metric) for metric in ("rating", "i21")}
            )
    for position in found[0]["rating"]:
        for metric, floor in (("rating", 0.6), ("i21", None)):
            mean = sum(run[metric][position] for run in found) / len(found)
            bench.report(
                f"Simulated: {metric} against planted skill, {position}", mean, at_least=floor
            )
