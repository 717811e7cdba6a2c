"""Every result that bears on a pool's teams: its own matches, and the imported ones."""

from collections.abc import Collection
from functools import cached_property

import numpy as np
import pandas as pd
import sqlalchemy as sa
from scipy import sparse

from touchline.analytics.validation.ordinal import Regression, regress
from touchline.core.arrays import Floats
from touchline.models.team_strength import Results, elo_by_day, elo_leads, kalman_leads
from touchline.sql.frames import frame
from touchline.sql.queries import query

# Until a team has had this many, its strength is too rough to teach the regression, if others can.
SETTLED_AFTER, ENOUGH_SETTLED = 30, 500


class History:
    """`to_come` adds a fixture between two team_ids after all the rest, under match_id 0."""

    def __init__(
        self, connection: sa.Connection, pool: str, to_come: tuple[int, int] | None = None
    ) -> None:
        rows = frame(connection, query("history"), pool=pool)
        rows["day"] = pd.to_datetime(rows.day, utc=True)
        if to_come:
            day = rows.day.max() + pd.Timedelta(days=1)
            rows.loc[len(rows)] = [0, day, *(f"team {id}" for id in to_come), np.nan]
        # Leagues that never meet ours would only cost time.
        home, away = _numbered(rows)
        meetings = sparse.coo_array((np.ones(len(rows)), (home, away)), (2 * len(rows),) * 2)
        group = sparse.csgraph.connected_components(meetings, directed=False)[1][home]
        self.rows = rows[np.isin(group, group[rows.match_id >= 0])].reset_index(drop=True)
        days = (self.rows.day - self.rows.day[0]).dt.days.to_numpy()
        home, away = _numbered(self.rows)
        self.results = Results(days, home, away, self.rows.margin.to_numpy(float))

    @cached_property
    def strength(self) -> Floats:
        """One goes by margins and the other mostly by wins, and together they miss less."""
        return (kalman_leads(self.results) + self.elo) / 2

    @cached_property
    def elo(self) -> Floats:
        return elo_leads(self.results)

    def elo_before(self, days: Collection[pd.Timestamp], team_ids: pd.Index) -> pd.DataFrame:
        """By day and team, for days on which there were matches."""
        names = pd.Index(pd.concat([self.rows.home, self.rows.away]).unique())
        teams, wanted = names.get_indexer(pd.Index([f"team {id}" for id in team_ids])), set(days)
        found = {
            day: elo[teams]
            for today, elo in elo_by_day(self.results)
            if (day := self.rows.day[today[0]]) in wanted
        }
        return pd.DataFrame(found, team_ids).T

    def of(self, leads: Floats, matches: pd.DataFrame) -> "pd.Series[float]":
        return matches.match_id.map(pd.Series(leads, self.rows.match_id)[lambda s: s.index >= 0])

    def regression(self, leads: Floats, before: pd.Timestamp | None = None) -> Regression | None:
        """Of the outcomes until that day on these leads."""
        results = self.results
        is_known = ~np.isnan(results.margin) & (before is None or self.rows.day < before)
        sides = pd.Series(np.column_stack([results.home, results.away]).ravel())
        played = sides.groupby(sides).cumcount().to_numpy().reshape(-1, 2).min(axis=1)
        is_settled = is_known & (played >= SETTLED_AFTER)
        is_lesson = is_settled if is_settled.sum() >= ENOUGH_SETTLED else is_known & (played > 0)
        return regress(leads[is_lesson], np.sign(results.margin[is_lesson]).astype(int) + 1)


def _numbered(rows: pd.DataFrame) -> list[np.typing.NDArray[np.int64]]:
    return np.split(pd.factorize(pd.concat([rows.home, rows.away]))[0], 2)
