"""Ghosts on real clips; DeepHoops on real Cleveland stretches, and on simulated SportVU games."""

import json
import statistics
import threading
import time
from urllib.request import Request, urlopen

import pandas as pd

from benchmarks.harness import benchmark
from support.database import TOUCHLINE
from support.docs import blocks
from support.feeds import nba, sportvu
from touchline.systems.basketball.models import deephoops, shots
from touchline.systems.basketball.possessions import read_possessions
from touchline.systems.basketball.sketching import answerer, sketch_server

FIFTEEN_MINUTES = 900


def fit(bench, db, model):
    seconds = bench.seconds([*TOUCHLINE, "basketball", "fit", "--model", model], db.url)
    bench.report(f"Training {model}, and valuing every game", seconds, "s", at_most=FIFTEEN_MINUTES)
    return db.basketball.scores().set_index(["model", "measure", "candidate"]).sort_index().value


def ghosts(bench, db):
    for measure, feet in fit(bench, db, "ghosts")["ghosts"].groupby("measure"):
        feet = feet[measure]
        for name, value in feet.items():
            bench.report(
                f"  {measure}, {name}",
                value,
                "ft",
                at_most=feet.drop("ghosts").min() if name == "ghosts" else None,
            )


def cleveland(bench, db):
    """Each of the three published parts, which share no game, is judged by the other two."""
    games = db.sql(
        "select * from basketball_games where not is_selected order by provider_match_id"
    )
    with db.engine.connect() as connection:
        parts = [
            read_possessions(connection, ids)
            for _, ids in games.groupby(games.provider_match_id.str[:2]).game_id
        ]
    scores = []
    for held_out in parts:
        training = [possession for part in parts if part is not held_out for possession in part]
        scores += deephoops.train(training, lambda *_: None, seed=0).scores(held_out)
        scores += shots.scores(shots.train(training), held_out)
    for (measure, name), folds in pd.DataFrame(scores).groupby(["measure", "candidate"]):
        mean = (folds.value * folds.sample_size).sum() / folds.sample_size.sum()
        label = f"Cleveland: {measure}, {name} ({folds.sample_size.sum()})"
        bench.report(label, mean, at_least=0 if "skill" in measure else None)


def sketch(bench, db):
    [play] = blocks("docs/basketball.md", "json")
    with db.engine.connect() as connection, sketch_server(answerer(connection), 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        longest = json.dumps(json.loads(play) | {"passes": [{"at": 23, "to": 2}]})
        for name, body in (("A sketch is answered", play), ("  one of 24 s", longest)):
            request = Request(
                f"http://127.0.0.1:{server.server_port}/",
                body.encode(),
                {"Content-Type": "application/json"},
            )
            times = []
            for _ in range(9):
                start = time.perf_counter()
                urlopen(request).read()
                times.append(1000 * (time.perf_counter() - start))
            bench.report(name, statistics.median(times), "ms", at_most=200)
        server.shutdown()


def simulated(bench):
    truth = sportvu.write_games(bench.folder / "simulated", 20, 200)
    db = bench.database()
    with bench.timed("20 simulated SportVU games load"):
        db.basketball.ingest(bench.folder / "simulated")
    bench.report(
        "  possessions found", db.value("select count(*) from basketball_possessions") / len(truth)
    )
    for (measure, name), value in fit(bench, db, "deephoops")["deephoops"].items():
        bench.report(f"  simulated: {measure}, {name}", value, at_least=0)


with benchmark() as bench:
    simulated(bench)
    db = bench.database()
    db.basketball.ingest(
        nba.write_tables(bench.folder / "real", [*map(nba.cleveland, nba.PARTS), nba.clips()])
    )
    cleveland(bench, db)
    ghosts(bench, db)
    sketch(bench, db)
