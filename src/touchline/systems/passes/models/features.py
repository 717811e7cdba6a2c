"""A pass to one teammate, described by the frame in which it is struck and nothing later."""

import numpy as np
import pandas as pd

from touchline.systems.passes.models.frames import GOAL, Array, Frames
from touchline.systems.passes.models.tactics import BLOCKS, CONTEXTS, state_of_play
from touchline.systems.passes.vocabulary import SIDE

BALL_SPEED, SPRINT_SPEED = 14, 5  # metres a second
REACTION_SECONDS, RUN_SECONDS = 0.4, 0.7
FAR = 1000  # stands in for an unseen opponent
# All that an event feed knows, and so the baseline.
LOCATION = [
    *["passer_x", "passer_width", "target_x", "target_width", "length", "log_length"],
    *["forwardness", "log_target_to_goal"],
]


def describe(frames: Frames, block: Array, rows: Array, target: Array) -> pd.DataFrame:
    """A row for each action in `rows`, as a pass to the slot in `target`."""
    passer, receiver = frames.ball[rows], frames.at[rows, target]
    passer_run, receiver_run = (frames.velocity[rows, s] for s in (frames.actor[rows], target))
    defenders = np.where(np.isnan(frames.at[rows, SIDE:]), -FAR, frames.at[rows, SIDE:])
    runs = frames.velocity[rows, SIDE:]
    length = np.maximum(abs(receiver - passer), 0.5)
    heading = np.exp(1j * np.angle(receiver - passer))

    def beside_line(points: Array) -> tuple[Array, Array, Array]:
        """From the passer, turned so that the pass runs along +x; and along and off its path."""
        turned = (points - passer[:, None]) / heading[:, None]
        along = np.clip(turned.real, 0, length[:, None])
        return turned, along, abs(turned - along)

    def of_nearest(values: Array, metres: Array) -> Array:
        return values[np.arange(len(rows)), metres.argmin(axis=1)]

    turned, _, off_line = beside_line(defenders)
    to_passer, to_target = abs(turned), abs(defenders - receiver[:, None])
    angle = abs(np.angle(turned))
    angle_in_range = np.where(
        (turned.real < length[:, None] + 2) & (to_passer < FAR / 2), angle, np.pi
    )
    _, along, to_run = beside_line(defenders + REACTION_SECONDS * runs)
    after_runs = abs(
        defenders + RUN_SECONDS * runs - (receiver + RUN_SECONDS * receiver_run)[:, None]
    )
    depth = defenders.real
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
        "target_beyond_last_line": np.clip(receiver.real - np.sort(depth)[:, -2], -8, 3),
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
        "defenders_bypassed": (
            (depth > passer.real[:, None]) & (depth < receiver.real[:, None])
        ).sum(1),
        "defenders_behind_target": (depth > receiver.real[:, None]).sum(axis=1),
        "first_time": frames.is_first_time[rows],
        "header": frames.is_header[rows],
        "log_possession_seconds": np.log1p(play.possession_seconds[rows]),
        **{name: play.context[rows] == id for id, name in enumerate(CONTEXTS) if id},
        **{f"{name}_block": block[rows] == id for id, name in enumerate(BLOCKS) if id != 1},
    }
    return pd.DataFrame(features, dtype=np.float64)
