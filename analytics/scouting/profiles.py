"""What a scout knows of each outfield player in a season: rating, profile, physique and price."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import FEWEST_TEAM_MATCHES, outfield_position
from touchline.core.errors import TouchlineError
from touchline.core.names import pick
from touchline.sql.frames import frame

# The thesis's floor, or this share of the minutes so far while a season is young.
MIN_MINUTES, SHARE_OF_MINUTES = 900, 2 / 3
KEY = ["player_id", *scope.SEASON]
PRICES = ["market_value", "wage", "contract_end"]

_IN_SCOPE = """
    (competition, season) in (
        select * from unnest(cast(:competitions as text[]), cast(:seasons as text[]))
    )
"""
_SPELLS = """
    select
        player_id, competition, season, team_id, player, team, position, team_matches,
        r.minutes, r.minutes * per90 / 90 as total, birth_date, height_cm, weight_kg, foot,
        last_kickoff_at
    from outfield_ratings as r
    join players using (player_id)
    join (
        select player_id, team_id, competition, season, max(kickoff_at) as last_kickoff_at
        from player_match_ratings
        where metric = :metric and {filter}
        group by player_id, team_id, competition, season
    ) as played using (player_id, team_id, competition, season)
    where metric = :metric
    order by last_kickoff_at, player, birth_date
"""
_TYPES = f"""
    select player_id, competition, season, team_id, type, sum(value) as total
    from player_match_type_ratings
    where metric = :metric and {_IN_SCOPE}
    group by player_id, competition, season, team_id, type
"""
_PASSING = f"select * from player_season_passing where {_IN_SCOPE}"
# Of the season itself, or else the nearest; a later price says more than an earlier one.
_PRICES = """
    select distinct on (player_id)
        player_id, market_value, wage, contract_end, season_year as price_year
    from player_prices
    order by player_id, abs(season_year - :year - 0.1)
"""


@dataclass(frozen=True)
class Filters:
    """Who may be listed. A player is left out if the figure that a filter needs is unknown."""

    position: str | None = None
    competition: str | None = None
    min_age: float | None = None
    max_age: float | None = None
    max_value: float | None = None
    max_wage: float | None = None
    contract_ends_by: date | None = None

    def admit(self, players: pd.DataFrame) -> "pd.Series[bool]":
        is_in = pd.Series(True, players.index)
        if self.position:
            is_in &= players.position.isin(map(outfield_position, self.position.split(",")))
        if self.competition:
            is_in &= players.competition == pick("league", self.competition, players.competition)
        limits = [
            ("age", self.min_age, "ge"),
            ("age", self.max_age, "le"),
            ("market_value", self.max_value, "le"),
            ("wage", self.max_wage, "le"),
            ("contract_end", self.contract_ends_by, "le"),
        ]
        for column, limit, comparison in limits:
            if limit is not None:
                known = require(players, column)
                is_in &= players.index.isin(known.index[getattr(known, comparison)(limit)])
        return is_in


def require(players: pd.DataFrame, column: str) -> pd.Series:
    """The column's known values, of which there must be some."""
    if players[column].isna().all():
        remedy = "see `touchline import prices`" if column in PRICES else "the feed does not say"
        raise TouchlineError(f"no player's {column.replace('_', ' ')} is known; {remedy}")
    return players[column].dropna()


def own_seasons(
    connection: sa.Connection,
    player_id: int,
    metric: str,
    matches: pd.DataFrame,
    season: str | None,
) -> pd.DataFrame:
    """One player's spells, the latest last."""
    query = _SPELLS.format(filter="player_id = :player_id")
    spells = frame(connection, query, metric=metric, player_id=player_id)
    if spells.empty:
        raise TouchlineError("only outfield players who have played are compared; no goalkeepers")
    seasons = matches[[*scope.SEASON, "pool", "season_year", "is_league"]]
    spells = spells.merge(seasons.drop_duplicates(scope.SEASON))
    return scope.leagues_if_any(scope.Scope(season=season).narrow(spells))


class Profiles:
    """The players of one pool's season. One who changed clubs within a league has one row."""

    def __init__(self, connection: sa.Connection, metric: str, matches: pd.DataFrame) -> None:
        self.connection, self.metric, self.matches = connection, metric, matches
        self.spells = self._fetch(_SPELLS.format(filter=_IN_SCOPE))
        if self.spells.empty:
            raise TouchlineError(
                f"nobody in these matches is rated by {metric}; run `touchline fit`"
            )
        clubs = self.spells.groupby(KEY, sort=False)
        players = clubs.last().assign(
            minutes=clubs.minutes.sum(),
            position=self.spells.sort_values("minutes", kind="stable").groupby(KEY).position.last(),
        )
        players["per90"] = 90 * clubs.total.sum() / players.minutes
        last_day = matches.kickoff_at.max().date()
        players["age"] = [
            np.nan if pd.isna(born) else _age(born, last_day) for born in players.birth_date
        ]
        prices = frame(connection, _PRICES, year=int(matches.season_year.iloc[-1]))
        players = players.join(prices.set_index("player_id"), on="player_id")
        numbers = ["height_cm", "weight_kg", "market_value", "wage"]
        types = dict.fromkeys(numbers, "float") | dict.fromkeys(["age", "price_year"], "Int64")
        self.players = players.astype(types).reset_index()
        self.players[["pool", "metric"]] = matches.pool.iloc[-1], metric

    def regulars(self, min_minutes: float | None) -> "pd.Series[bool]":
        played = self.players.groupby(scope.SEASON).team_matches.transform("max")
        played = played.clip(lower=min(played.max(), FEWEST_TEAM_MATCHES))
        young = SHARE_OF_MINUTES * 90 * played
        return self.players.minutes >= (
            young.clip(upper=MIN_MINUTES) if min_minutes is None else min_minutes
        )

    def by_type(self, team_slopes: "pd.Series[float] | None" = None) -> pd.DataFrame:
        """Each type's rating per 90. With slopes, as if everyone had average teammates."""
        keys = [*KEY, "team_id"]
        spells = self.spells.set_index(keys)
        totals = self._fetch(_TYPES).set_index([*keys, "type"]).total.unstack()
        totals = totals.reindex(spells.index).fillna(0)
        if team_slopes is not None:
            team = keys[1:]
            others = spells.minutes.groupby(team).transform("sum") - spells.minutes
            teammates = (totals.groupby(team).transform("sum") - totals).div(others, axis=0)
            lift = (teammates - totals.sum() / spells.minutes.sum()) * team_slopes[totals.columns]
            totals -= lift.mul(spells.minutes, axis=0)
        return self._per90(totals.groupby(KEY).sum())

    def passing(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Passes per 90 from each of nine areas, and in each direction."""
        passes = self._fetch(_PASSING)
        passes["area"] = passes.third + " " + passes.channel
        zones, directions = (
            self._per90(passes.groupby([*KEY, kind]).passes.sum().unstack())
            for kind in ("area", "direction")
        )
        return zones, directions

    def _per90(self, totals: pd.DataFrame) -> pd.DataFrame:
        totals = totals.reindex(pd.MultiIndex.from_frame(self.players[KEY])).fillna(0)
        return totals.reset_index(drop=True).div(self.players.minutes / 90, axis=0)

    def _fetch(self, query: str) -> pd.DataFrame:
        seasons = self.matches[scope.SEASON].drop_duplicates()
        return frame(
            self.connection,
            query,
            metric=self.metric,
            competitions=seasons.competition.tolist(),
            seasons=seasons.season.tolist(),
        )


def _age(born: date, today: date) -> int:
    return today.year - born.year - ((today.month, today.day) < (born.month, born.day))
