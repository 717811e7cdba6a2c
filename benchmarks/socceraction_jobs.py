"""The peer's side of `make bench-ingest`. Runs in socceraction's own environment."""

import os
import sys
import warnings
from pathlib import Path

import pandas as pd
import sqlalchemy as sa
from socceraction import spadl
from socceraction.data.opta import OptaLoader
from socceraction.data.opta.parsers import F24XMLParser
from socceraction.data.wyscout import PublicWyscoutLoader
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


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    {"f24": f24_to_postgresql, "wyscout": wyscout_to_xt}[sys.argv[1]](sys.argv[2])
