"""Where each of a side's players acts, and what he does, beside his teammates.

These are the features from which `positions.py` tells a player's position. A player with few
involvements is drawn towards his side's usual figures, so that two touches decide nothing.
"""

from itertools import pairwise

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask, is_any
from touchline.core.vocabulary import SHOTS, Restart, Trait, Type
from touchline.etl.match.involvements import Involvements
from touchline.etl.match.plays import MIDDLE

PRIOR_INVOLVEMENTS = 2  # of the usual kind, that every player is taken to have had
USUAL_WIDTH = 24  # from the middle of the pitch, on the scale of y
LANE_EDGES = (-51, -30, -10, 10, 30, 51)  # from the right touchline to the left
OWN_BOX_X, BOX_HALF_WIDTH = 17, 30
# On the scale of x and y: how far apart two players can be and still share a lane, or a line.
LANE_REACH, LINE_REACH = 18, 12
BLUR = 3.5  # a teammate this much further on is three quarters sure to be ahead
_DEFENDING = (Type.TACKLE, Type.INTERCEPTION, Type.BALL_RECOVERY, Type.FOUL_COMMITTED)


def habits(rows: Involvements, who: Integers, minutes: Floats) -> dict[str, Floats]:
    """Each feature's column, with a row for each of a side's players.

    `rows` are that side's involvements. `who` gives the player of each as an index into `minutes`,
    which has the minutes that each played.
    """
    players, time_share = len(minutes), minutes / minutes.sum()
    x, left, type_id = rows["x"], rows["y"] - MIDDLE, rows["type_id"]
    width, restart = np.abs(left), rows["restart_id"]
    is_open_play = (restart == Restart.OPEN_PLAY) & (type_id != Type.BALL_CARRY)
    is_defending, is_header = is_any(type_id, *_DEFENDING), type_id == Type.AERIAL_DUEL

    def count(is_counted: Mask) -> Integers:
        return np.bincount(who[is_counted], minlength=players)

    def mean(values: Floats | Mask, is_counted: Mask, usual: float | Floats) -> Floats:
        total = np.bincount(who[is_counted], values[is_counted], players)
        return (total + PRIOR_INVOLVEMENTS * usual) / (count(is_counted) + PRIOR_INVOLVEMENTS)

    def beyond_side(is_counted: Mask) -> Floats:
        return x - x[is_counted].sum() / max(is_counted.sum(), 1)

    def share(is_counted: Mask) -> Floats:
        """About 1 if he does as much of this as his minutes would suggest, and near 0 if none."""
        return np.sqrt((count(is_counted) + 0.1) / (is_counted.sum() * time_share + 1.1))

    depth = mean(beyond_side(is_open_play), is_open_play, 0)
    flank, wideness = mean(left, is_open_play, 0), mean(width, is_open_play, USUAL_WIDTH)
    lanes = {
        f"lane_{number}": mean((left > start) & (left <= end), is_open_play, 0.2)
        for number, (start, end) in enumerate(pairwise(LANE_EDGES), 1)
    }
    return {
        "depth": depth,
        "flank": flank,
        "off_centre": np.abs(flank),
        "width": wideness,
        **lanes,
        "in_own_box": mean((x < OWN_BOX_X) & (width < BOX_HALF_WIDTH), is_open_play, 0.1),
        "defending_depth": mean(beyond_side(is_defending), is_defending, depth),
        "defending_flank": mean(left, is_defending, flank),
        "defending_width": mean(width, is_defending, wideness),
        "busyness": np.log((count(is_open_play) + 5) / (is_open_play.sum() * time_share + 5)),
        "left_throw_ins": share((restart == Restart.THROW_IN) & (left > 0)),
        "right_throw_ins": share((restart == Restart.THROW_IN) & (left < 0)),
        "goal_kicks": share(restart == Restart.GOAL_KICK),
        "clearances": share(is_any(type_id, Type.CLEARANCE, Type.SHOT_BLOCKED)),
        "defending": share(is_defending),
        "shots": share(is_any(type_id, *SHOTS)),
        "crosses": share(type_id == Type.CROSS),
        "take_ons": share(type_id == Type.TAKE_ON),
        "attacking_headers": share(is_header & (x > MIDDLE)),
        "defending_headers": share(is_header & (x <= MIDDLE)),
        "in_box": share(is_open_play & (rows["traits"] & Trait.IN_BOX > 0)),
        **_neighbours(depth, flank, minutes),
    }


def _neighbours(depth: Floats, flank: Floats, minutes: Floats) -> dict[str, Floats]:
    """How many teammates each player has around him. One who played half the match counts half."""
    further_on, further_left = depth - depth[:, None], flank - flank[:, None]
    presence = minutes / minutes.max() * (1 - np.eye(len(minutes)))
    is_ahead, is_left = (1 / (1 + np.exp(-gap / BLUR)) for gap in (further_on, further_left))
    in_lane = presence * np.exp(-((further_left / LANE_REACH) ** 2))
    in_line = presence * np.exp(-((further_on / LINE_REACH) ** 2))
    return {
        "ahead": (presence * is_ahead).sum(axis=1),
        "ahead_in_lane": (in_lane * is_ahead).sum(axis=1),
        "behind_in_lane": (in_lane * (1 - is_ahead)).sum(axis=1),
        "left_in_line": (in_line * is_left).sum(axis=1),
        "right_in_line": (in_line * (1 - is_left)).sum(axis=1),
    }
