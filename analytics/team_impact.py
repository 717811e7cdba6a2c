"""How much of a rating is the team's: the thesis's sections 5.4 and 6.4.

A spell is a player's time at one club. P is his rating in it, and T is the rating of his outfield
teammates in the matches that he played, both in goals per 90 minutes. When he moves, P changes by
ΔP and T by ΔT. Throughout, `played` is rows of scope.appearances.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import rated_metric
from touchline.analytics.studies import Answer
from touchline.core.arrays import Floats

MIN_MINUTES = 450  # a spell must be longer than this to be compared with another
THESIS_SLOPE = 0.774
THESIS_ERROR = 0.118  # the slope's standard error
TYPE_ERROR = 0.3  # the thesis measured only the total, so for one type its slope is a rough guess
# Players who stayed show how far form drifts. They count for as much as this many who moved.
WEIGHT_OF_STAYERS = 10
ITERATIONS = 10  # the slope and the drift each depend on the other, so they are found in turns
FEWEST_DISTINCT_VALUES = 3  # for a line or a correlation, since any two points fit perfectly
TOTAL = "all"  # stands for the whole rating among the types of involvement
CLUB = ["player_id", "team_id"]
CLUB_SEASON = [*CLUB, *scope.SEASON]


@dataclass(frozen=True)
class TeamImpact:
    """The line ΔP = slope x ΔT, after the players who moved have updated the thesis's slope."""

    slope: float
    slope_error: float
    movers: int
    # Both are variances of a rating per 90.
    chance: "pd.Series[float]"  # by chance in 90 minutes of play, for each position
    drift: float  # of the real change in a player's form between two spells

    def variance(self, moves: pd.DataFrame) -> "pd.Series[float]":
        """The variance of each move's ΔP about the line, from chance and from drift.

        `moves` needs `position_a`, and the minutes of the two spells as `minutes_a`, `minutes_b`.
        """
        return _sampling_variance(moves, self.chance) + self.drift


def spells(played: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A row for each group of appearances with the same `keys`, in order of their first.

    It has P as `own`, T as `teammates`, the `minutes`, the `position` played longest, when it
    `began_at`, and the `year`, competition and season of its last match.
    """
    side = played.groupby(["match_id", "team_id"])[["value", "minutes"]].transform("sum")
    teammates_per_minute = (side.value - played.value) / (side.minutes - played.minutes)
    played = played.assign(teammates_value=teammates_per_minute * played.minutes)
    last_season = {name: (name, "last") for name in scope.SEASON if name not in keys}
    rows = played.groupby(keys, sort=False).agg(
        minutes=("minutes", "sum"),
        own=("value", "sum"),
        teammates=("teammates_value", "sum"),
        began_at=("kickoff_at", "min"),
        year=("season_year", "last"),
        **last_season,
    )
    rows[["own", "teammates"]] = rows[["own", "teammates"]].div(rows.minutes / 90, axis=0)
    by_position = played.groupby([*keys, "position"]).minutes.sum().sort_values(kind="stable")
    rows["position"] = by_position.reset_index().groupby(keys).position.last()
    return rows.reset_index()


def moves(played: pd.DataFrame, between_leagues: bool = False) -> pd.DataFrame:
    """A row for each pair of clubs that a player has been at, with `delta_p` and `delta_t`.

    The earlier spell's columns end in _a, and the later one's in _b. Moves between leagues are
    left out unless asked for. They say nothing of teams, since the gap between leagues is unknown.
    """
    pairs = _pairs(spells(played, CLUB), ["player_id"])
    pairs["between_leagues"] = pairs.competition_a != pairs.competition_b
    pairs = pairs[pairs.began_at_a < pairs.began_at_b]
    return pairs if between_leagues else pairs[~pairs.between_leagues]


def stays(played: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair of a player's successive seasons at one club.

    `s1` and `s2` are the thesis's S = P - T in the first season and in the second.
    """
    pairs = _pairs(spells(played, CLUB_SEASON), CLUB)
    pairs = pairs[pairs.year_a + 1 == pairs.year_b]
    return pairs.assign(s1=pairs.own_a - pairs.teammates_a, s2=pairs.own_b - pairs.teammates_b)


def estimate(played: pd.DataFrame, prior_error: float = THESIS_ERROR) -> TeamImpact:
    """The slope of ΔP on ΔT, by a Bayesian regression on the moves in one pool's leagues.

    The prior is normal about the thesis's slope, with the standard deviation `prior_error`. Each
    move has the weight w = 1 / (its sampling variance + drift), and then

        precision = 1 / prior_error² + sum(w ΔT²)
        slope = (THESIS_SLOPE / prior_error² + sum(w ΔT ΔP)) / precision.

    The drift is the variance about the line that sampling leaves unexplained. It is pooled from
    the movers and from the halves of each season at a club, and is never less than the halves'.
    """
    chance = _variance_by_position(played)
    stayers_drift = _drift_within_seasons(played, chance)
    moved = moves(played)
    delta_p, delta_t, noise = _changes(moved, chance)

    prior_precision = prior_error**-2
    slope = THESIS_SLOPE
    for _ in range(ITERATIONS):
        unexplained = _unexplained(delta_p, delta_t, noise, slope)
        pooled = WEIGHT_OF_STAYERS * stayers_drift + unexplained
        drift = max(pooled / (WEIGHT_OF_STAYERS + len(moved)), stayers_drift)
        # A move without any variance, as by a type that nobody has, gets no weight.
        weight = 1 / np.where(noise + drift > 0, noise + drift, np.inf)
        precision = prior_precision + (weight * delta_t**2).sum()
        slope = (THESIS_SLOPE * prior_precision + (weight * delta_t * delta_p).sum()) / precision
    return TeamImpact(slope, precision**-0.5, moved.player_id.nunique(), chance, drift)


def slopes_by_type(
    connection: sa.Connection, metric: str, played: pd.DataFrame
) -> "pd.Series[float]":
    """The slope of ΔP on ΔT for each type of involvement, by the type's name.

    It reads only the matches that a mover played in, which is all that a slope needs.
    """
    is_mover = played.player_id.isin(moves(played).player_id)
    played = played[played.match_id.isin(played.match_id[is_mover])]
    coded = _with_codes(played)
    slopes = {
        type: estimate(coded.assign(value=values), TYPE_ERROR).slope
        for type, values in scope.by_type(connection, metric, played).items()
    }
    return pd.Series(slopes, dtype=float)


def team_impact(
    connection: sa.Connection, metric: str, pool: str | None = None, by_type: bool = True
) -> Answer:
    """For each pool, the slope of ΔP on ΔT and the correlation of S between seasons.

    The first table has both for the whole rating, and with `by_type` for each type of involvement.
    The other two have the points behind the whole rating's: players who moved, and who stayed.
    """
    metric = rated_metric(connection, metric)
    matches = scope.Scope(pool=pool).narrow(scope.rated_matches(connection))
    summaries, moved, stayed = [], [], []
    for name, in_pool in matches.groupby("pool"):
        played = scope.appearances(connection, metric, scope.leagues_if_any(in_pool))
        keys = {"pool": name, "metric": metric}
        parts = scope.by_type(connection, metric, played) if by_type else pd.DataFrame()
        coded = _with_codes(played)
        for type, values in [(TOTAL, played.value), *parts.items()]:
            prior_error = THESIS_ERROR if type == TOTAL else TYPE_ERROR
            summary = _summary(coded.assign(value=values), prior_error)
            summaries.append(keys | {"type": type} | summary)
        moved.append(moves(played, between_leagues=True).assign(**keys))
        stayed.append(stays(played).assign(**keys))

    players, teams = scope.names(connection, "player"), scope.names(connection, "team")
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
    mover_columns = [*whose, "from_team", "to_team", "between_leagues", "delta_p", "delta_t"]
    tables = {
        "team_impact": pd.DataFrame(summaries),
        "team_impact_movers": movers[mover_columns],
        "team_impact_stayers": stayers[[*whose, "team", "season", "s1", "s2"]],
    }
    return Answer(tables, subject=[])


def _summary(played: pd.DataFrame, prior_error: float) -> dict[str, object]:
    """The `estimate`, beside the thesis's own method: least squares, and S1's correlation with S2.

    A figure is None where there are too few points for it.
    """
    from scipy import stats  # slow to import, and `transfer` has no need of it

    impact = estimate(played, prior_error)
    moved, stayed = moves(played), stays(played)
    can_fit = moved.delta_t.nunique() >= FEWEST_DISTINCT_VALUES
    line = stats.linregress(moved.delta_t, moved.delta_p) if can_fit else None
    can_correlate = min(stayed.s1.nunique(), stayed.s2.nunique()) >= FEWEST_DISTINCT_VALUES
    return {
        "movers": impact.movers,
        "slope": impact.slope,
        "slope_error": impact.slope_error,
        "fitted_slope": line.slope if line else None,
        "fitted_error": line.stderr if line else None,
        "fitted_constant": line.intercept if line else None,
        "p_value": line.pvalue if line else None,
        "correlation": line.rvalue if line else None,
        "stayers": len(stayed),
        "s_correlation": stayed.s1.corr(stayed.s2) if can_correlate else None,
    }


def _variance_by_position(played: pd.DataFrame) -> "pd.Series[float]":
    """For each position, the variance of what a player earns in 90 minutes about his own mean.

    An appearance of m minutes, in a season of M at the club, is expected to earn m / M of the
    season's total. Its squared residual is expected to be the variance x m / 90 x (1 - m / M).
    """
    totals = played.groupby(CLUB_SEASON)[["value", "minutes"]].transform("sum")
    squared_residual = (played.value - totals.value * played.minutes / totals.minutes) ** 2
    # In this form a cameo, whose rating per 90 is wild, weighs no more than its minutes.
    exposure = played.minutes / 90 * (1 - played.minutes / totals.minutes)
    return squared_residual.groupby(played.position).sum() / exposure.groupby(played.position).sum()


def _drift_within_seasons(played: pd.DataFrame, chance: "pd.Series[float]") -> float:
    """The variance of a real change in form between the two halves of a season at one club."""
    seasons = played.groupby(CLUB_SEASON)
    is_late = seasons.cumcount() >= seasons.match_id.transform("size") / 2
    halves = spells(played.assign(is_late=is_late), [*CLUB_SEASON, "is_late"])
    pairs = _pairs(halves, CLUB_SEASON)
    pairs = pairs[pairs.is_late_a < pairs.is_late_b]
    delta_p, delta_t, noise = _changes(pairs, chance)
    return max(_unexplained(delta_p, delta_t, noise, THESIS_SLOPE), 0) / max(len(pairs), 1)


def _unexplained(delta_p: Floats, delta_t: Floats, noise: Floats, slope: float) -> float:
    """The sum of squares about the line, less what sampling alone would give. It may be below 0."""
    return ((delta_p - slope * delta_t) ** 2 - noise).sum()


def _with_codes(played: pd.DataFrame) -> pd.DataFrame:
    """The same with a number in place of each competition, season and position.

    Each of twenty types is grouped a dozen times, and numbers group far faster than text.
    """
    names = [*scope.SEASON, "position"]
    return played.assign(**{name: pd.factorize(played[name], sort=True)[0] for name in names})


def _pairs(spell_rows: pd.DataFrame, same: list[str]) -> pd.DataFrame:
    """Every ordered pair (a, b) of long spells that agree in the columns `same`, with ΔP and ΔT."""
    long_spells = spell_rows[spell_rows.minutes > MIN_MINUTES]
    pairs = long_spells.merge(long_spells, on=same, suffixes=("_a", "_b"))
    return pairs.assign(
        delta_p=pairs.own_b - pairs.own_a, delta_t=pairs.teammates_b - pairs.teammates_a
    )


def _changes(pairs: pd.DataFrame, chance: "pd.Series[float]") -> Floats:
    """Three rows, with a column for each pair: ΔP, ΔT, and the sampling variance of ΔP."""
    return np.array([pairs.delta_p, pairs.delta_t, _sampling_variance(pairs, chance)], float)


def _sampling_variance(pairs: pd.DataFrame, chance: "pd.Series[float]") -> "pd.Series[float]":
    """The variance of each pair's ΔP by chance alone, which is less the longer the spells."""
    in_one_match = pairs.position_a.map(chance).astype(float)
    return in_one_match * (90 / pairs.minutes_a + 90 / pairs.minutes_b)
