"""The figures of docs/rating.md: `rating`, its intervals, `predict`, and VAEP beside the peer."""

import json
import subprocess
import time

import numpy as np
import sqlalchemy as sa
from sklearn.metrics import roc_auc_score

from benchmarks.harness import PEER, benchmark
from support.database import Database
from support.held_out import both_halves
from support.real_data import DATA, unpacked, wyscout_league
from touchline.analytics import scope
from touchline.analytics.validation import steadiness
from touchline.models import vaep, xg
from touchline.sql.actions import read_actions

DEFENDING = """
    select type, sum(value) / sum(involvements) from player_match_type_ratings
    where metric = 'rating' and type in ('tackle', 'interception', 'clearance', 'shot_blocked')
    group by type order by type
"""
TOUCHES = """
    select match_id, player_id, sum(involvements) as touches from player_match_type_ratings
    where metric = 'i11' group by match_id, player_id
"""


def score(bench, rows, label, metric, measure, against=None, **target):
    rows = rows[(rows.metric == metric) & (rows.measure == measure)]
    [row] = rows[rows.against == against].itertuples() if against else rows.itertuples()
    bench.report(f"{label} ({row.low:.4f} to {row.high:.4f})", row.value, **target)


def starts_of(db, metric="rating"):
    with db.engine.connect() as connection:
        return scope.appearances(connection, metric, scope.rated_matches(connection)).query(
            "is_starter"
        )


def fairness(bench, db, name):
    for type, mean in db.rows(DEFENDING):
        bench.report(f"{name}: mean value, {type}", mean, at_least=1e-4)
    starts = starts_of(db)
    gap = starts.value[starts.is_home].mean() - starts.value[~starts.is_home].mean()
    bench.report(f"{name}: home less away", abs(gap) / starts.value.std(), "SD", at_most=0.333)


def unseen_players(bench, db):
    """The weights were chosen on France and on every other English club, by name."""
    starts = starts_of(db)
    english = db.column(
        "select home_team_id from matches where competition = 'Premier League' "
        'group by home_team_id, home_team order by home_team collate "C"'
    )
    unseen = starts[(starts.competition != "Ligue 1") & ~starts.team_id.isin(english[::2])]
    theirs = db.sql("select * from outside_ratings").set_index(["player_id", "season_year"]).rating
    bench.report("Unseen clubs only: net reliability", steadiness.net_reliability(unseen).value)
    agreement = steadiness.agreement(steadiness.mean_in_starts(unseen), theirs)
    bench.report("Unseen clubs only: agreement", agreement.value)

    starts = starts.merge(db.sql(TOUCHES))
    for group in ("position", "team_id"):
        starts[["value", "touches"]] -= starts.groupby(group)[["value", "touches"]].transform(
            "mean"
        )
    means = [
        steadiness.mean_in_starts(starts.assign(value=starts[c])) for c in ("value", "touches")
    ]
    bench.report("Correlation with touches, net of position and team", np.corrcoef(means)[0, 1])


def intervals(bench, db, name, **target):
    halves = both_halves(db)
    regulars = halves[(halves.minutes >= 450) & (halves.later_minutes >= 450)]
    for metric, rows in regulars[~regulars.metric.str.contains("_")].groupby("metric"):
        bounds = target if metric == "rating" else {}
        bench.report(f"{name}: {metric}'s 80% intervals that held", rows.is_held.mean(), **bounds)
    bench.report(
        f"{name}: rating's, of anyone who played", halves.query("metric == 'rating'").is_held.mean()
    )


def beside_socceraction(bench):
    england = wyscout_league("England", bench.folder / "england")
    db = Database(sa.make_url(bench.new_database()))
    db.ingest(england)
    in_order = db.column("select match_id from matches order by kickoff_at, provider_match_id")
    with db.engine.connect() as connection:
        start = time.perf_counter()
        learned = vaep.train(read_actions(connection, in_order[:285]))
        for actions in read_actions(connection, in_order):
            vaep.rate(learned, actions)
        seconds = time.perf_counter() - start
        [held_out] = read_actions(connection, in_order[285:])
        shots = xg.rate(xg.train(read_actions(connection, in_order[:285])), held_out)["finishing"]
    peer = json.loads(subprocess.check_output([*PEER, "vaep", england]).splitlines()[-1])
    chances = vaep.chances(learned, held_out)
    for label, happened, chance in zip(vaep.LABELS, vaep.labels(held_out), chances, strict=True):
        bench.report(f"VAEP: AUC of {label}", roc_auc_score(happened, chance), at_least=peer[label])
    bench.report("VAEP: features, fit and rating", seconds, "s")
    bench.report("VAEP: socceraction's", peer["seconds"], "s")
    bench.report("VAEP: times faster", peer["seconds"] / seconds, at_least=6)
    chance, scored = (column[held_out.is_shot] for column in shots)
    bench.report("xG: AUC", roc_auc_score(scored, chance))
    bench.report(
        "xG: Brier skill on the scoring rate", 1 - ((chance - scored) ** 2).mean() / scored.var()
    )

    db.cli("export", "spadl_actions", bench.folder / "spadl.csv")
    accepted = int(subprocess.check_output([*PEER, "spadl", bench.folder / "spadl.csv"]))
    bench.report("SPADL actions a match that socceraction accepts", accepted / 380, at_least=1000)


with benchmark() as bench:
    db = bench.wyscout_leagues()
    rows = db.validate("rating")["scores"]
    score(bench, rows, "Reliability", "rating", "reliability")
    score(bench, rows, "Net reliability", "rating", "net_reliability", at_least=0.7)
    score(bench, rows, "Agreement", "rating", "agreement", "WhoScored", at_least=0.62)
    unseen_players(bench, db)
    fairness(bench, db, "Wyscout")
    for name in rows.metric[rows.measure == "brier"]:
        most = {"rating": 0.194, "predict": 0.1895}.get(name)
        score(bench, rows, f"Brier: {name}", name, "brier", at_most=most)
    for row in rows[rows.measure == "brier_gain"].itertuples():
        score(
            bench,
            rows,
            f"Gain: {row.metric} on {row.against}",
            row.metric,
            row.measure,
            row.against,
        )
    for model in ("xt", "vaep"):
        db.fit(model)
    intervals(bench, db, "Wyscout", at_least=0.77, at_most=0.83)

    db = bench.database(unpacked("opta/ligue1-2016.tar.xz"))
    rows = db.validate("rating", min_starts=5)["scores"]
    score(bench, rows, "Ligue 1: net reliability", "rating", "net_reliability", at_least=0.55)
    fairness(bench, db, "Ligue 1")
    intervals(bench, db, "Ligue 1")

    db = bench.database(*(DATA / "opta").glob("wsl-*"))
    rows = db.validate("rating")["scores"]
    score(bench, rows, "WSL: inter-season", "rating", "inter_season", at_least=0.8)
    intervals(bench, db, "WSL")

    beside_socceraction(bench)
