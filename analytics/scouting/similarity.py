"""Nearest neighbours among players' profiles: the thesis's section 5.3, and its chapter 8."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope, team_impact
from touchline.analytics.lookup import find_player, rated_metric
from touchline.analytics.scouting.profiles import PRICES, Filters, Profiles, own_seasons, require
from touchline.analytics.studies import Answer
from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import TYPE_NAMES

PASSING = ("pass_zones", "pass_directions")
PHYSIQUE = {"age": "age", "height": "height_cm", "weight": "weight_kg", "foot": "foot"}
_FEET = {"left": -1.0, "both": 0.0, "right": 1.0}
# A group of passing columns counts for as much as this many involvement types.
_GROUP_WEIGHT = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SimilarityOptions:
    """What counts as alike. The defaults are the thesis's."""

    better: bool = False
    team_adjusted: bool = False
    passes: bool = False
    physique: bool = False
    weights: Mapping[str, float] = field(default_factory=dict)
    min_minutes: float | None = None
    limit: int = 10

    def weight_of(self) -> dict[str, float]:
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
    """For one player in his latest season, or for every regular of the latest one."""
    metric, matches = rated_metric(connection, metric), scope.rated_matches(connection)
    if player is None:
        chosen = scope.latest_season(scope.Scope(season=season).narrow(matches))
        profiles = Profiles(connection, metric, chosen)
        is_target = profiles.regulars(options.min_minutes)
    else:
        player_id = find_player(connection, player)
        last = own_seasons(connection, player_id, metric, matches, season).iloc[-1]
        profiles = Profiles(connection, metric, scope.season_of(matches, last))
        longest = int(
            np.argmax(profiles.players.minutes * (profiles.players.player_id == player_id))
        )
        is_target = pd.Series(profiles.players.index == longest)
        him = profiles.players.iloc[longest]
        about = him.player, him.position, him.team, him.per90, him.minutes
        log.info("%s, %s at %s, is rated %.4f per 90 over %.0f minutes.", *about)
        if not profiles.regulars(options.min_minutes)[longest]:
            log.warning(
                "%s has played only %.0f minutes: a rough profile.", him.player, him.minutes
            )
    slopes = None
    if options.team_adjusted:
        leagues = scope.leagues_if_any(matches[matches.pool == profiles.players.pool[0]])
        played = scope.appearances(connection, metric, leagues)
        slopes = team_impact.slopes_by_type(connection, metric, played)
        slopes = slopes.reindex(TYPE_NAMES, fill_value=team_impact.THESIS_SLOPE)
    rows = neighbours(profiles, profiles.by_type(slopes), is_target, options, filters)
    if rows.empty:
        log.warning("No regular passes the filters%s.", " and is rated higher" * options.better)
    return Answer(
        {"similar_players": rows.reset_index(drop=True)},
        ["like_player_id", "season"],
        {"limit": options.limit},
        is_plain=options == SimilarityOptions() and filters == Filters(),
    )


def neighbours(
    profiles: Profiles,
    by_type: pd.DataFrame,
    is_target: "pd.Series[bool]",
    options: SimilarityOptions,
    filters: Filters,
) -> pd.DataFrame:
    """Indexed by the target's row of the profiles."""
    players, is_regular = profiles.players, profiles.regulars(options.min_minutes)
    if is_regular.sum() < 2:
        raise TouchlineError("too few have played enough to compare; try a lower --min-minutes")
    level = by_type.sum(axis=1).to_numpy()
    features, weights = _features(profiles, by_type, options)
    spread = features[is_regular].std()
    is_used = (spread > 1e-12) & (weights > 0)
    if not is_used.any():
        raise TouchlineError("no feature with a weight differs between the players")
    scores = ((features - features[is_regular].mean()) / spread).loc[:, is_used].to_numpy()

    ids, is_listed = players.player_id.to_numpy(), (is_regular & filters.admit(players)).to_numpy()
    found = []
    for target in np.flatnonzero(is_target):
        # An unknown figure is as far off as that of a player picked at random.
        known = np.nan_to_num(scores[target])
        gaps = np.where(np.isnan(scores), 1 + known**2, (scores - scores[target]) ** 2)
        distance = np.sqrt(np.nan_to_num(gaps) @ weights[is_used].to_numpy())
        is_eligible = is_listed & (ids != ids[target])
        if options.better:
            is_eligible &= level > level[target]
        eligible = np.flatnonzero(is_eligible)
        nearest = eligible[np.argsort(distance[eligible], kind="stable")[: options.limit]]
        found += [(target, row, rank, distance[row]) for rank, row in enumerate(nearest, 1)]

    pairs = pd.DataFrame(found, columns=["target", "row", "rank", "distance"])
    shown = ["player", "team", "competition", "season", "position", "age", "minutes", "per90"]
    rows = players.assign(per90=level).loc[pairs.row].set_axis(pairs.target)
    return rows.assign(
        like_player_id=ids[pairs.target.astype(int)],
        like_player=players.player[pairs.target].to_numpy(),
        rank=pairs["rank"].to_numpy(),
        distance=pairs.distance.to_numpy(),
    )[
        [
            "pool",
            "metric",
            "like_player_id",
            "like_player",
            "rank",
            "distance",
            *shown,
            *PRICES,
            "player_id",
        ]
    ]


def _features(
    profiles: Profiles, by_type: pd.DataFrame, options: SimilarityOptions
) -> tuple[pd.DataFrame, "pd.Series[float]"]:
    weight_of = options.weight_of()

    def style(amounts: pd.DataFrame) -> pd.DataFrame:
        """As shares, a player and one who does the same things twice as well are alike."""
        return amounts.div(amounts.abs().sum(axis=1), axis=0) if options.better else amounts

    columns = [style(by_type)]
    weights = {str(type): weight_of[str(type)] for type in by_type}
    if any(weight_of[group] for group in PASSING):
        for group, passes in zip(PASSING, profiles.passing(), strict=True):
            columns.append(style(passes))
            weights |= dict.fromkeys(
                passes.columns, weight_of[group] * _GROUP_WEIGHT / passes.shape[1]
            )
    body = profiles.players[list(PHYSIQUE.values())].assign(foot=profiles.players.foot.map(_FEET))
    for name, column in PHYSIQUE.items():
        if weight_of[name] and body[column].isna().all() and name not in options.weights:
            log.warning("The feed gives nobody's %s, so it plays no part.", name)
        elif weight_of[name]:
            columns.append(require(body, column).to_frame())
            weights[column] = weight_of[name]
    return pd.concat(columns, axis=1).astype(float), pd.Series(weights)
