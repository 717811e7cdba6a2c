"""A test's database, reached as users reach theirs."""

import os
import subprocess
import sys

import pandas as pd

from touchline.api.client import Touchline
from touchline.settings import Settings
from touchline.sql.address import plain_url

TOUCHLINE = [sys.executable, "-m", "touchline"]
_STATISTICS = {
    "player_match_stats": "kickoff_at, team, player",
    "player_season_stats": "season, team, player",
    "player_season_percentiles": "season, team, player, stat",
    "team_match_stats": "kickoff_at, team",
    "team_season_stats": "season, team",
}


def cli(*arguments, status=0, env=None, **options):
    command = [*TOUCHLINE, *map(str, arguments)]
    done = subprocess.run(
        command, env=os.environ | (env or {}), capture_output=True, text=True, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done


class Database(Touchline):
    def __init__(self, url):
        self.url = plain_url(url)
        self.env = {"TOUCHLINE_DATABASE_URL": self.url}
        super().__init__(Settings.from_environment(self.url))

    def cli(self, *arguments, **options):
        return cli(*arguments, env=self.env, **options)

    def run_and_accept(self, *paths):
        """Rate every match, even one that the checks hold back for being a few events long."""
        self.accept(*(held.match for held in self.ingest(*paths).held))

    def rows(self, query, **parameters):
        return list(self.sql(query, **parameters).itertuples(index=False, name=None))

    def column(self, query, **parameters):
        return [value for (value,) in self.rows(query, **parameters)]

    def value(self, query, **parameters):
        [value] = self.column(query, **parameters)
        return value

    def execute(self, statement, *parameters):
        with self.engine.begin() as connection:
            connection.exec_driver_sql(statement, parameters)

    def ratings(self):
        """Every rating, under names, since our ids depend on the order of loading."""
        return self.sql("""
            select metric, player, team, position, 'season' as match, minutes, total as value
            from player_season_ratings
            union all
            select metric, player, team, position, cast(kickoff_at as text), minutes, value
            from player_match_ratings
            order by 1, 2, 3, 5
        """)

    def statistics(self):
        """Each view of statistics, without our ids or the competition's name."""
        for view, order in _STATISTICS.items():
            rows = self.sql(f"select * from {view} order by {order}")
            yield rows.filter(regex="(?<!_id)$").drop(columns="competition")


def assert_same_ratings(one, other):
    """And the same statistics."""
    assert len(one.ratings()) > 0
    pd.testing.assert_frame_equal(one.ratings(), other.ratings(), rtol=0, atol=1e-11)
    for ours, theirs in zip(one.statistics(), other.statistics(), strict=True):
        pd.testing.assert_frame_equal(ours, theirs, rtol=1e-9, atol=1e-11)
