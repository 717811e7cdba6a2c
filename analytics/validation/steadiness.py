"""Whether a rating measures the player: within a season, between seasons, and beside others.

`played` is rows of scope.appearances in order of kick-off, and `starts` is its starters' rows.
"""

import pandas as pd

from touchline.analytics.scope import SEASON
from touchline.analytics.validation.scores import Estimate, correlation

STARTS_IN_EACH_HALF = 8
STARTS_FOR_AGREEMENT = 10
SEASON_MINUTES = 900
PLAYER_SEASON = ["player_id", *SEASON, "season_year"]
PLAYER_YEAR = ["player_id", "season_year"]  # which is all that an outside rating says of a season


def halves(
    starts: pd.DataFrame, fewest: int = STARTS_IN_EACH_HALF
) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """Each player's mean match rating in his odd starts of a season, and in his even starts.

    A player needs `fewest` starts in each half.
    """
    is_odd = starts.groupby(PLAYER_SEASON).cumcount() % 2 == 0  # the count begins at 0
    odd = starts[is_odd].groupby(PLAYER_SEASON).value
    even = starts[~is_odd].groupby(PLAYER_SEASON).value
    has_enough = even.size() >= fewest  # he has at least as many odd starts
    return odd.mean().align(even.mean()[has_enough], join="inner")


def reliability(starts: pd.DataFrame, fewest: int = STARTS_IN_EACH_HALF) -> Estimate | None:
    """The split-half reliability: the correlation across players between their two `halves`."""
    return correlation(*halves(starts, fewest))


def net_reliability(starts: pd.DataFrame, fewest: int = STARTS_IN_EACH_HALF) -> Estimate | None:
    """The reliability of what is left of a rating without its position's mean, then its team's.

    A metric that only told a player's position and team would be reliable, but would score 0 here.
    """
    value = starts.value - starts.groupby("position").value.transform("mean")
    value -= value.groupby([starts.team_id, starts.season]).transform("mean")
    return reliability(starts.assign(value=value), fewest)


def mean_in_starts(starts: pd.DataFrame) -> "pd.Series[float]":
    """The mean match rating of each player with ten starts, by player_id and season_year."""
    seasons = starts.groupby(PLAYER_YEAR).value.agg(["mean", "size"])
    return seasons["mean"][seasons["size"] >= STARTS_FOR_AGREEMENT]


def per90(played: pd.DataFrame) -> "pd.Series[float]":
    """The rating per 90 minutes of each player with 900 minutes, by player_id and season_year."""
    seasons = played.groupby(PLAYER_YEAR)[["value", "minutes"]].sum()
    ratings = 90 * seasons.value / seasons.minutes
    return ratings[seasons.minutes >= SEASON_MINUTES]


def agreement(one: "pd.Series[float]", other: "pd.Series[float]") -> Estimate | None:
    """The correlation of two sets of ratings, over the players and years that both have."""
    return correlation(*one.align(other, join="inner"))


def inter_season(ratings: "pd.Series[float]") -> dict[str, Estimate | None]:
    """The correlation of each year's ratings with the next's, under a name like "2016 and 2017".

    `ratings` is indexed by player_id and season_year.
    """
    years = ratings.unstack("season_year")
    return {
        f"{year} and {year + 1}": correlation(years[year], years[year + 1])
        for year in map(int, years.columns)
        if year + 1 in years
    }
