"""What a scout knows of each outfield player in a season: rating, profile, physique and price."""

from functools import partial

import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import outfield_positions
from touchline.analytics.scouting.filters import Filters, age_on, nobody_has
from touchline.core.errors import TouchlineError
from touchline.core.frames import records
from touchline.models.stats import regulars
from touchline.sql.frames import frame
from touchline.sql.queries import query

KEY = ["player_id", *scope.SEASON]  # what one row of the profiles is
# The columns that introduce a player in a list.
SHOWN = ["player", "team", "competition", "season", "position", "age", "minutes"]
# A column that is all null comes back without a type.
_NUMBER_TYPES = {
    "height_cm": "float",
    "weight_kg": "float",
    "market_value": "float",
    "wage": "float",
    "age": "Int64",
    "price_year": "Int64",
}

_IN_SCOPE = """
    (competition, season) in (
        select * from unnest(cast(:competitions as text[]), cast(:seasons as text[]))
    )
"""
_SPELLS = """
    select
        player_id, competition, season, team_id, player, team, position, detailed_position,
        peer_group, team_matches, r.minutes, r.minutes * per90 / 90 as total, birth_date, height_cm,
        weight_kg, foot, last_kickoff_at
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


def admitted(players: pd.DataFrame, filters: Filters) -> "pd.Series[bool]":
    """Whether each row of Profiles.players passes every filter."""
    if filters.position:
        outfield_positions(filters.position)  # to refuse goalkeepers, who have no profiles
    return pd.Series(filters.admit(records(players)), players.index, dtype=bool)


def peer_groups(
    players: pd.DataFrame, is_counted: "pd.Series[bool] | bool", smallest: int
) -> "pd.Series[str]":
    """Each row's peer group. No. 6s or No. 10s join the No. 8s if under `smallest` are counted."""
    sizes = pd.Series(is_counted, players.index).groupby(players.peer_group).transform("sum")
    return players.peer_group.where(sizes >= smallest, players.position)


def known_values(players: pd.DataFrame, column: str) -> pd.Series:
    """The column without its unknown values. It raises if no player's is known."""
    if players[column].isna().all():
        raise nobody_has(column)
    return players[column].dropna()


def own_spells(
    connection: sa.Connection,
    player_id: int,
    metric: str,
    matches: pd.DataFrame,
    season: str | None,
) -> pd.DataFrame:
    """A row for each of a player's seasons at each club, with the latest last.

    `matches` is scope.rated_matches, and `season` narrows the rows. Cups are left out if he played
    in a league. A row has its pool, competition, season, team_id, minutes and is_league.
    """
    his = _SPELLS.format(filter="player_id = :player_id")
    spells = frame(connection, his, metric=metric, player_id=player_id)
    if spells.empty:
        raise TouchlineError("only outfield players who have played are compared; no goalkeepers")
    seasons = matches[[*scope.SEASON, "pool", "season_year", "is_league"]]
    spells = spells.merge(seasons.drop_duplicates(scope.SEASON))
    return scope.leagues_if_any(scope.Scope(season=season).narrow(spells))


class Profiles:
    """The outfield players of one pool's season, whose `matches` are from scope.season_of.

    `spells` has a row for each player at each club. `players` has one for each player in each
    league, under his last club, with his minutes, position, age, physique and prices, and his
    rating in goals per 90 minutes as `per90`. Every method's result has the index of `players`.
    """

    def __init__(self, connection: sa.Connection, metric: str, matches: pd.DataFrame) -> None:
        self.connection = connection
        self.metric = metric
        self.matches = matches
        self.spells = self._fetch(_SPELLS.format(filter=_IN_SCOPE))
        if self.spells.empty:
            raise TouchlineError(
                f"nobody in these matches is rated by {metric}; run `touchline fit`"
            )
        players = _merge_spells(self.spells)
        last_day = matches.kickoff_at.max().date()
        players["age"] = players.birth_date.map(partial(age_on, last_day), na_action="ignore")
        prices = frame(connection, query("nearest_prices"), year=int(matches.season_year.iloc[-1]))
        players = players.join(prices.set_index("player_id"), on="player_id")
        players = players.astype(_NUMBER_TYPES).reset_index()
        self.players = players.assign(pool=matches.pool.iloc[-1], metric=metric)

    def regulars(self, min_minutes: float | None) -> "pd.Series[bool]":
        """Whether each player has `min_minutes`.

        By default he needs 900, or two thirds of the minutes that his league's busiest team has
        played if that is less.
        """
        if min_minutes is not None:
            return self.players.minutes >= min_minutes
        team_matches = self.players.groupby(scope.SEASON).team_matches.transform("max")
        team_matches = team_matches.clip(
            lower=min(team_matches.max(), regulars.FEWEST_TEAM_MATCHES)
        )
        floor = (regulars.SHARE_OF_MINUTES * 90 * team_matches).clip(upper=regulars.MINUTES)
        return self.players.minutes >= floor

    def by_type(self, team_slopes: "pd.Series[float] | None" = None) -> pd.DataFrame:
        """Each player's rating in goals per 90 minutes, with a column for each involvement type.

        Given each type's slope from team_impact, it is as if everyone had average teammates:
        slope x (his teammates' rating - everyone's) is taken from his own.
        """
        keys = [*KEY, "team_id"]
        minutes = self.spells.set_index(keys).minutes
        totals = self._fetch(_TYPES).set_index([*keys, "type"]).total.unstack()
        totals = totals.reindex(minutes.index).fillna(0)
        if team_slopes is not None:
            team = [*scope.SEASON, "team_id"]
            teammates_minutes = minutes.groupby(team).transform("sum") - minutes
            teammates_totals = totals.groupby(team).transform("sum") - totals
            teammates_per_minute = teammates_totals.div(teammates_minutes, axis=0)
            everyone_per_minute = totals.sum() / minutes.sum()
            lift = (teammates_per_minute - everyone_per_minute) * team_slopes[totals.columns]
            totals -= lift.mul(minutes, axis=0)
        return self._per90(totals.groupby(KEY).sum())

    def passing(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Each player's passes per 90 minutes: from each of nine areas, and in each direction."""
        passes = self._fetch(_PASSING)
        passes["area"] = passes.third + " " + passes.channel
        by_area = passes.groupby([*KEY, "area"]).passes.sum().unstack()
        by_direction = passes.groupby([*KEY, "direction"]).passes.sum().unstack()
        return self._per90(by_area), self._per90(by_direction)

    def _per90(self, totals: pd.DataFrame) -> pd.DataFrame:
        """Totals that are indexed by KEY, as rates per 90 minutes for each row of `players`."""
        totals = totals.reindex(pd.MultiIndex.from_frame(self.players[KEY])).fillna(0)
        return totals.reset_index(drop=True).div(self.players.minutes / 90, axis=0)

    def _fetch(self, sql: str) -> pd.DataFrame:
        seasons = self.matches[scope.SEASON].drop_duplicates()
        return frame(
            self.connection,
            sql,
            metric=self.metric,
            competitions=seasons.competition.tolist(),
            seasons=seasons.season.tolist(),
        )


def _merge_spells(spells: pd.DataFrame) -> pd.DataFrame:
    """A row for each KEY, with the last spell's club and the longest spell's position."""
    by_player = spells.groupby(KEY, sort=False)
    players = by_player.last()
    players["minutes"] = by_player.minutes.sum()
    positions = ["position", "detailed_position", "peer_group"]
    players[positions] = spells.sort_values("minutes", kind="stable").groupby(KEY)[positions].last()
    players["per90"] = 90 * by_player.total.sum() / players.minutes
    return players
