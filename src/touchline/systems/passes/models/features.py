"""A pass to one teammate, described by the frame in which it is struck and nothing later."""

import numpy as np
import pandas as pd

from touchline.core.arrays import Array
from touchline.systems.passes.models.frames import GOAL, Frames
from touchline.systems.passes.models.tactics import (
    BLOCKS,
    BUILD_UP,
    CONTEXTS,
    MEDIUM_BLOCK,
    state_of_play,
)
from touchline.systems.passes.vocabulary import TEAM_SIZE

BALL_SPEED, SPRINT_SPEED = 14, 5  # metres a second
REACTION_SECONDS, RUN_SECONDS = 0.4, 0.7
FAR = 1000  # metres away, where an unseen opponent is put
# All that an event feed knows, and so the baseline.
LOCATION = [
    *["passer_x", "passer_width", "target_x", "target_width", "length", "log_length"],
    *["forwardness", "log_target_to_goal"],
]


def pass_features(frames: Frames, block: Array, rows: Array, target: Array) -> pd.DataFrame:
    """The features of each action in `rows`, as if it were a pass to the slot in `target`.

    `block` is each action's index in BLOCKS. Distances are in metres, speeds in metres a second and
    angles in radians. The presser is the opponent nearest to the passer, and the marker the one
    nearest to the target.
    """
    passer, receiver = frames.ball[rows], frames.positions[rows, target]
    passer_run = frames.velocity[rows, frames.actor[rows]]
    receiver_run = frames.velocity[rows, target]
    defenders = frames.positions[rows, TEAM_SIZE:]
    defenders = np.where(np.isnan(defenders), -FAR, defenders)
    runs = frames.velocity[rows, TEAM_SIZE:]
    length = np.maximum(abs(receiver - passer), 0.5)
    heading = np.exp(1j * np.angle(receiver - passer))

    def beside_line(points: Array) -> tuple[Array, Array, Array]:
        """Points as the passer sees them, with the pass running along +x.

        Also how far along the pass each one's nearest spot lies, and how far he is from that spot.
        """
        turned = (points - passer[:, None]) / heading[:, None]
        along = np.clip(turned.real, 0, length[:, None])
        return turned, along, abs(turned - along)

    def of_nearest(values: Array, metres: Array) -> Array:
        return values[np.arange(len(rows)), metres.argmin(axis=1)]

    turned, _, off_line = beside_line(defenders)
    to_passer, to_target = abs(turned), abs(defenders - receiver[:, None])
    angle = abs(np.angle(turned))
    # A defender who is unseen, or well beyond the target, counts as being behind the passer.
    is_in_range = (turned.real < length[:, None] + 2) & (to_passer < FAR / 2)
    angle_in_range = np.where(is_in_range, angle, np.pi)
    _, along, to_run = beside_line(defenders + REACTION_SECONDS * runs)
    receiver_later = receiver + RUN_SECONDS * receiver_run
    after_runs = abs(defenders + RUN_SECONDS * runs - receiver_later[:, None])
    depth = defenders.real
    last_line = np.sort(depth)[:, -2]  # the deepest is the goalkeeper
    is_bypassed = (depth > passer.real[:, None]) & (depth < receiver.real[:, None])
    play = state_of_play(frames)
    features = {
        "passer_x": passer.real,
        "passer_width": abs(passer.imag),
        "target_x": receiver.real,
        "target_width": abs(receiver.imag),
        "length": length,
        "log_length": np.log(length),
        "forwardness": heading.real,
        "log_target_to_goal": np.log1p(abs(GOAL - receiver)),
        "passer_speed": abs(passer_run),
        "passer_speed_along_pass": (passer_run / heading).real,
        "target_speed": abs(receiver_run),
        "target_speed_along_pass": (receiver_run / heading).real,
        "target_speed_upfield": receiver_run.real,
        "target_beyond_last_line": np.clip(receiver.real - last_line, -8, 3),
        "log_presser_distance": np.log1p(to_passer.min(axis=1)),
        "presser_speed": of_nearest(abs(runs), to_passer),
        "presser_angle_to_line": of_nearest(angle, to_passer),
        "log_marker_distance": np.log1p(to_target.min(axis=1)),
        "log_marker_distance_after_runs": np.log1p(after_runs.min(axis=1)),
        "log_second_marker_distance": np.log1p(np.sort(to_target)[:, 1]),
        "marker_speed": of_nearest(abs(runs), to_target),
        "marker_angle_to_line": abs(np.angle(length - of_nearest(turned, to_target))),
        "log_defender_to_line": np.log1p(off_line.min(axis=1)),
        "log_defender_angle_to_line": np.log(0.05 + angle_in_range.min(axis=1)),
        "defenders_near_line": np.exp(-((off_line / 3) ** 2)).sum(axis=1),
        "defenders_in_cone": np.exp(-((angle_in_range / 0.3) ** 2)).sum(axis=1),
        "interception_slack_seconds": (to_run / SPRINT_SPEED - along / BALL_SPEED).min(axis=1),
        "defenders_bypassed": is_bypassed.sum(axis=1),
        "defenders_behind_target": (depth > receiver.real[:, None]).sum(axis=1),
        "first_time": frames.is_first_time[rows],
        "header": frames.is_header[rows],
        "log_possession_seconds": np.log1p(play.possession_seconds[rows]),
    }
    # Build-up against a medium block is the reference, and so neither has a column.
    for index, name in enumerate(CONTEXTS):
        if index != BUILD_UP:
            features[name] = play.context[rows] == index
    for index, name in enumerate(BLOCKS):
        if index != MEDIUM_BLOCK:
            features[f"{name}_block"] = block[rows] == index
    return pd.DataFrame(features, dtype=np.float64)
