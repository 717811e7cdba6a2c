"""Pass risk and reward on SkillCorner's ten matches, and a simulated match beside kloppy."""

import sys

import numpy as np
import pandas as pd
from sklearn.metrics import log_loss, roc_auc_score

from benchmarks.harness import benchmark
from support.database import TOUCHLINE
from support.feeds import skillcorner, tracking
from touchline.systems.passes.models.formations import earth_movers_distance

KLOPPY = "import sys; from kloppy import secondspectrum; secondspectrum.load(*sys.argv[1:])"
CONTEXTS = {
    "transition": "counter_attack",
    "quick_break": "counter_attack",
    "chaotic": "unstructured",
}
CONTEXTS |= dict.fromkeys(["build_up", "create", "finish"], "build_up")


def real_matches(bench):
    db = bench.database()
    db.passes.run(skillcorner.write_tables(bench.folder / "frames"))
    scores = db.passes.scores().set_index(["model", "measure", "candidate"]).value
    for (model, measure, candidate), value in scores.items():
        most = (
            scores[model, measure, "location"]
            if (measure, candidate) == ("log_loss", "logistic")
            else None
        )
        bench.report(f"{model}: {measure}, {candidate}", value, at_most=most)

    passes = db.sql("select * from passes join pass_games using (game_id)")
    keys = ["provider_match_id", "source_event_id"]
    events = {match: skillcorner.dynamic_events(match) for match in skillcorner.matches()}
    theirs = pd.concat(events).player_targeted_xpass_completion.rename("theirs")
    both = passes.join(theirs, keys).dropna(subset=["risk", "theirs"])
    bench.report("Passes that SkillCorner scores too", len(both))
    auc, loss = (f(both.is_completed, both.theirs) for f in (roc_auc_score, log_loss))
    bench.report("  AUC, SkillCorner's", auc)
    bench.report("  AUC, ours", roc_auc_score(both.is_completed, 1 - both.risk), at_least=auc)
    bench.report("  log loss, SkillCorner's", loss)
    bench.report("  log loss, ours", log_loss(both.is_completed, 1 - both.risk), at_most=loss)

    frames = {match: skillcorner.published(match) for match in events}
    phases = pd.concat(
        {m: rows.drop_duplicates("event_id").set_index("event_id") for m, rows in frames.items()}
    )
    passes = passes.join(phases.filter(like="phase_type"), keys)
    block = passes.team_out_of_possession_phase_type.str.extract("(.*)_block")[0]
    context = passes.team_in_possession_phase_type.map(CONTEXTS)
    for name, label in (("block", block), ("context", context)):
        agreed = (passes[name] == label).groupby(label).mean()
        bench.report(f"Agreement with SkillCorner's {name}, mean of three classes", agreed.mean())

    shapes = db.passes.formations().query("not has_ball")
    has_three = [
        (
            frames[it.provider_match_id].query("team_short == @it.team").player_role
            == "Center Back"
        ).mean()
        > 0.04
        for it in shapes.itertuples()
    ]
    bench.report(
        "Back lines that agree with the line-up's, of 20",
        (shapes["shape"].str[0].ne("4") == has_three).sum(),
    )


def simulated_match(bench):
    shapes = "4-3-3", "3-5-2"
    match = tracking.simulate(2017, 47, shapes)
    files = tracking.write_tracking(match, bench.folder)
    f7, f24 = tracking.write_opta(match, bench.folder)
    track = [
        "passes",
        "track",
        "secondspectrum",
        *files,
        "--event-provider",
        "opta",
        "--events",
        f7,
        "--events",
        f24,
    ]
    db = bench.database()
    ours = sum(
        bench.seconds([*TOUCHLINE, *command], db.url)
        for command in (track, ["passes", "fit"], ["passes", "top"])
    )
    theirs = bench.seconds([sys.executable, "-c", KLOPPY, *files], db.url)
    bench.report("A simulated match at 25 Hz, from file to ratings", ours, "s")
    bench.report("  kloppy's load alone", theirs, "s")
    bench.report("  ratio", ours / theirs, at_most=1.3)
    bench.report(
        "  peak memory", bench.peak_megabytes([*TOUCHLINE, *track], db.url), "MB", at_most=2000
    )

    found = db.sql("select * from passes").astype({"source_event_id": int})
    truth = match.actions.iloc[found.source_event_id - 1].reset_index()
    bench.report(
        "  kicks found to within 0.15 s", (abs(found.seconds - truth.seconds) < 0.15).mean()
    )
    is_right = found.target_id.astype(float) == truth.target
    for outcome, share in is_right.groupby(found.is_completed).mean().items():
        bench.report(
            f"  intended receiver found, {'completed' if outcome else 'failed'} passes", share
        )
    errors = [
        earth_movers_distance(
            (roles.x + 1j * roles.y).to_numpy(), tracking.roles(shapes[team == "Guests"])
        )
        for (team, _), roles in db.sql("select * from pass_formations").groupby(
            ["team", "has_ball"]
        )
    ]
    bench.report("  roles from their planted places", np.max(errors), "m", at_most=1)


with benchmark() as bench:
    real_matches(bench)
    simulated_match(bench)
