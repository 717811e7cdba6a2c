"""The report's exhibits: what the model values, how far to trust it, and what teams add."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics.report import figures
from touchline.analytics.team_impact import MIN_MINUTES, THESIS_SLOPE, team_impact
from touchline.analytics.validation import steadiness
from touchline.analytics.validation.protocols import BASELINES, BLENDS
from touchline.analytics.validation.validate import (
    BASE_RATES_NAME,
    ValidationOptions,
    validate_matches,
)
from touchline.sql.schema import may_write

CELLS = 12  # along and across the pitch, so that the thesis's zones fall on their edges
FEWEST_IN_A_CELL = 10  # involvements
# Each map's title, the column that it averages, and the types of involvement that it covers.
_MAPS = [
    ("Having the ball", "value_before", ["pass", "long_pass", "ball_carry", "take_on", "shot"]),
    ("A pass", "value", ["pass", "long_pass", "cross"]),
    ("A carry or take-on", "value", ["ball_carry", "take_on"]),
    ("A shot", "value", ["shot", "headed_shot"]),
    ("A tackle or interception", "value", ["tackle", "interception"]),
    ("A clearance or block", "value", ["clearance", "shot_blocked"]),
]
_ACCURACY_TITLE = "Does it foresee results?"


class Exhibit(NamedTuple):
    """One card of the report."""

    title: str
    text: str = ""
    picture: str | None = None  # a data URL from `figures`


def value_maps(by_type: pd.DataFrame) -> list[Exhibit]:
    """Maps of what an involvement is worth on average in each cell of the pitch, in goals.

    `by_type` has the sums `value`, `value_before` and `involvements`, by `type` and by the cell's
    place `along` and `across` the pitch.
    """
    exhibits = []
    for title, column, types in _MAPS:
        by_cell = by_type[by_type.type.isin(types)].groupby(["across", "along"])
        involvements = by_cell.involvements.sum()
        means = (by_cell[column].sum() / involvements)[involvements >= FEWEST_IN_A_CELL]
        if len(means):
            cells = means.unstack().reindex(index=range(CELLS)[::-1], columns=range(CELLS))
            exhibits.append(Exhibit(title, picture=figures.value_map(cells.to_numpy(np.float64))))
    return exhibits


def validation(
    connection: sa.Connection, metric: str, matches: pd.DataFrame, played: pd.DataFrame
) -> list[Exhibit]:
    """How well the metric forecasts these matches, how steady it is, and whom it agrees with.

    `played` is the matches' scope.appearances.
    """
    if not may_write(connection):
        return [Exhibit("Not tested here", "The tests need a report made with the owner's login.")]
    tables = validate_matches(connection, ValidationOptions([metric]), matches, "report").tables
    scores = tables["validation_scores"]
    own_scores = scores[scores.metric == metric].drop_duplicates("measure").set_index("measure")
    if "brier" in own_scores.index:
        exhibits = [
            _accuracy(scores, metric, own_scores.sample_size["brier"]),
            _calibration(tables["validation_forecasts"], metric, matches),
        ]
    else:
        exhibits = [Exhibit(_ACCURACY_TITLE, "Too few matches have been played.")]
    return [*exhibits, _reliability(own_scores, played), *_agreements(scores)]


def _accuracy(scores: pd.DataFrame, metric: str, matches_forecast: int) -> Exhibit:
    """The metric's Brier score, beside those of the base rates and of any bookmaker."""
    errors = scores[(scores.measure == "brier") & ~scores.metric.isin([*BASELINES, *BLENDS])]
    has_odds = len(errors) > 2
    of_odds = ", and the bookmaker's odds show what is possible" if has_odds else ""
    text = (
        f"{matches_forecast} matches were forecast from their starters' earlier "
        f"ratings alone. Knowing nothing of the teams scores as the {BASE_RATES_NAME} do{of_odds}. "
        "Bars are 95% intervals."
    )
    return Exhibit(_ACCURACY_TITLE, text, figures.brier_scores(errors, metric))


def _calibration(forecasts: pd.DataFrame, metric: str, matches: pd.DataFrame) -> Exhibit:
    """The metric's chances of a home win, against how often one came."""
    forecasts = forecasts[forecasts.metric == metric]
    results = matches.set_index("match_id").loc[forecasts.match_id]
    was_won = pd.Series((results.home_goals > results.away_goals).to_numpy())
    picture = figures.calibration(forecasts.home_win.reset_index(drop=True), was_won)
    text = "Points near the line mean that a 60% chance comes up six times in ten."
    return Exhibit("Are its chances honest?", text, picture)


def _reliability(own_scores: pd.DataFrame, played: pd.DataFrame) -> Exhibit:
    """Players' ratings in their odd starts against their even ones. `own_scores` is by measure."""
    title = "Is it steady?"
    if not {"reliability", "net_reliability"} <= set(own_scores.index):
        starts = 2 * steadiness.STARTS_IN_EACH_HALF
        return Exhibit(title, f"Too few players have made {starts} starts to tell.")
    value = own_scores.value
    text = (
        f"Each point is a player. The two halves correlate at {value['reliability']:.2f}, "
        f"and at {value['net_reliability']:.2f} once position and team are taken out."
    )
    odd, even = steadiness.halves(played[played.is_starter])
    labels = "Mean rating in odd starts", "In even starts"
    return Exhibit(title, text, figures.scatter(odd, even, labels, slope=1))


def _agreements(scores: pd.DataFrame) -> list[Exhibit]:
    """The correlation with each source of outside ratings."""
    return [
        Exhibit(
            f"Does it agree with {row['against']}?",
            f"The correlation is {row['value']:.2f}, over {row['sample_size']} players "
            f"(95% interval {row['low']:.2f} to {row['high']:.2f}).",
        )
        for row in scores[scores.measure == "agreement"].to_dict("records")
    ]


def team_effects(connection: sa.Connection, metric: str, pool: str) -> list[Exhibit]:
    """How much of a rating is the team's, from the pool's players who moved and who stayed."""
    tables = team_impact(connection, metric, pool, by_type=False).tables
    total = tables["team_impact"].iloc[0]
    return [
        _movers(total, tables["team_impact_movers"]),
        _stayers(total, tables["team_impact_stayers"]),
    ]


def _movers(total: pd.Series, movers: pd.DataFrame) -> Exhibit:
    title = "Players who changed clubs"
    movers = movers[~movers.between_leagues]
    if movers.empty:
        text = (
            f"Nobody has over {MIN_MINUTES} minutes at two clubs of one league. In Norway, players "
            f"took on {THESIS_SLOPE:.0%} of a change in their teammates' ratings."
        )
        return Exhibit(title, text)
    text = (
        f"A player takes on about {total.slope:.0%} of a change in the teammates' ratings. "
        f"That starts from the {THESIS_SLOPE:.0%} found in Norway, and is updated with the "
        f"{total.movers} who moved within a league here."
    )
    labels = "Change in the teammates' rating", "Change in the player's"
    picture = figures.scatter(movers.delta_t, movers.delta_p, labels, total.slope)
    return Exhibit(title, text, picture)


def _stayers(total: pd.Series, stayers: pd.DataFrame) -> Exhibit:
    title = "Players who stayed"
    if pd.isna(total.s_correlation):
        return Exhibit(title, "This needs two successive seasons.")
    text = (
        f"How far a player stands above the teammates carries over to the next season, with a "
        f"correlation of {total.s_correlation:.2f} among {total.stayers}."
    )
    labels = "Lead over teammates, one season", "The next season"
    return Exhibit(title, text, figures.scatter(stayers.s1, stayers.s2, labels, slope=1))
