"""The report's exhibits: what the model values, how far to trust it, and what teams add."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics.report import figures
from touchline.analytics.team_impact import THESIS_SLOPE, team_impact
from touchline.analytics.validation import steadiness
from touchline.analytics.validation.protocols import RIVALS
from touchline.analytics.validation.validate import BASE_RATES, ValidationOptions, validate_matches
from touchline.sql.schema import may_write

CELLS = 12  # along and across the pitch, so that the thesis's zones fall on their edges
FEWEST_IN_A_CELL = 10
_MAPS = [
    ("Having the ball", "value_before", ["pass", "long_pass", "ball_carry", "take_on", "shot"]),
    ("A pass", "value", ["pass", "long_pass", "cross"]),
    ("A carry or take-on", "value", ["ball_carry", "take_on"]),
    ("A shot", "value", ["shot", "headed_shot"]),
    ("A tackle or interception", "value", ["tackle", "interception"]),
    ("A clearance or block", "value", ["clearance", "shot_blocked"]),
]


class Exhibit(NamedTuple):
    title: str
    text: str = ""
    picture: str | None = None


def value_maps(by_type: pd.DataFrame) -> list[Exhibit]:
    exhibits = []
    for title, column, types in _MAPS:
        sums = by_type[by_type.type.isin(types)].groupby(["across", "along"])
        means = sums[column].sum() / sums.involvements.sum()
        means = means[sums.involvements.sum() >= FEWEST_IN_A_CELL]
        if len(means):
            cells = means.unstack().reindex(index=range(CELLS)[::-1], columns=range(CELLS))
            exhibits.append(Exhibit(title, picture=figures.value_map(cells.to_numpy(np.float64))))
    return exhibits


def validation(
    connection: sa.Connection, metric: str, matches: pd.DataFrame, played: pd.DataFrame
) -> list[Exhibit]:
    if not may_write(connection):
        return [Exhibit("Not tested here", "The tests need a report made with the owner's login.")]
    tables = validate_matches(connection, ValidationOptions([metric]), matches, "report").tables
    scores, forecasts = tables["validation_scores"], tables["validation_forecasts"]
    own = scores[scores.metric == metric].drop_duplicates("measure").set_index("measure")
    exhibits = []
    if "brier" in own.index:
        errors = scores[(scores.measure == "brier") & ~scores.metric.isin(RIVALS)]
        rivals = ", and the bookmaker's odds show what is possible" if len(errors) > 2 else ""
        text = (
            f"{own.sample_size['brier']} matches were forecast from their starters' earlier "
            f"ratings alone. Knowing nothing of the teams scores as the {BASE_RATES} do{rivals}. "
            "Bars are 95% intervals."
        )
        exhibits.append(
            Exhibit("Does it foresee results?", text, figures.brier_scores(errors, metric))
        )
        forecasts = forecasts[forecasts.metric == metric]
        results = matches.set_index("match_id").loc[forecasts.match_id]
        was_won = pd.Series((results.home_goals > results.away_goals).to_numpy())
        picture = figures.calibration(forecasts.home_win.reset_index(drop=True), was_won)
        text = "Points near the line mean that a 60% chance comes up six times in ten."
        exhibits.append(Exhibit("Are its chances honest?", text, picture))
    else:
        exhibits.append(Exhibit("Does it foresee results?", "Too few matches have been played."))
    if {"reliability", "net_reliability"} <= set(own.index):
        text = (
            f"Each point is a player. The two halves correlate at {own.value['reliability']:.2f}, "
            f"and at {own.value['net_reliability']:.2f} once position and team are taken out."
        )
        labels = "Mean rating in odd starts", "In even starts"
        picture = figures.scatter(*steadiness.halves(played[played.is_starter]), labels, 1)
        exhibits.append(Exhibit("Is it steady?", text, picture))
    else:
        exhibits.append(Exhibit("Is it steady?", "Too few players have made 16 starts to tell."))
    exhibits += [
        Exhibit(
            f"Does it agree with {row['against']}?",
            f"The correlation is {row['value']:.2f}, over {row['sample_size']} players "
            f"(95% interval {row['low']:.2f} to {row['high']:.2f}).",
        )
        for row in scores[scores.measure == "agreement"].to_dict("records")
    ]
    return exhibits


def team_effects(connection: sa.Connection, metric: str, pool: str) -> list[Exhibit]:
    summary, movers, stayers = team_impact(connection, metric, pool, by_type=False).tables.values()
    total, movers = summary.iloc[0], movers[~movers.between_leagues]
    title = "Players who changed clubs"
    if len(movers):
        text = (
            f"A player takes on about {total.slope:.0%} of a change in the teammates' ratings. "
            f"That starts from the {THESIS_SLOPE:.0%} found in Norway, and is updated with the "
            f"{total.movers} who moved within a league here."
        )
        labels = "Change in the teammates' rating", "Change in the player's"
        moved = Exhibit(
            title, text, figures.scatter(movers.delta_t, movers.delta_p, labels, total.slope)
        )
    else:
        moved = Exhibit(
            title,
            f"Nobody has over 450 minutes at two clubs of one league. In Norway, players took on "
            f"{THESIS_SLOPE:.0%} of a change in their teammates' ratings.",
        )
    title = "Players who stayed"
    if pd.isna(total.s_correlation):
        return [moved, Exhibit(title, "This needs two successive seasons.")]
    text = (
        f"How far a player stands above the teammates carries over to the next season, with a "
        f"correlation of {total.s_correlation:.2f} among {total.stayers}."
    )
    labels = "Lead over teammates, one season", "The next season"
    return [moved, Exhibit(title, text, figures.scatter(stayers.s1, stayers.s2, labels, 1))]
