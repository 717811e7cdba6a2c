"""Contribution, decision and execution by level of pressure, and which gaps are real."""

from statistics import NormalDist

import numpy as np
import pandas as pd
from scipy import special, stats

from touchline.analytics.scouting.profiles import KEY

LEVELS = ["low", "normal", "high"]
RATINGS = ["contribution", "decision", "execution"]
ALL = "all"
MARGIN = NormalDist().inv_cdf(0.9)  # for 80% intervals, as on season ratings
# Of those called chokers or shiners, at most about this share are so by chance.
FALSE_DISCOVERIES = 0.1
# His own spread counts only once he has had more than this much: matches, or actions.
_BORROWED = {"contribution": 5, "decision": 50, "execution": 50}
# With less than this on either side, one goal or a few passes would make a verdict.
_ENOUGH = {"contribution": 2, "decision": 30, "execution": 30}
_ONE = [*KEY, "aspect", "type"]


def by_level(actions: pd.DataFrame, minutes: pd.DataFrame, players: pd.DataFrame) -> pd.DataFrame:
    """`actions` has a column for each of the RATINGS. `minutes` is by player and level.

    `players` gives each regular's position. A contribution is per 90, and the others per action.
    """
    parts = []
    for aspect in RATINGS:
        rows = actions.dropna(subset=aspect).assign(
            total=actions[aspect], squares=actions[aspect] ** 2
        )
        groups = rows.groupby([*KEY, "level", "type"])
        sums = groups[["total", "squares"]].sum().assign(actions=groups.size())
        whole = sums.groupby([*KEY, "level"]).sum().assign(type=ALL)
        parts.append(pd.concat([sums.reset_index(), whole.reset_index()]).assign(aspect=aspect))
    rows = pd.concat(parts).merge(players).merge(minutes)
    rows = rows[rows.minutes > 0].reset_index(drop=True)
    is_per90 = rows.aspect == "contribution"
    rows["exposure"] = (rows.minutes / 90).where(is_per90, rows.actions)
    rows["value"] = rows.total / rows.exposure

    # In a spell of time the number of actions is luck too, so their squares are not centred.
    rows["spread"] = rows.squares - ~is_per90 * rows.total * rows.value
    own, peers = (
        rows.groupby(keys)[["spread", "exposure"]].transform("sum")
        for keys in ([*_ONE, "level"], ["position", "aspect", "type", "level"])
    )
    borrowed = rows.aspect.map(_BORROWED)
    variance = (own.spread + borrowed * peers.spread / peers.exposure) / (own.exposure + borrowed)
    rows["error"] = np.sqrt(variance.clip(lower=0) / rows.exposure)
    alike = rows.groupby(["position", "aspect", "type", "level"]).value
    return rows.assign(
        low=rows.value - MARGIN * rows.error,
        high=rows.value + MARGIN * rows.error,
        percentile=100 * (alike.rank() - 0.5) / alike.transform("size"),
    )


def differences(levels: pd.DataFrame) -> pd.DataFrame:
    """Under high pressure less the rest of the time, beyond what is usual in his position."""
    levels = levels.assign(noise=(levels.error * levels.exposure) ** 2)
    sums = levels.groupby([levels.level == "high", *_ONE, "position"])[
        ["total", "exposure", "noise"]
    ].sum()
    sums = sums[sums.exposure >= sums.index.get_level_values("aspect").map(_ENOUGH)]
    is_high = sums.index.get_level_values(0).to_numpy(bool)
    rest, high = sums[~is_high].droplevel(0).align(sums[is_high].droplevel(0), join="inner")
    rows = pd.DataFrame(
        {
            "under_pressure": high.total / high.exposure,
            "otherwise": rest.total / rest.exposure,
            "variance": high.noise / high.exposure**2 + rest.noise / rest.exposure**2,
        }
    )
    rows = rows[rows.variance > 0].reset_index()
    gap = rows.under_pressure - rows.otherwise
    rows["difference"] = gap - gap.groupby([rows.position, rows.aspect, rows.type]).transform(
        "median"
    )
    error = rows.pop("variance") ** 0.5
    z = rows.difference / error
    # Among hundreds of players, some are always two standard errors out.
    p_values = pd.Series(2 * special.ndtr(-z.abs())).groupby([rows.aspect, rows.type])
    is_real = p_values.transform(stats.false_discovery_control) <= FALSE_DISCOVERIES
    return rows.assign(
        low=rows.difference - MARGIN * error,
        high=rows.difference + MARGIN * error,
        z=z,
        verdict=np.select([~is_real, z > 0], ["within noise", "shines"], "chokes"),
    )
