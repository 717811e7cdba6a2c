"""Every result that bears on a pool's teams: its own matches, and the imported ones."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd
import sqlalchemy as sa
from scipy import sparse

from touchline.analytics.validation.ordinal import Regression, outcome_of, regress
from touchline.core.arrays import Floats, Integers
from touchline.models.team_strength import Results, elo_by_day, elo_leads, kalman_leads
from touchline.sql.frames import frame
from touchline.sql.queries import query

# Until a team has played this many matches, its strength is rough. The regression leaves such
# matches out, so long as it has enough others.
SETTLED_AFTER = 30
ENOUGH_SETTLED = 500
FIXTURE_ID = 0  # the match_id of a match to come. An imported result that we lack has -1


class History:
    """A pool's results in order of day, and the teams' strengths before each.

    `rows` has each match's match_id, day, home, away and margin, and `results` has the same as
    numbers. `to_come` adds a fixture between two team_ids, on the day after the last result.
    """

    def __init__(
        self, connection: sa.Connection, pool: str, to_come: tuple[int, int] | None = None
    ) -> None:
        rows = frame(connection, query("history"), pool=pool)
        rows["day"] = pd.to_datetime(rows.day, utc=True)
        if to_come:
            home_id, away_id = to_come
            day = rows.day.max() + pd.Timedelta(days=1)
            rows.loc[len(rows)] = [FIXTURE_ID, day, _team_key(home_id), _team_key(away_id), np.nan]
        self.rows = _connected_to_pool(rows)
        days = (self.rows.day - self.rows.day[0]).dt.days.to_numpy()
        home, away, self._team_keys = _number_teams(self.rows)
        self.results = Results(days, home, away, self.rows.margin.to_numpy(float))

    @cached_property
    def strength(self) -> Floats:
        """The home side's lead before each of the rows, in goals: the mean of Kalman's and Elo's.

        One goes by margins and the other mostly by wins, and together they miss less.
        """
        return (kalman_leads(self.results) + self.elo) / 2

    @cached_property
    def elo(self) -> Floats:
        """The home side's lead in Elo before each of the rows, in goals."""
        return elo_leads(self.results)

    def elo_before(self, days: Collection[pd.Timestamp], team_ids: pd.Index) -> pd.DataFrame:
        """Elo ratings in goals, with a column for each team and a row for each day's morning.

        A day on which there was no match is left out.
        """
        teams = self._team_keys.get_indexer(pd.Index([_team_key(id) for id in team_ids]))
        wanted = set(days)
        by_day = {}
        for today, elo in elo_by_day(self.results):
            day = self.rows.day[today[0]]
            if day in wanted:
                by_day[day] = elo[teams]
        return pd.DataFrame(by_day, team_ids).T

    def for_matches(self, leads: Floats, matches: pd.DataFrame) -> "pd.Series[float]":
        """From `leads`, which has one for each of the rows, those of these matches, by match_id."""
        by_match_id = pd.Series(leads, self.rows.match_id)
        return matches.match_id.map(by_match_id[by_match_id.index >= FIXTURE_ID])

    def regression(self, leads: Floats, before: pd.Timestamp | None = None) -> Regression | None:
        """The regression of outcomes on `leads`, fitted to the results `before` a day, or to all.

        `leads` has one for each of the rows. The result is None if there are too few to fit.
        """
        margin = self.results.margin
        is_known = ~np.isnan(margin)
        if before is not None:
            is_known &= (self.rows.day < before).to_numpy()
        earlier_matches = self._earlier_matches()
        is_training = is_known & (earlier_matches >= SETTLED_AFTER)
        if is_training.sum() < ENOUGH_SETTLED:
            is_training = is_known & (earlier_matches > 0)
        return regress(leads[is_training], outcome_of(margin[is_training]))

    def _earlier_matches(self) -> Integers:
        """For each of the rows, how many matches its less experienced side had played before."""
        sides = pd.Series(np.column_stack([self.results.home, self.results.away]).ravel())
        return sides.groupby(sides).cumcount().to_numpy().reshape(-1, 2).min(axis=1)


def _team_key(team_id: int) -> str:
    """What the query calls one of our teams, to tell it from one that only an import names."""
    return f"team {team_id}"


def _number_teams(rows: pd.DataFrame) -> tuple[Integers, Integers, pd.Index]:
    """The number, from 0, of each row's home team and away team, and each number's key."""
    numbers, keys = pd.factorize(pd.concat([rows.home, rows.away]))
    home, away = np.split(numbers, 2)
    return home, away, keys


def _connected_to_pool(rows: pd.DataFrame) -> pd.DataFrame:
    """The results that a chain of matches links to the pool's own. Others would only cost time."""
    home, away, keys = _number_teams(rows)
    meetings = sparse.coo_array((np.ones(len(rows)), (home, away)), (len(keys), len(keys)))
    _, component_of_team = sparse.csgraph.connected_components(meetings, directed=False)
    component = component_of_team[home]
    is_connected = np.isin(component, component[rows.match_id >= FIXTURE_ID])
    return rows[is_connected].reset_index(drop=True)
