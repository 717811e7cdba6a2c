"""Nearest neighbours among players' profiles: the thesis's section 5.3, and its chapter 8."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope, team_impact
from touchline.analytics.lookup import find_player, rated_metric
from touchline.analytics.scouting.filters import PRICES, Filters
from touchline.analytics.scouting.profiles import (
    SHOWN,
    Profiles,
    admitted,
    known_values,
    own_spells,
)
from touchline.analytics.studies import Answer
from touchline.core.arrays import Floats
from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import TYPE_NAMES

PASSING = ("pass_zones", "pass_directions")
# The name that a user weighs each by, and its column.
PHYSIQUE = {"age": "age", "height": "height_cm", "weight": "weight_kg", "foot": "foot"}
_FEET = {"left": -1.0, "both": 0.0, "right": 1.0}
# A group of passing columns counts for as much as this many involvement types.
_GROUP_WEIGHT = 3
_SMALLEST_SPREAD = 1e-12  # a feature that varies less differs only by rounding
_COLUMNS = [
    "pool",
    "metric",
    "like_player_id",
    "like_player",
    "rank",
    "distance",
    *SHOWN,
    "per90",
    *PRICES,
    "player_id",
]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SimilarityOptions:
    """What counts as alike. The defaults are the thesis's."""

    better: bool = False  # compare styles, and list only players with a higher rating
    team_adjusted: bool = False  # as if everyone had average teammates
    passes: bool = False  # also compare where they pass from, and in which directions
    physique: bool = False
    weights: Mapping[str, float] = field(default_factory=dict)
    min_minutes: float | None = None  # that make a regular
    limit: int = 10

    def all_weights(self) -> dict[str, float]:
        """The weight of every type, PASSING group and PHYSIQUE feature. It checks the user's."""
        usual = dict.fromkeys(TYPE_NAMES, 1.0)
        usual |= dict.fromkeys(PASSING, float(self.passes))
        usual |= dict.fromkeys(PHYSIQUE, float(self.physique))
        for name, weight in self.weights.items():
            if name not in usual:
                raise TouchlineError(f"cannot weigh {name!r}; there are: {', '.join(usual)}")
            if not 0 <= weight < np.inf:
                raise TouchlineError(f"the weight of {name} must be 0 or more")
        return usual | dict(self.weights)


def similar(
    connection: sa.Connection,
    player: str | int | None,
    metric: str,
    options: SimilarityOptions,
    filters: Filters,
    season: str | None = None,
) -> Answer:
    """The regulars most like a player in his latest season, as `neighbours` finds them.

    Without a player, it finds those most like each regular of the latest season.
    """
    metric = rated_metric(connection, metric)
    matches = scope.rated_matches(connection)
    if player is None:
        chosen = scope.latest_season(scope.Scope(season=season).narrow(matches))
        profiles = Profiles(connection, metric, chosen)
        is_target = profiles.regulars(options.min_minutes)
    else:
        player_id = find_player(connection, player)
        last_spell = own_spells(connection, player_id, metric, matches, season).iloc[-1]
        profiles = Profiles(connection, metric, scope.season_of(matches, last_spell))
        is_target = _choose_target(profiles, player_id, options.min_minutes)
    slopes = _team_slopes(connection, profiles, matches) if options.team_adjusted else None
    rows = neighbours(profiles, profiles.by_type(slopes), is_target, options, filters)
    if rows.empty:
        also = " and is rated higher" if options.better else ""
        log.warning("No regular passes the filters%s.", also)
    return Answer(
        {"similar_players": rows.reset_index(drop=True)},
        ["like_player_id", "season"],
        {"limit": options.limit},
        is_plain=options == SimilarityOptions() and filters == Filters(),
    )


def _choose_target(
    profiles: Profiles, player_id: int, min_minutes: float | None
) -> "pd.Series[bool]":
    """Mark the row of the league in which the player played longest, and tell the user of it."""
    players = profiles.players
    row = int(np.argmax(players.minutes.where(players.player_id == player_id, 0)))
    target = players.iloc[row]
    log.info(
        "%s, %s at %s, is rated %.4f per 90 over %.0f minutes.",
        target.player,
        target.position,
        target.team,
        target.per90,
        target.minutes,
    )
    if not profiles.regulars(min_minutes)[row]:
        log.warning(
            "%s has played only %.0f minutes: a rough profile.", target.player, target.minutes
        )
    return pd.Series(players.index == row)


def _team_slopes(
    connection: sa.Connection, profiles: Profiles, matches: pd.DataFrame
) -> "pd.Series[float]":
    """Each type's slope of ΔP on ΔT, from every season of the profiles' pool."""
    leagues = scope.leagues_if_any(matches[matches.pool == profiles.players.pool[0]])
    played = scope.appearances(connection, profiles.metric, leagues)
    slopes = team_impact.slopes_by_type(connection, profiles.metric, played)
    return slopes.reindex(TYPE_NAMES, fill_value=team_impact.THESIS_SLOPE)


def neighbours(
    profiles: Profiles,
    by_type: pd.DataFrame,
    is_target: "pd.Series[bool]",
    options: SimilarityOptions,
    filters: Filters,
) -> pd.DataFrame:
    """For each target, the nearest regulars whom the filters admit, with the nearest first.

    The distance is sqrt(the sum over features of weight x (z - the target's z)²), where z is a
    feature in standard deviations among the regulars. `by_type` is from Profiles.by_type, and
    `is_target` marks rows of the profiles. The result is indexed by the target's row.
    """
    players = profiles.players
    is_regular = profiles.regulars(options.min_minutes)
    if is_regular.sum() < 2:
        raise TouchlineError("too few have played enough to compare; try a lower --min-minutes")
    features, weights = _features(profiles, by_type, options)
    z_scores, used_weights = _standardise(features, weights, is_regular)

    ratings = by_type.sum(axis=1).to_numpy()
    ids = players.player_id.to_numpy()
    is_listed = (is_regular & admitted(players, filters)).to_numpy()
    pairs = []
    for target in np.flatnonzero(is_target):
        distance = _distances(z_scores, z_scores[target], used_weights)
        is_eligible = is_listed & (ids != ids[target])
        if options.better:
            is_eligible &= ratings > ratings[target]
        eligible = np.flatnonzero(is_eligible)
        nearest = eligible[np.argsort(distance[eligible], kind="stable")[: options.limit]]
        pairs += [(target, row, rank, distance[row]) for rank, row in enumerate(nearest, 1)]
    table = pd.DataFrame(pairs, columns=["target", "row", "rank", "distance"])
    return _describe(table, players.assign(per90=ratings))


def _standardise(
    features: pd.DataFrame, weights: "pd.Series[float]", is_regular: "pd.Series[bool]"
) -> tuple[Floats, Floats]:
    """The z-scores and the weights of the features that have a weight and vary among regulars."""
    spread = features[is_regular].std()
    is_used = (spread > _SMALLEST_SPREAD) & (weights > 0)
    if not is_used.any():
        raise TouchlineError("no feature with a weight differs between the players")
    z_scores = (features - features[is_regular].mean()) / spread
    return z_scores.loc[:, is_used].to_numpy(), weights[is_used].to_numpy()


def _distances(z_scores: Floats, target: Floats, weights: Floats) -> Floats:
    """Each player's weighted Euclidean distance from the target's z-scores.

    A player's unknown figure is as far off as that of one picked at random, whose squared gap is
    1 + z² on average. A figure that is known for him but not for the target adds nothing.
    """
    random_gaps = 1 + np.nan_to_num(target) ** 2
    squared_gaps = np.where(np.isnan(z_scores), random_gaps, (z_scores - target) ** 2)
    return np.sqrt(np.nan_to_num(squared_gaps) @ weights)


def _describe(pairs: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    """The table that a user sees, from each pair's `target` and `row` among the players."""
    rows = players.loc[pairs.row].set_axis(pairs.target)
    targets = players.loc[pairs.target]
    rows = rows.assign(
        like_player_id=targets.player_id.to_numpy(),
        like_player=targets.player.to_numpy(),
        rank=pairs["rank"].to_numpy(),
        distance=pairs.distance.to_numpy(),
    )
    return rows[_COLUMNS]


def _features(
    profiles: Profiles, by_type: pd.DataFrame, options: SimilarityOptions
) -> tuple[pd.DataFrame, "pd.Series[float]"]:
    """The features to compare, with a row for each player, and the weight of each column."""
    weight_of = options.all_weights()

    def style(amounts: pd.DataFrame) -> pd.DataFrame:
        """With `better`, as shares, so that one who does the same twice as well is alike."""
        return amounts.div(amounts.abs().sum(axis=1), axis=0) if options.better else amounts

    columns = [style(by_type)]
    weights = {str(type): weight_of[str(type)] for type in by_type}
    if any(weight_of[group] for group in PASSING):
        for group, passes in zip(PASSING, profiles.passing(), strict=True):
            columns.append(style(passes))
            column_weight = weight_of[group] * _GROUP_WEIGHT / len(passes.columns)
            weights |= dict.fromkeys(passes.columns, column_weight)

    body = profiles.players[list(PHYSIQUE.values())].assign(foot=profiles.players.foot.map(_FEET))
    for name, column in PHYSIQUE.items():
        if not weight_of[name]:
            continue
        if body[column].isna().all() and name not in options.weights:
            log.warning("The feed gives nobody's %s, so it plays no part.", name)
        else:  # which raises if the user weighed by name what nobody has
            columns.append(known_values(body, column).to_frame())
            weights[column] = weight_of[name]
    return pd.concat(columns, axis=1).astype(float), pd.Series(weights)
