"""Whether a rating measures the player: within a season, between seasons, and beside others."""

import pandas as pd

from touchline.analytics.scope import SEASON
from touchline.analytics.validation.scores import Estimate, correlation

STARTS_IN_EACH_HALF = 8
STARTS_FOR_AGREEMENT = 10
SEASON_MINUTES = 900
PLAYER_SEASON = ["player_id", *SEASON, "season_year"]


def halves(
    starts: pd.DataFrame, fewest: int = STARTS_IN_EACH_HALF
) -> tuple["pd.Series[float]", "pd.Series[float]"]:
    """A player's mean rating in his odd and in his even starts of a season."""
    is_odd = starts.groupby(PLAYER_SEASON).cumcount() % 2 == 0
    odd, even = (starts[half].groupby(PLAYER_SEASON).value for half in (is_odd, ~is_odd))
    return odd.mean().align(even.mean()[even.size() >= fewest], join="inner")


def reliability(starts: pd.DataFrame, fewest: int = STARTS_IN_EACH_HALF) -> Estimate | None:
    return correlation(*halves(starts, fewest))


def net_reliability(starts: pd.DataFrame, fewest: int = STARTS_IN_EACH_HALF) -> Estimate | None:
    """The same, of what is left when position and then team are taken out."""
    value = starts.value - starts.groupby("position").value.transform("mean")
    value -= value.groupby([starts.team_id, starts.season]).transform("mean")
    return reliability(starts.assign(value=value), fewest)


def mean_in_starts(starts: pd.DataFrame) -> "pd.Series[float]":
    """By player and the year that the season began, as outside ratings are."""
    seasons = starts.groupby(["player_id", "season_year"]).value.agg(["mean", "size"])
    return seasons["mean"][seasons["size"] >= STARTS_FOR_AGREEMENT]


def per90(played: pd.DataFrame) -> "pd.Series[float]":
    seasons = played.groupby(["player_id", "season_year"])[["value", "minutes"]].sum()
    return (90 * seasons.value / seasons.minutes)[seasons.minutes >= SEASON_MINUTES]


def agreement(one: "pd.Series[float]", other: "pd.Series[float]") -> Estimate | None:
    return correlation(*one.align(other, join="inner"))


def inter_season(ratings: "pd.Series[float]") -> dict[str, Estimate | None]:
    """For each pair of successive years."""
    years = ratings.unstack("season_year")
    return {
        f"{year} and {year + 1}": correlation(years[year], years[year + 1])
        for year in map(int, years.columns)
        if year + 1 in years
    }
