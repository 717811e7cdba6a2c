"""Contribution, decision and execution by level of pressure, and which gaps are real."""

from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy import special, stats

from touchline.analytics.scouting.profiles import KEY
from touchline.systems.pressure.vocabulary import ALL_TYPES, WITHIN_NOISE

ASPECTS = ["contribution", "decision", "execution"]
MARGIN = NormalDist().inv_cdf(0.9)  # standard errors, for 80% intervals as on season ratings
# Of those called chokers or shiners, at most about this share are so by chance.
FALSE_DISCOVERIES = 0.1
# A rating's exposure is its number of 90 minutes for a contribution, and otherwise of actions.
# A player's variance is blended with his position's, which counts for this much exposure.
_PRIOR_EXPOSURE = {"contribution": 5, "decision": 50, "execution": 50}
# With less than this on either side, one goal or a few passes would make a verdict.
_MIN_EXPOSURE = {"contribution": 2, "decision": 30, "execution": 30}
_RATING = [*KEY, "aspect", "type"]
_PEERS = ["position", "aspect", "type", "level"]


def by_level(actions: pd.DataFrame, minutes: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    """A rating for each player, aspect, type of action and level of pressure.

    `actions` has a column for each of the ASPECTS. `minutes` is by player and level, and `players`
    gives each regular's position. A contribution's `value` is per 90 minutes, and the others' per
    action. Each comes with its standard `error`, an interval, and a percentile in his position.
    """
    sums = pd.concat([_sums(actions, aspect) for aspect in ASPECTS])
    rows = sums.merge(players).merge(minutes)
    rows = rows[rows.minutes > 0].reset_index(drop=True)
    is_per90 = rows.aspect == "contribution"
    rows["exposure"] = (rows.minutes / 90).where(is_per90, rows.actions)
    rows["value"] = rows.total / rows.exposure

    # In a spell of time the number of actions is luck too, so their squares are not centred.
    rows["spread"] = rows.squares - ~is_per90 * rows.total * rows.value
    own = rows.groupby([*_RATING, "level"])[["spread", "exposure"]].transform("sum")
    peers = rows.groupby(_PEERS)[["spread", "exposure"]].transform("sum")
    prior = rows.aspect.map(_PRIOR_EXPOSURE)
    variance = (own.spread + prior * peers.spread / peers.exposure) / (own.exposure + prior)
    rows["error"] = np.sqrt(variance.clip(lower=0) / rows.exposure)
    peer_values = rows.groupby(_PEERS).value
    return rows.assign(
        low=rows.value - MARGIN * rows.error,
        high=rows.value + MARGIN * rows.error,
        percentile=100 * (peer_values.rank() - 0.5) / peer_values.transform("size"),
    )


def differences(levels: pd.DataFrame) -> pd.DataFrame:
    """How each rating from `by_level` changes under high pressure, and the verdict on that.

    The `difference` is high pressure less the rest of the time, less the median of that gap in his
    position. It is in the rating's own units, and `z` is the same in standard errors.
    """
    levels = levels.assign(total_variance=(levels.error * levels.exposure) ** 2)
    groups = levels.groupby([levels.level == "high", *_RATING, "position"])
    sums = groups[["total", "exposure", "total_variance"]].sum()
    sums = sums[sums.exposure >= sums.index.get_level_values("aspect").map(_MIN_EXPOSURE)]
    is_high = sums.index.get_level_values(0).to_numpy(bool)
    rest, high = sums[~is_high].droplevel(0).align(sums[is_high].droplevel(0), join="inner")
    variance = high.total_variance / high.exposure**2 + rest.total_variance / rest.exposure**2
    rows = pd.DataFrame(
        {
            "under_pressure": high.total / high.exposure,
            "otherwise": rest.total / rest.exposure,
            "variance": variance,
        }
    )
    rows = rows[rows.variance > 0].reset_index()
    gap = rows.under_pressure - rows.otherwise
    usual_gap = gap.groupby([rows.position, rows.aspect, rows.type]).transform("median")
    rows["difference"] = gap - usual_gap
    error = rows.pop("variance") ** 0.5
    z = rows.difference / error
    # Among hundreds of players, some are always two standard errors out. A reader looks down a
    # whole list, so it is tested whole: the overall ratings are one, and those by type another.
    p_values = pd.Series(2 * special.ndtr(-z.abs())).groupby(rows.type == ALL_TYPES)
    is_real = p_values.transform(stats.false_discovery_control) <= FALSE_DISCOVERIES
    return rows.assign(
        low=rows.difference - MARGIN * error,
        high=rows.difference + MARGIN * error,
        z=z,
        verdict=np.select([~is_real, z > 0], [WITHIN_NOISE, "shines"], "chokes"),
    )


def _sums(actions: pd.DataFrame, aspect: str) -> pd.DataFrame:
    """One aspect's total, sum of squares and count, by player, level and type, and over types."""
    rows = actions.dropna(subset=aspect)
    rows = rows.assign(total=rows[aspect], squares=rows[aspect] ** 2)
    groups = rows.groupby([*KEY, "level", "type"])
    by_type = groups[["total", "squares"]].sum().assign(actions=groups.size())
    overall = by_type.groupby([*KEY, "level"]).sum().assign(type=ALL_TYPES)
    return pd.concat([by_type.reset_index(), overall.reset_index()]).assign(aspect=aspect)
