"""GIM on two NHL seasons: trained on most of 2018/19, and judged on the rest and on 2019/20."""

import pandas as pd

from benchmarks.harness import benchmark
from support.database import TOUCHLINE
from support.real_data import DATA

HOCKEY = DATA / "hockey"
FIGURES = ["gim", "points", "plus_minus"]

with benchmark() as bench:
    db = bench.database()
    with bench.timed("Both seasons load"):
        db.hockey.ingest(HOCKEY / "nhl-pbp")
    bench.report("  games", db.value("select count(*) from hockey_games"), at_least=2226)
    seconds = bench.seconds([*TOUCHLINE, "hockey", "fit", "--season", "2018"], db.url)
    bench.report("Training on a season, with baselines, and rating both", seconds, "s", at_most=600)
    db.hockey.import_salaries(HOCKEY / "nhl-salaries" / "salary_info_merged.csv.xz")
    ratings = db.sql("select * from hockey_ratings").set_index(
        ["season_year", "provider_player_id"]
    )
    first, second = ratings.loc[2018], ratings.loc[2019]
    for goals, known in zip(first.goals.nlargest(3), (51, 50, 47), strict=True):
        bench.report("  a top scorer of 2018/19", goals, at_least=known, at_most=known)

    box = pd.read_parquet(HOCKEY / "nhl-boxscores" / "player_box_2019.parquet")
    official = pd.to_timedelta("0:" + box.toi, errors="coerce").dt.total_seconds() / 60
    gaps = (
        first.query("games >= 40").eval("minutes / games")
        - official.groupby(box.player_id.astype(str)).mean()
    )
    bench.report("  time on ice from the box scores', per game", gaps.abs().mean(), "min")

    worst = "select max(abs(q_home + q_away + q_neither - 1)) from hockey_events"
    bench.report("Q's sum, at its furthest from 1", db.value(worst), at_most=1e-6)
    for measure, scores in db.hockey.scores().set_index("candidate").groupby("measure").value:
        bar = scores[["markov_game", "score_manpower"]].min() if measure == "log_loss" else 0.025
        for name, value in scores.items():
            bench.report(f"{measure}, {name}", value, at_most=bar if name == "lstm" else None)

    for year, season in ((2018, first), (2019, second)):
        bench.report(f"GIM with points, {year}", season.gim.corr(season.points), at_least=0.85)
        bench.report("  with goals", season.gim.corr(season.goals))
    salaries = db.sql("select * from store.hockey_salaries where season_year = 2019")
    later = {"salary": salaries.set_index("provider_player_id").salary} | dict(
        second[FIGURES[:2]].items()
    )
    for name, next_season in later.items():
        players = len(first.index.intersection(next_season.index))
        for figure in FIGURES:
            bench.report(
                f"2018/19's {figure} with the next {name} ({players} skaters)",
                first[figure].corr(next_season),
            )
