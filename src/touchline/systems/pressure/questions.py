"""Questions about the stored study of pressure. Only views, so a read-only login will do."""

import logging

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics.lookup import find_player
from touchline.analytics.scouting.profiles import KEY, Filters
from touchline.analytics.scouting.similarity import SimilarityOptions, similar
from touchline.core.errors import TouchlineError
from touchline.models.metrics import DEFAULT_METRIC
from touchline.sql.frames import frame

# The nine figures of a pressure profile count together for as much as this many involvement types.
PRESSURE_WEIGHT = 9
_NOT_STUDIED = "run `touchline pressure` for that season first"
_NOT_A_REGULAR = f"only regular outfield players are studied; if he is one, {_NOT_STUDIED}"

log = logging.getLogger(__name__)


def stored(
    connection: sa.Connection, view: str, condition: str = "true", **values: object
) -> pd.DataFrame:
    rows = frame(connection, f"select * from {view} where {condition}", **values)
    if not rows.is_current.all():
        log.warning("Ratings or imports have changed since `touchline pressure` last ran.")
    return rows.drop(columns=["pool", "metric", "studied_at", "is_current"])


def standouts(differences: pd.DataFrame) -> pd.DataFrame:
    """Over all types of action, the clearest difference first."""
    rows = differences[differences.type == "all"]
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
    levels = stored(connection, "pressure_ratings", "player_id = :id", id=player_id)
    if levels.empty:
        raise TouchlineError(_NOT_A_REGULAR)
    verdicts = frame(
        connection, "select * from pressure_differences where player_id = :id", id=player_id
    )
    rows = levels.merge(verdicts[[*KEY, "aspect", "type", "verdict"]], "left")
    rows["verdict"] = rows.verdict.where(rows.level == "high")
    order = rows.assign(level=rows.level.map({"low": 0, "normal": 1, "high": 2}))
    return rows.loc[order.sort_values(["season", "aspect", "type", "level"]).index].reset_index(
        drop=True
    )


def games(connection: sa.Connection) -> pd.DataFrame:
    return stored(connection, "game_pressure").sort_values(
        "pressure", ascending=False, ignore_index=True
    )


def outlook(connection: sa.Connection, match_id: int) -> tuple[pd.Series, pd.DataFrame]:
    """The match, and its frames."""
    frames = stored(connection, "win_probabilities", "match_id = :id", id=match_id)
    if frames.empty:
        raise TouchlineError(f"match {match_id} has no win probabilities; {_NOT_STUDIED}")
    return frame(connection, "select * from matches where match_id = :id", id=match_id).iloc[
        0
    ], frames


def replacements(
    connection: sa.Connection,
    name: str | int,
    filters: Filters,
    season: str | None = None,
    limit: int = 10,
) -> pd.DataFrame:
    """Those who play as he does, and respond to pressure as he does."""
    everyone = SimilarityOptions(limit=10**6)
    rows = similar(connection, name, DEFAULT_METRIC, everyone, filters, season).rows
    if rows.empty:
        return rows
    levels = stored(
        connection,
        "pressure_ratings",
        "type = 'all' and season = any(:seasons)",
        seasons=list(set(rows.season)),
    )
    if rows.like_player_id[0] not in set(levels.player_id):
        raise TouchlineError(_NOT_A_REGULAR)

    # A figure counts only as far as it is more than noise, and so is drawn towards his position's.
    peers = levels.groupby(["position", "aspect", "level"])
    spread = (peers.value.transform("var") - peers.error.transform(lambda e: (e**2).mean())).clip(
        lower=0
    )
    usual = peers.value.transform("mean")
    levels["trusted"] = usual + (
        (levels.value - usual) * spread / (spread + levels.error**2)
    ).fillna(0)
    profiles = levels.pivot_table("trusted", KEY, ["aspect", "level"])
    scores = ((profiles - profiles.mean()) / profiles.std()).fillna(0)
    own = scores.xs(rows.like_player_id[0]).mean()
    gaps = np.sqrt(PRESSURE_WEIGHT * ((scores - own) ** 2).mean(axis=1))

    high = (
        levels[levels.level == "high"]
        .pivot_table("percentile", KEY, "aspect")
        .add_suffix("_percentile")
    )
    rows = rows.rename(columns={"distance": "style_distance"}).join(
        high.assign(pressure_distance=gaps), KEY, "inner"
    )
    rows.insert(5, "distance", np.hypot(rows.style_distance, rows.pressure_distance))
    rows = rows.nsmallest(limit, "distance").reset_index(drop=True)
    return rows.assign(rank=rows.index + 1)
