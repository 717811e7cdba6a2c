"""Which matches a question is about, and the outfield appearances in them."""

from dataclasses import dataclass

import pandas as pd
import sqlalchemy as sa

from touchline.analytics.lookup import FEWEST_MATCHES_TO_RANK, NOTHING_RATED, pools_to_rank
from touchline.core.errors import TouchlineError
from touchline.core.names import pick, pick_season
from touchline.core.vocabulary import TYPE_NAMES
from touchline.sql.copy import read_columns
from touchline.sql.frames import frame
from touchline.sql.queries import query

SEASON = ["competition", "season"]

_MATCHES = """
    select
        match_id, pool, competition, season, season_year, matchday, kickoff_at, home_team_id,
        home_team, away_team_id, away_team, home_goals, away_goals
    from matches
    where not is_held and pool in (select pool from metrics)
    order by kickoff_at, provider, provider_match_id
"""
_APPEARANCES = """
    select match_id, player_id, team_id, position, is_starter, minutes, value
    from player_match_ratings
    where metric = :metric and position <> 'GK' and minutes > 0
        and match_id in (select unnest(cast(:match_ids as integer[])))
"""
_TYPES = """
    select match_id, player_id, array_position(%(names)s, type) - 1, value
    from player_match_type_ratings
    where metric = %(metric)s and match_id in (select unnest(cast(%(match_ids)s as integer[])))
"""
_TYPES_COLUMNS = {"match_id": "i4", "player_id": "i4", "type": "i4", "value": "f8"}


@dataclass(frozen=True)
class Scope:
    """What a user narrowed a question to. Each field is a name, part of one, or None for all."""

    competition: str | None = None
    season: str | None = None
    pool: str | None = None

    def narrow(self, matches: pd.DataFrame) -> pd.DataFrame:
        """The rows within this scope. It raises if a name fits none of them."""
        for kind, wanted in (("pool", self.pool), ("competition", self.competition)):
            if wanted:
                matches = matches[matches[kind] == pick(kind, wanted, matches[kind])]
        if self.season:
            matches = matches[matches.season.isin(pick_season(str(self.season), matches.season))]
        return matches

    def label(self, matches: pd.DataFrame) -> str:
        """The full names of the chosen competition and season, or "all", from narrowed matches."""
        chosen = [matches[kind].iloc[0] for kind in SEASON if getattr(self, kind)]
        return " ".join(chosen) or "all"


def rated_matches(connection: sa.Connection) -> pd.DataFrame:
    """Every match of a rated pool that is not held back, in order of kick-off.

    Besides the columns of the query above, it has these:

    - `round`: the matchday, or without one, the most matches that either side has had that
      season, counting this one.
    - `earlier_matches`: how many the less experienced side has played before, in any season.
    - `pool_size`: how many matches the pool has.
    - `is_league`: whether the season is a league's, and not a cup's.
    """
    matches = frame(connection, _MATCHES)
    if matches.empty:
        raise TouchlineError(NOTHING_RATED)
    matches["kickoff_at"] = pd.to_datetime(matches.kickoff_at, utc=True)

    # Each match has two rows here, both under its own index.
    home = matches[SEASON].assign(team_id=matches.home_team_id)
    away = matches[SEASON].assign(team_id=matches.away_team_id)
    sides = pd.concat([home, away]).sort_index()

    earlier_in_season = sides.groupby([*SEASON, "team_id"]).cumcount()
    counted_round = earlier_in_season.groupby(level=0).max().astype(float) + 1
    matches["round"] = matches.matchday.astype(float).combine_first(counted_round)
    matches["earlier_matches"] = sides.groupby("team_id").cumcount().groupby(level=0).min()
    matches["pool_size"] = matches.groupby("pool").pool.transform("size")

    is_league = frame(connection, query("seasons")).set_index(SEASON).is_league
    return matches.join(is_league, on=SEASON)


def leagues_if_any(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows whose `is_league` is true, or all of them if it is true of none.

    A summer's tournament is seldom what a scout means by the latest season.
    """
    return rows[rows.is_league] if rows.is_league.any() else rows


def comparable_with(matches: pd.DataFrame, one: pd.Series) -> pd.DataFrame:
    """The matches of `one`'s pool, without the cups if `one` is of a league.

    `one` is any row with a `pool` and an `is_league`.
    """
    in_pool = matches[matches.pool == one.pool]
    return in_pool[in_pool.is_league] if one.is_league else in_pool


def refuse_small_pool(matches: pd.DataFrame, pool: str) -> None:
    """Raise if this pool of the `rated_matches` has too few matches to rank players by."""
    size = matches.pool_size[matches.pool == pool].iloc[0]
    pools_to_rank([pool], {pool: size})


def season_of(matches: pd.DataFrame, one: pd.Series) -> pd.DataFrame:
    """The matches that share the `pool`, `season_year` and `is_league` of the row `one`.

    So a pool's leagues of one year make a season together, and its cups make another. The season's
    players are about to be compared, so it raises if the pool is too small to rank them by.
    """
    refuse_small_pool(matches, one.pool)
    keys = ["pool", "season_year", "is_league"]
    return matches[(matches[keys] == one[keys]).all(axis=1)]


def latest_season(matches: pd.DataFrame) -> pd.DataFrame:
    """The matches of the season played last. It prefers leagues, and pools big enough to rank."""
    is_ranked = matches.pool_size >= FEWEST_MATCHES_TO_RANK
    candidates = matches[is_ranked] if is_ranked.any() else matches
    return season_of(matches, leagues_if_any(candidates).iloc[-1])


def appearances(connection: sa.Connection, metric: str, matches: pd.DataFrame) -> pd.DataFrame:
    """A row for each outfield player in each of these matches, in the matches' order.

    The columns are match_id, competition, season, season_year, kickoff_at, player_id, team_id,
    position, is_starter, minutes, is_home, and `value`, which is his match rating in goals.
    """
    rows = frame(connection, _APPEARANCES, metric=metric, match_ids=matches.match_id.tolist())
    rows = rows.astype({"match_id": int, "minutes": float, "value": float, "is_starter": bool})
    rows = matches[["match_id", *SEASON, "season_year", "kickoff_at", "home_team_id"]].merge(rows)
    rows["is_home"] = rows.team_id == rows.home_team_id
    return rows.drop(columns="home_team_id")


def by_type(connection: sa.Connection, metric: str, played: pd.DataFrame) -> pd.DataFrame:
    """The goals that each of these `appearances` earned, with a column for each involvement type.

    The result has the index of `played`.
    """
    types = sorted(TYPE_NAMES)
    match_ids = played.match_id.unique().tolist()
    columns = read_columns(
        connection, _TYPES, _TYPES_COLUMNS, metric=metric, names=types, match_ids=match_ids
    )
    keys = ["match_id", "player_id"]
    wide = pd.DataFrame(columns).groupby([*keys, "type"]).value.sum().unstack()
    wide = wide.rename(columns=dict(enumerate(types)))
    return wide.reindex(pd.MultiIndex.from_frame(played[keys])).fillna(0).set_axis(played.index)


def names(connection: sa.Connection, kind: str) -> dict[int, str]:
    """Every player's name by his id, or every team's. `kind` is "player" or "team"."""
    return dict(connection.execute(sa.text(f"select {kind}_id, name from {kind}s")).all())


def linked_players(connection: sa.Connection) -> dict[int, int]:
    """The player_id of each provider's record of a player. It needs the owner's login."""
    linked = sa.text("select record_id, player_id from store.player_records")
    return dict(connection.execute(linked).all())
