import json

import numpy as np
import pandas as pd
import pytest

from touchline.analytics.validation import tuning
from touchline.models.markov.settings import MODELS, Zones

pytestmark = pytest.mark.slow


def test_the_search_takes_real_gains_and_leaves_chance_ones():
    random = np.random.default_rng(1)

    def judge(settings):
        """One grid and the restart help. Periods cost a little, and directions only add noise."""
        cost = (settings.zones != Zones(12, 8, 8)) + ("restart" not in settings.context)
        cost += 0.01 * ("period" in settings.context)
        noise = settings.directions * (random.permutation([-1, 1] * 50) - 0.01)
        return pd.DataFrame({"error": 10 + cost + noise, "baseline": 20})

    trials = tuning.search(MODELS["game"], judge)
    best = trials.settings[trials.is_best].item()
    assert (best.zones, best.directions) == (Zones(12, 8, 8), False)
    assert best.context == ("team", "match_status", "zone", "restart")


def test_few_matches_call_for_fewer_states(db, league):
    db.run(league[0])
    stored = (
        "select (select count(*) from store.state_paths), settings from fits where model = 'game'"
    )
    before = db.rows(stored)
    trials = db.tune("game")
    best = trials[trials.is_best].iloc[0]
    assert best.percent_explained > trials.percent_explained[0] and "period" not in best.context
    assert db.rows(stored) == before

    applied = json.loads(db.cli("tune", "game", "--apply", "--format=json").stdout)
    assert [row["is_best"] for row in applied] == list(trials.is_best)
    settings = db.rows(stored)[0][1]
    assert (",".join(settings["context"]), settings["smoothing"]) == (best.context, best.smoothing)
