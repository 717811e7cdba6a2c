"""How much of a rating is the team's: the thesis's sections 5.4 and 6.4.

P is a player's rating at a club, and T that of his outfield teammates while he played.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import sqlalchemy as sa
from numpy.typing import NDArray

from touchline.analytics import scope
from touchline.analytics.lookup import rated_metric
from touchline.analytics.studies import Answer

MIN_MINUTES = 450
THESIS_SLOPE, THESIS_ERROR = 0.774, 0.118
TYPE_ERROR = 0.3  # the thesis measured only the total, so for one type its slope is a rough guess
# Players who stayed show how far form drifts. They count for as much as this many who moved.
WEIGHT_OF_STAYERS = 10
TOTAL = "all"
CLUB = ["player_id", "team_id"]


@dataclass(frozen=True)
class TeamImpact:
    """ΔP = slope x ΔT, after the movers have updated the thesis's slope."""

    slope: float
    slope_error: float
    movers: int
    # Variances of a rating per 90: by chance in one match of each position, and between spells.
    chance: "pd.Series[float]"
    drift: float

    def variance(self, moves: pd.DataFrame) -> "pd.Series[float]":
        """Of ΔP about the line."""
        return _by_chance(moves, self.chance) + self.drift


def spells(played: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """P and T for each group of appearances, in order of their first."""
    side = played.groupby(["match_id", "team_id"])[["value", "minutes"]].transform("sum")
    teammates = (side.value - played.value) / (side.minutes - played.minutes)
    played = played.assign(with_teammates=teammates * played.minutes)
    about = {name: (name, "last") for name in scope.SEASON if name not in keys}
    found = played.groupby(keys, sort=False).agg(
        minutes=("minutes", "sum"),
        own=("value", "sum"),
        teammates=("with_teammates", "sum"),
        began_at=("kickoff_at", "min"),
        year=("season_year", "last"),
        **about,
    )
    found[["own", "teammates"]] = found[["own", "teammates"]].div(found.minutes / 90, axis=0)
    by_position = played.groupby([*keys, "position"]).minutes.sum().sort_values(kind="stable")
    found["position"] = by_position.reset_index().groupby(keys).position.last()
    return found.reset_index()


def moves(played: pd.DataFrame, between_leagues: bool = False) -> pd.DataFrame:
    """Each pair of clubs that a player has been at, the earlier as a and the later as b.

    A move between leagues teaches nothing of teams, since the gap between leagues is unknown.
    """
    pairs = _pairs(spells(played, CLUB), ["player_id"])
    pairs["between_leagues"] = pairs.competition_a != pairs.competition_b
    return pairs[(pairs.began_at_a < pairs.began_at_b) & (between_leagues | ~pairs.between_leagues)]


def stays(played: pd.DataFrame) -> pd.DataFrame:
    """Each pair of successive seasons at one club, with S = P - T."""
    pairs = _pairs(spells(played, [*CLUB, *scope.SEASON]), CLUB)
    pairs = pairs[pairs.year_a + 1 == pairs.year_b]
    return pairs.assign(s1=pairs.own_a - pairs.teammates_a, s2=pairs.own_b - pairs.teammates_b)


def estimate(played: pd.DataFrame, prior_error: float = THESIS_ERROR) -> TeamImpact:
    """From one pool's league appearances."""
    seasons = played.groupby([*CLUB, *scope.SEASON])
    totals = seasons[["value", "minutes"]].transform("sum")
    surprise = (played.value - totals.value * played.minutes / totals.minutes) ** 2
    # In this form a cameo, whose rating per 90 is wild, weighs no more than its minutes.
    exposure = played.minutes / 90 * (1 - played.minutes / totals.minutes)
    chance = surprise.groupby(played.position).sum() / exposure.groupby(played.position).sum()

    is_late = seasons.cumcount() >= seasons.match_id.transform("size") / 2
    halves = spells(played.assign(is_late=is_late), [*CLUB, *scope.SEASON, "is_late"])
    halves = _pairs(halves, [*CLUB, *scope.SEASON])
    halves, moved = halves[halves.is_late_a < halves.is_late_b], moves(played)

    delta_p, delta_t, noise = _changes(halves, chance)
    at_home = max(((delta_p - THESIS_SLOPE * delta_t) ** 2 - noise).sum(), 0) / max(len(halves), 1)
    delta_p, delta_t, noise = _changes(moved, chance)
    slope = THESIS_SLOPE
    for _ in range(10):  # the slope and the drift each depend on the other
        pooled = WEIGHT_OF_STAYERS * at_home + ((delta_p - slope * delta_t) ** 2 - noise).sum()
        drift = max(pooled / (WEIGHT_OF_STAYERS + len(moved)), at_home)
        weight = 1 / np.where(noise + drift > 0, noise + drift, np.inf)
        precision = prior_error**-2 + (weight * delta_t**2).sum()
        slope = (THESIS_SLOPE * prior_error**-2 + (weight * delta_t * delta_p).sum()) / precision
    return TeamImpact(slope, precision**-0.5, moved.player_id.nunique(), chance, drift)


def slopes_by_type(
    connection: sa.Connection, metric: str, played: pd.DataFrame
) -> "pd.Series[float]":
    """From the movers' matches alone, which is all that a slope needs."""
    is_mover = played.player_id.isin(moves(played).player_id)
    played = played[played.match_id.isin(played.match_id[is_mover])]
    coded = _coded(played)
    slopes = {
        type: estimate(coded.assign(value=values), TYPE_ERROR).slope
        for type, values in scope.by_type(connection, metric, played).items()
    }
    return pd.Series(slopes, dtype=float)


def team_impact(
    connection: sa.Connection, metric: str, pool: str | None = None, by_type: bool = True
) -> Answer:
    """The regression and the correlation, in total and by type, with the points behind them."""
    metric = rated_metric(connection, metric)
    matches = scope.Scope(pool=pool).narrow(scope.rated_matches(connection))
    players, teams = scope.names(connection, "player"), scope.names(connection, "team")
    summaries, moved, stayed = [], [], []
    for name, in_pool in matches.groupby("pool"):
        played = scope.appearances(connection, metric, scope.leagues_if_any(in_pool))
        about = {"pool": name, "metric": metric}
        parts = scope.by_type(connection, metric, played) if by_type else pd.DataFrame()
        coded = _coded(played)
        for type, values in [(TOTAL, played.value), *parts.items()]:
            summaries.append(about | {"type": type} | _summary(coded.assign(value=values), type))
        moved.append(moves(played, between_leagues=True).assign(**about))
        stayed.append(stays(played).assign(**about))
    movers, stayers = pd.concat(moved), pd.concat(stayed)
    movers = movers.assign(
        player=movers.player_id.map(players),
        from_team=movers.team_id_a.map(teams),
        to_team=movers.team_id_b.map(teams),
    )
    stayers = stayers.assign(
        player=stayers.player_id.map(players),
        team=stayers.team_id.map(teams),
        season=stayers.season_b,
    )
    whose = ["pool", "metric", "player_id", "player"]
    tables = {
        "team_impact": pd.DataFrame(summaries),
        "team_impact_movers": movers[
            [*whose, "from_team", "to_team", "between_leagues", "delta_p", "delta_t"]
        ],
        "team_impact_stayers": stayers[[*whose, "team", "season", "s1", "s2"]],
    }
    return Answer(tables, [])


def _summary(played: pd.DataFrame, type: object) -> dict[str, object]:
    from scipy import stats  # slow to import, and `transfer` has no need of it

    impact = estimate(played, THESIS_ERROR if type == TOTAL else TYPE_ERROR)
    moved, stayed = moves(played), stays(played)
    line = stats.linregress(moved.delta_t, moved.delta_p) if moved.delta_t.nunique() > 2 else None
    is_varied = min(stayed.s1.nunique(), stayed.s2.nunique()) > 2
    return {
        "movers": impact.movers,
        "slope": impact.slope,
        "slope_error": impact.slope_error,
        "fitted_slope": line and line.slope,
        "fitted_error": line and line.stderr,
        "fitted_constant": line and line.intercept,
        "p_value": line and line.pvalue,
        "correlation": line and line.rvalue,
        "stayers": len(stayed),
        "s_correlation": stayed.s1.corr(stayed.s2) if is_varied else None,
    }


def _coded(played: pd.DataFrame) -> pd.DataFrame:
    """Each of twenty types is grouped a dozen times, and numbers group far faster than text."""
    names = [*scope.SEASON, "position"]
    return played.assign(**{name: pd.factorize(played[name], sort=True)[0] for name in names})


def _pairs(found: pd.DataFrame, same: list[str]) -> pd.DataFrame:
    found = found[found.minutes > MIN_MINUTES]
    pairs = found.merge(found, on=same, suffixes=("_a", "_b"))
    return pairs.assign(
        delta_p=pairs.own_b - pairs.own_a, delta_t=pairs.teammates_b - pairs.teammates_a
    )


def _changes(pairs: pd.DataFrame, chance: "pd.Series[float]") -> NDArray[np.float64]:
    return np.array([pairs.delta_p, pairs.delta_t, _by_chance(pairs, chance)], float)


def _by_chance(pairs: pd.DataFrame, chance: "pd.Series[float]") -> "pd.Series[float]":
    return pairs.position_a.map(chance).astype(float) * (
        90 / pairs.minutes_a + 90 / pairs.minutes_b
    )
