"""The figures of docs/pressure.md. Every model is judged on a half-season it has not seen."""

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.harness import benchmark
from support.database import TOUCHLINE
from support.pressure import choker_of, write_pairs
from touchline.analytics import scope
from touchline.demo.simulate import simulate
from touchline.systems.pressure import pregame, season
from touchline.systems.pressure.models import game_ranker, options, win_probability

# AUC-PR and base rate in Bransen et al.
PAPER = {
    "pass": (0.956, 0.827),
    "cross": (0.54, 0.314),
    "take_on": (0.836, 0.699),
    "shot": (0.369, 0.109),
}
# Two deciders of relegation, and three champions' last matches.
DECIDERS = [("Swansea City", "2018-05-08"), ("Toulouse", "2018-05-19")]
DEAD_RUBBERS = [
    ("Manchester City", "2018-05-13"),
    ("Barcelona", "2018-05-20"),
    ("PSG", "2018-05-19"),
]


def ranked_probability_score(chances, outcomes):
    return ((chances.cumsum(axis=-1) - np.eye(3)[outcomes].cumsum(axis=-1)[:, None]) ** 2).sum(
        axis=-1
    ).mean(axis=1) / 2


def calibration_error(chance, happened):
    """In points: the mean gap between forecast and frequency, over ten bands of forecast."""
    gaps = pd.Series(np.ravel(chance - happened)).groupby(
        (10 * np.ravel(chance)).astype(int).clip(0, 9)
    )
    return 100 * gaps.sum().abs().sum() / chance.size


def win_probabilities(bench, played, games, is_early):
    states = played.timeline.states(games.elo_lead.to_numpy().reshape(-1, 2))
    final = played.timeline.final_goals
    chances, baseline = np.zeros((2, len(final), win_probability.FRAMES, 3))
    for is_training in (is_early, ~is_early):
        known, held_out = (
            win_probability.States(states.goals[k], states.others[k])
            for k in (is_training, ~is_training)
        )
        chances[~is_training] = win_probability.fit(known, final[is_training]).chances(held_out)
        # Score and time only: each side goes on to score as home and away sides do from that frame.
        rates = win_probability.goals_to_come(known, final[is_training]).mean(axis=0)
        lead = held_out.goals[:, 0] - held_out.goals[:, 1]
        baseline[~is_training] = win_probability.outcome_chances(lead, *rates)
    outcomes = np.sign(final @ [1, -1]) + 1
    ours, theirs = (ranked_probability_score(found, outcomes) for found in (chances, baseline))
    bench.report("Score and time: ranked probability score", theirs.mean())
    bench.report("Win probability: ranked probability score", ours.mean(), at_most=theirs.mean())
    bench.report(
        "Its gain, in standard errors", (theirs - ours).mean() / pd.Series(theirs - ours).sem()
    )
    for name, which, most in [
        ("every match", slice(None), 2.5),
        ("earlier halves", is_early, None),
        ("later halves", ~is_early, None),
    ]:
        errors = [
            calibration_error(chances[which, :, k], outcomes[which, None] == k) for k in range(3)
        ]
        bench.report(f"Mean calibration error, {name}", np.mean(errors), "pts", at_most=most)


def successes(bench, played, is_early):
    is_training = is_early[played.index.match[played.actions.option >= 0]]
    late = played.choices.where(~is_training)
    chances = options.train(played.choices.where(is_training)).predict(late)[0]
    for option, name in enumerate(options.OPTIONS):
        chance, came_off = chances[late.option == option], late.is_successful[late.option == option]
        bench.report(
            f"{name}: calibration error", calibration_error(chance, came_off), "pts", at_most=3
        )
        bench.report(
            f"{name}: AUC-PR (paper {PAPER[name][0]})", average_precision_score(came_off, chance)
        )
        bench.report(f"{name}: base rate (paper {PAPER[name][1]})", came_off.mean())
        bench.report(f"{name}: AUC", roc_auc_score(came_off, chance))


with benchmark() as bench:
    db = bench.wyscout_leagues()
    england = [*TOUCHLINE, "pressure", "--competition", "Premier League"]
    bench.report(
        "One league's season, VAEP's training included",
        bench.seconds(england, db.url),
        "s",
        at_most=120,
    )
    bench.report("Three leagues' seasons", bench.seconds([*TOUCHLINE, "pressure"], db.url), "s")
    for command in (
        ["player", "Mahrez"],
        ["replace", "Mahrez"],
        ["games"],
        ["chart", 1, bench.folder / "m.png"],
    ):
        seconds = bench.seconds([*TOUCHLINE, "pressure", *map(str, command)], db.url)
        bench.report(f"touchline pressure {command[0]}", seconds, "s")
    verdicts = db.sql("select verdict from pressure_differences where type = 'all'").verdict
    bench.report(
        f"Of {len(verdicts)} differences, those beyond noise", (verdicts != "within noise").sum()
    )
    ranks = db.sql("select team, cast(played_on as text) as day, pressure from game_pressure")
    ranks = 100 * ranks.set_index(["team", "day"]).pressure.rank(pct=True)
    bench.report("Percentile of the tensest dead rubber", ranks[DEAD_RUBBERS].max())
    bench.report(
        "Percentile of the slackest decider",
        ranks[DECIDERS].min(),
        at_least=ranks[DEAD_RUBBERS].max(),
    )

    with db.engine.connect() as connection:
        matches = scope.rated_matches(connection)
        games, played = pregame.games(connection, matches), season.read_season(connection, matches)
    is_early = (matches.groupby("competition").cumcount() < 190).to_numpy()
    win_probabilities(bench, played, games, is_early)
    successes(bench, played, is_early)

    planted, pairs = write_pairs(
        bench.folder / "pairs.csv", games.assign(played_on=games.day.dt.date), 600
    )
    found = game_ranker.scores(games[pregame.FEATURES].to_numpy(float), pairs)
    bench.report(
        "Ranker against an order planted in 600 noisy pairs",
        planted.corr(pd.Series(found), "spearman"),
        at_least=0.8,
    )

    for seed in (2, 3, 4):
        truth = simulate(bench.folder / f"seed-{seed}", seed, teams=20, nerves=6)
        rows = bench.database(bench.folder / f"seed-{seed}").pressure()
        is_his = rows.player == choker_of(truth).name
        gap = rows.difference[is_his & (rows.aspect == "execution")].item()
        bench.report(f"Simulated, seed {seed}: the choker's difference in execution", gap)
        bench.report(
            f"Simulated, seed {seed}: verdicts that the choker chokes",
            (rows.verdict[is_his] == "chokes").sum(),
            at_least=1,
        )
        bench.report(
            f"Simulated, seed {seed}: verdicts on anyone else",
            (rows.verdict[~is_his] != "within noise").sum(),
        )
