"""Questions about the stored study of pressure. Only views, so a read-only login will do."""

import logging

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics.lookup import find_player
from touchline.analytics.scouting.filters import Filters
from touchline.analytics.scouting.profiles import KEY
from touchline.analytics.scouting.similarity import SimilarityOptions, similar
from touchline.core.errors import TouchlineError
from touchline.models.metrics import DEFAULT_METRIC
from touchline.sql.frames import frame
from touchline.systems.pressure.vocabulary import ALL_TYPES, LEVELS

# The nine figures of a pressure profile count together for as much as this many involvement types.
PRESSURE_WEIGHT = 9
_NOT_STUDIED = "run `touchline pressure` for that season first"
_NOT_A_REGULAR = f"only regular outfield players are studied; if he is one, {_NOT_STUDIED}"

log = logging.getLogger(__name__)


def _read_study(
    connection: sa.Connection, view: str, condition: str = "true", **values: object
) -> pd.DataFrame:
    """The rows of one of the study's views that meet `condition`. Warns if they are stale."""
    rows = frame(connection, f"select * from {view} where {condition}", **values)
    if not rows.is_current.all():
        log.warning("Ratings or imports have changed since `touchline pressure` last ran.")
    return rows.drop(columns=["pool", "metric", "studied_at", "is_current"])


def standouts(differences: pd.DataFrame) -> pd.DataFrame:
    """Over all types of action, the clearest difference first."""
    rows = differences[differences.type == ALL_TYPES]
    shown = [
        "player",
        "team",
        "position",
        "competition",
        "season",
        "aspect",
        "under_pressure",
        "otherwise",
    ]
    rows = rows.sort_values("z", key=abs, ascending=False, ignore_index=True)
    return rows[[*shown, "difference", "low", "high", "verdict", "player_id"]]


def player(connection: sa.Connection, name: str | int) -> pd.DataFrame:
    """His ratings by level and type, each with the verdict on high pressure."""
    player_id = find_player(connection, name)
    levels = _read_study(connection, "pressure_ratings", "player_id = :id", id=player_id)
    if levels.empty:
        raise TouchlineError(_NOT_A_REGULAR)
    verdicts = frame(
        connection, "select * from pressure_differences where player_id = :id", id=player_id
    )
    rows = levels.merge(verdicts[[*KEY, "aspect", "type", "verdict"]], "left")
    rows["verdict"] = rows.verdict.where(rows.level == "high")
    ranked = rows.assign(level=rows.level.map(LEVELS.index))
    order = ranked.sort_values(["season", "aspect", "type", "level"]).index
    return rows.loc[order].reset_index(drop=True)


def games(connection: sa.Connection) -> pd.DataFrame:
    """A row for each side of each studied match, with the most pressure before kick-off first."""
    rows = _read_study(connection, "game_pressure")
    return rows.sort_values("pressure", ascending=False, ignore_index=True)


def win_probabilities(connection: sa.Connection, match_id: int) -> tuple[pd.Series, pd.DataFrame]:
    """A match's row of the matches view, and its win probability and pressure in each frame."""
    frames = _read_study(connection, "win_probabilities", "match_id = :id", id=match_id)
    if frames.empty:
        raise TouchlineError(f"match {match_id} has no win probabilities; {_NOT_STUDIED}")
    matches = frame(connection, "select * from matches where match_id = :id", id=match_id)
    return matches.iloc[0], frames


def replacements(
    connection: sa.Connection,
    name: str | int,
    filters: Filters,
    season: str | None = None,
    limit: int = 10,
) -> pd.DataFrame:
    """The `limit` players who play most as he does, and respond to pressure most as he does.

    `distance` is the hypotenuse of style_distance, as `similar` has it, and pressure_distance.
    """
    everyone = SimilarityOptions(limit=10**6)
    rows = similar(connection, name, DEFAULT_METRIC, everyone, filters, season).rows
    if rows.empty:
        return rows
    levels = _read_study(
        connection,
        "pressure_ratings",
        "type = :type and season = any(:seasons)",
        type=ALL_TYPES,
        seasons=list(set(rows.season)),
    )
    player_id = rows.like_player_id[0]
    if player_id not in set(levels.player_id):
        raise TouchlineError(_NOT_A_REGULAR)

    under_pressure = levels[levels.level == "high"]
    figures = under_pressure.pivot_table("percentile", KEY, "aspect").add_suffix("_percentile")
    figures["pressure_distance"] = _pressure_distances(levels, player_id)
    rows = rows.rename(columns={"distance": "style_distance"}).join(figures, KEY, "inner")
    rows.insert(5, "distance", np.hypot(rows.style_distance, rows.pressure_distance))
    rows = rows.nsmallest(limit, "distance").reset_index(drop=True)
    return rows.assign(rank=rows.index + 1)


def _pressure_distances(levels: pd.DataFrame, player_id: int) -> "pd.Series[float]":
    """How far each player's ratings by aspect and level are from this one's, by KEY.

    It is a Euclidean distance between z-scores, scaled to count as PRESSURE_WEIGHT features.
    """
    # A rating counts only as far as it is more than noise, so it is shrunk to its position's mean.
    peers = levels.groupby(["position", "aspect", "level"])
    noise = peers.error.transform(lambda error: (error**2).mean())
    signal = (peers.value.transform("var") - noise).clip(lower=0)
    mean = peers.value.transform("mean")
    above_mean = ((levels.value - mean) * signal / (signal + levels.error**2)).fillna(0)
    shrunk = levels.assign(value=mean + above_mean)

    profiles = shrunk.pivot_table("value", KEY, ["aspect", "level"])
    z_scores = ((profiles - profiles.mean()) / profiles.std()).fillna(0)
    own = z_scores.xs(player_id).mean()
    return np.sqrt(PRESSURE_WEIGHT * ((z_scores - own) ** 2).mean(axis=1))
