"""Every metric's scores beside the thesis's, as the tables of docs/validation.md, and the times."""

import statistics
import time

import numpy as np
import pandas as pd

from benchmarks.harness import benchmark
from support.database import TOUCHLINE
from support.real_data import DATA
from touchline.analytics import scope, team_impact
from touchline.analytics.validation import forecasts, scores

METRICS = ["rating", "i11", "i12", "i21", "i22", "xt", "xg", "vaep"]
# Its Tables 6.2, 6.4 to 6.8 and 6.19, and Figures 6.1 and 6.2.
THESIS = {
    "Brier, ten folds": {"i11": 0.195, "i12": 0.213, "i21": 0.196, "i22": 0.22}
    | {"base rates": 0.213, "B365": 0.197},
    "Skill on base rates": {"i11": 0.085, "i12": 0.0, "i21": 0.08, "i22": -0.033},
    "Skill on odds": {"i11": 0.01, "i12": -0.081, "i21": 0.005, "i22": -0.117},
    "Benchmark correlation": {"i11": "0.26 to 0.57", "i21": "0.28 to 0.61"},
    "Inter-season": {"i11": "0.87", "i21": "0.76 to 0.77"},
    "Slope of ΔP on ΔT": {"i21": 0.774},
    "ΔP with ΔT": {"i21": 0.62},
    "S1 with S2": {"i21": 0.79},
}
COMMANDS = {
    "similar": (["similar", "Mohamed Salah"], 1.5),
    "similar, every option": (
        ["similar", "Salah", "--better", "--team-adjusted", "--passes"],
        None,
    ),
    "transfer": (["transfer", "Mahrez", "--to", "Manchester City"], 1.5),
    "explain": (["explain", "De Bruyne"], 1.5),
    "bargains": (["bargains"], None),
    "team-impact": (["team-impact"], None),
    "predict": (["predict", "Arsenal", "Chelsea"], None),
    "validate": (["validate"], 30),
}


def pick(rows, measure, against=None):
    rows = rows[(rows.measure == measure) & (against is None or rows.against == against)]
    return rows.set_index("metric").value


def print_table(columns, names):
    """In Markdown, with the thesis's figure in brackets."""

    def cell(heading, name):
        ours, theirs = columns[heading].get(name), THESIS.get(heading, {}).get(name)
        digits = 4 if "Brier" in heading else 3 if "Skill" in heading else 2
        return ("" if ours is None else f"{ours:.{digits}f}") + (
            "" if theirs is None else f" ({theirs})"
        )

    rows = [["Metric", *columns], ["---"] * (len(columns) + 1)]
    rows += [[name, *(cell(heading, name) for heading in columns)] for name in names]
    print("", *(f"| {' | '.join(row)} |" for row in rows), "", sep="\n", flush=True)


def train(db):
    for model in ("xt", "xg", "vaep"):
        db.fit(model)


def shuffled_skill(db):
    with db.engine.connect() as connection:
        matches = scope.rated_matches(connection)
        starters = scope.appearances(connection, "rating", matches).query("is_starter")
    starters["value"] = np.random.default_rng(1).permutation(starters.value)
    sides = forecasts.line_ups(matches, starters, forecasts.mean_of_earlier_starts(starters))
    is_settled = forecasts.settled(matches)
    rows = pd.concat(
        forecasts.forecast(matches, fold, forecasts.home_lead(sides), is_settled).rows
        for fold in forecasts.months(matches)
    )
    return scores.skill(rows.brier, scores.brier(rows[forecasts.BASE_RATES], rows.result)).value


def movers_held(db):
    """Whether each mover's rating fell in the 80% interval of a fit that left him out."""
    with db.engine.connect() as connection:
        played = scope.appearances(connection, "rating", scope.rated_matches(connection))
    moves, held = team_impact.moves(played), []
    for _, move in moves.groupby(moves.index):
        impact = team_impact.estimate(played[played.player_id != move.player_id.item()])
        error = (impact.variance(move) + (move.delta_t * impact.slope_error) ** 2) ** 0.5
        held += list((move.delta_p - impact.slope * move.delta_t).abs() < 1.2816 * error)
    return held


with benchmark() as bench:
    db = bench.wyscout_leagues()
    db.import_prices(DATA / "benchmarks" / "fifa-2018.csv.xz", season="2017/18")
    priced = db.value("select count(distinct match_id) from odds where bookmaker = 'B365'")
    bench.report("Wyscout matches with odds", priced, at_least=1140)
    report = ["report", bench.folder / "report.html"], 30
    for name, (command, most) in (COMMANDS | {"report": report}).items():
        times = [bench.seconds([*TOUCHLINE, *command], db.url) for _ in range(3)]
        bench.report(f"touchline {name}", statistics.median(times), "s", at_most=most)
    train(db)
    start = time.perf_counter()
    forward = db.validate()["scores"]
    bench.report("Python: validate(), with xt, xg and vaep", time.perf_counter() - start, "s")
    folds, brier = db.validate(protocol="thesis")["scores"], pick(forward, "brier")
    bench.report("Base rates from matchday 10", brier["base rates"], "", 0.2129, 0.2149)
    bench.report("Bet365 from matchday 10", brier["B365"], "", 0.1877, 0.1897)
    bench.report("Skill of shuffled ratings", shuffled_skill(db), at_most=0.005)
    held = movers_held(db)
    print_table(
        {
            "Brier, walk-forward": brier,
            "Brier, ten folds": pick(folds, "brier"),
            "Skill on base rates": pick(folds, "brier_skill", "base rates"),
            "Skill on odds": pick(folds, "brier_skill", "B365"),
        },
        [*METRICS, "base rates", "B365"],
    )
    print_table(
        {
            "Reliability": pick(forward, "reliability"),
            "Net reliability": pick(forward, "net_reliability"),
            "Agreement": pick(forward, "agreement", "WhoScored"),
            "Benchmark correlation": pick(forward, "correlation", "WhoScored"),
        },
        METRICS,
    )

    db = bench.database(*(DATA / "opta").glob("wsl-*"))
    train(db)
    impact = pd.concat(db.team_impact(metric=metric)[:1] for metric in METRICS).set_index("metric")
    print_table(
        {
            "Inter-season": pick(db.validate(protocol="thesis")["scores"], "inter_season"),
            "Slope of ΔP on ΔT": impact.fitted_slope,
            "ΔP with ΔT": impact.correlation,
            "S1 with S2": impact.s_correlation,
        },
        METRICS,
    )
    bench.report("WSL movers", impact.movers["rating"])
    bench.report("WSL stayers", impact.stayers["rating"])
    held += movers_held(db)
    bench.report(f"Share of {len(held)} movers within their 80% interval", np.mean(held))
