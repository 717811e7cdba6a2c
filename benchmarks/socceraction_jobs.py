"""The peer's side of the benchmarks. Runs in socceraction's own environment."""

import json
import os
import sys
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import sqlalchemy as sa
from socceraction import spadl
from socceraction.data.opta import OptaLoader
from socceraction.data.opta.parsers import F24XMLParser
from socceraction.data.wyscout import PublicWyscoutLoader
from socceraction.spadl.schema import SPADLSchema
from socceraction.xthreat import ExpectedThreat


def f24_to_postgresql(folder):
    """Events and SPADL actions of every F24, one transaction a match."""
    pattern = "f24-{competition_id}-{season_id}-{game_id}-eventdetails.xml"
    loader = OptaLoader(root=folder, parser={"f24": F24XMLParser}, feeds={"f24": pattern})
    engine = sa.create_engine(os.environ["PEER_DATABASE_URL"])
    for path in sorted(Path(folder).glob("f24-*.xml")):
        events = loader.events(int(path.name.split("-")[3]))
        # Which side is home only mirrors the pitch, so the peer is spared a second parse to ask.
        actions = spadl.opta.convert_to_actions(events, home_team_id=events.team_id.iloc[0])
        with engine.begin() as connection:
            types = {"qualifiers": sa.JSON}
            events.to_sql("events", connection, if_exists="append", index=False, dtype=types)
            actions.to_sql("actions", connection, if_exists="append", index=False)


def wyscout_to_xt(folder):
    """Load and convert England 2017/18, fit xT and rate the actions. No database."""
    loader = PublicWyscoutLoader(root=folder)
    season = []
    for game in loader.games(competition_id=364, season_id=181150).itertuples():
        actions = spadl.wyscout.convert_to_actions(loader.events(game.game_id), game.home_team_id)
        season.append(spadl.play_left_to_right(actions, game.home_team_id))
    actions = pd.concat(season, ignore_index=True)
    ExpectedThreat(l=16, w=12).fit(actions).rate(actions)


def vaep(folder):
    """Its defaults, on England's first 285 matches. Loading and converting are not timed."""
    from socceraction.vaep import VAEP  # here, so that XGBoost's import slows no other job

    loader = PublicWyscoutLoader(root=folder)
    games = loader.games(competition_id=364, season_id=181150).sort_values(["game_date", "game_id"])
    season = [
        (game, spadl.wyscout.convert_to_actions(loader.events(game.game_id), game.home_team_id))
        for _, game in games.iterrows()
    ]
    start, model = time.perf_counter(), VAEP()
    features = [model.compute_features(*match) for match in season]
    labels = [model.compute_labels(*match) for match in season]
    np.random.seed(1)
    model.fit(pd.concat(features[:285]), pd.concat(labels[:285]), fit_params={"verbose": False})
    for match, states in zip(season, features, strict=True):
        model.rate(*match, states)
    seconds = time.perf_counter() - start
    scores = model.score(pd.concat(features[285:]), pd.concat(labels[285:]))
    print(json.dumps({"seconds": seconds} | {k: float(v["auroc"]) for k, v in scores.items()}))


def check_spadl(file):
    """Its schema takes our export, and its names for our numbers are ours."""
    actions = SPADLSchema.validate(pd.read_csv(file))
    names = ["type_name", "result_name", "bodypart_name"]
    assert spadl.add_names(actions.drop(columns=names))[names].equals(actions[names])
    print(len(actions))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    jobs = {"f24": f24_to_postgresql, "wyscout": wyscout_to_xt, "vaep": vaep, "spadl": check_spadl}
    jobs[sys.argv[1]](sys.argv[2])
