"""Which matches a question is about, and the outfield appearances in them."""

from dataclasses import dataclass

import pandas as pd
import sqlalchemy as sa

from touchline.analytics.lookup import FEWEST_MATCHES_TO_RANK, pools_to_rank
from touchline.core.errors import TouchlineError
from touchline.core.names import pick, pick_season
from touchline.core.vocabulary import TYPE_NAMES
from touchline.sql.copy import read_columns
from touchline.sql.frames import frame

# In a knockout the middling team plays about half as often as the finalists.
LEAGUE_EVENNESS = 0.6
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
_PARTS = {"match_id": "i4", "player_id": "i4", "type": "i4", "value": "f8"}


@dataclass(frozen=True)
class Scope:
    """Each is a name or part of one. None leaves it open."""

    competition: str | None = None
    season: str | None = None
    pool: str | None = None

    def narrow(self, matches: pd.DataFrame) -> pd.DataFrame:
        for kind, wanted in (("pool", self.pool), ("competition", self.competition)):
            if wanted:
                matches = matches[matches[kind] == pick(kind, wanted, matches[kind])]
        if self.season:
            matches = matches[matches.season.isin(pick_season(str(self.season), matches.season))]
        return matches

    def label(self, matches: pd.DataFrame) -> str:
        """What the user chose, under its full names."""
        chosen = [matches[kind].iloc[0] for kind in SEASON if getattr(self, kind)]
        return " ".join(chosen) or "all"


def rated_matches(connection: sa.Connection) -> pd.DataFrame:
    """In order of kick-off. `round` is the matchday, or else is counted from the teams' matches."""
    matches = frame(connection, _MATCHES)
    if matches.empty:
        raise TouchlineError("nothing is rated yet; run `touchline run PATH` first")
    matches["kickoff_at"] = pd.to_datetime(matches.kickoff_at, utc=True)
    sides = pd.concat(
        matches[SEASON].assign(team_id=matches[f"{side}_team_id"]) for side in ("home", "away")
    ).sort_index()
    earlier = sides.groupby([*SEASON, "team_id"]).cumcount().groupby(level=0)
    matches["round"] = matches.matchday.astype(float).combine_first(earlier.max().astype(float) + 1)
    matches["earlier_matches"] = sides.groupby("team_id").cumcount().groupby(level=0).min()
    matches["pool_size"] = matches.groupby("pool").pool.transform("size")
    played = sides.value_counts().groupby(SEASON)
    is_league = (played.median() > LEAGUE_EVENNESS * played.max()).rename("is_league")
    return matches.join(is_league, on=SEASON)


def leagues_if_any(rows: pd.DataFrame) -> pd.DataFrame:
    """A summer's tournament is seldom what a scout means by the latest season."""
    return rows[rows.is_league] if rows.is_league.any() else rows


def refuse_small_pool(matches: pd.DataFrame, pool: str) -> None:
    """Raise if this pool of the `rated_matches` has too little to rank by."""
    pools_to_rank([pool], {pool: matches.pool_size[matches.pool == pool].iloc[0]})


def season_of(matches: pd.DataFrame, one: pd.Series) -> pd.DataFrame:
    """The leagues, or else the cups, of this one's pool that began in the same year as it.

    Its players are about to be compared, so a pool that has too little to rank by is refused.
    """
    refuse_small_pool(matches, one.pool)
    kind = ["pool", "season_year", "is_league"]
    return matches[(matches[kind] == one[kind]).all(axis=1)]


def latest_season(matches: pd.DataFrame) -> pd.DataFrame:
    """Of a pool that has enough to rank by, if any has."""
    is_ranked = matches.pool_size >= FEWEST_MATCHES_TO_RANK
    candidates = matches[is_ranked] if is_ranked.any() else matches
    return season_of(matches, leagues_if_any(candidates).iloc[-1])


def appearances(connection: sa.Connection, metric: str, matches: pd.DataFrame) -> pd.DataFrame:
    """In the matches' order, each with its match rating as `value`."""
    rows = frame(connection, _APPEARANCES, metric=metric, match_ids=matches.match_id.tolist())
    rows = rows.astype({"match_id": int, "minutes": float, "value": float, "is_starter": bool})
    known = matches[["match_id", *SEASON, "season_year", "kickoff_at", "home_team_id"]]
    rows = known.merge(rows)
    return rows.assign(is_home=rows.team_id == rows.pop("home_team_id"))


def by_type(connection: sa.Connection, metric: str, played: pd.DataFrame) -> pd.DataFrame:
    """For each of these appearances, a column for each involvement type."""
    types, keys = sorted(TYPE_NAMES), ["match_id", "player_id"]
    about = {"metric": metric, "names": types, "match_ids": played.match_id.unique().tolist()}
    parts = pd.DataFrame(read_columns(connection, _TYPES, _PARTS, **about))
    wide = parts.groupby([*keys, "type"]).value.sum().unstack().rename(columns=types.__getitem__)
    return wide.reindex(pd.MultiIndex.from_frame(played[keys])).fillna(0).set_axis(played.index)


def names(connection: sa.Connection, kind: str) -> dict[int, str]:
    """Of every player, or every team."""
    return dict(connection.execute(sa.text(f"select {kind}_id, name from {kind}s")).all())


def linked_players(connection: sa.Connection) -> dict[int, int]:
    """The player_id of each record, for the owner's login."""
    linked = sa.text("select record_id, player_id from store.player_records")
    return dict(connection.execute(linked).all())
