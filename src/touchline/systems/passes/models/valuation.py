"""Training risk and reward on every match, and valuing each pass and its alternatives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from touchline.core.arrays import Array, Integers, Mask
from touchline.core.errors import TouchlineError
from touchline.systems.passes.models import tactics
from touchline.systems.passes.models.classifiers import CrossFit, cross_fit
from touchline.systems.passes.models.features import pass_features
from touchline.systems.passes.models.frames import Frames
from touchline.systems.passes.models.receiver import intended_targets

MIN_PASSES = 50


class _Task(NamedTuple):
    """What one model predicts. Each field has a value for each action of a match."""

    target: Integers  # the slot that the pass is taken to be for, or -1
    is_training: Mask
    labels: Mask


@dataclass
class PassModels:
    """All that is needed to value a match's passes."""

    block_centres: Array
    classifiers: dict[str, CrossFit]  # "risk" and "reward", unless there was too little data

    def value(self, game_id: int, frames: Frames) -> dict[str, Any]:
        """The columns of pass_values, with a row for each pass.

        Risk is the chance that a pass fails, and reward the chance of a shot soon after it
        arrives. option_risks and option_rewards have them for each teammate's slot, or NaN.
        """
        actions = np.arange(len(frames.seq))
        block = tactics.blocks(tactics.defensive_shapes(frames), self.block_centres)
        rows, slot = np.nonzero(frames.options)
        features = pass_features(frames, block, rows, slot)
        values: dict[str, Any] = {}
        for name, task in _tasks(frames).items():
            chances = np.full(frames.options.shape, np.nan)
            if classifier := self.classifiers.get(name):
                chances[rows, slot] = classifier.predict(features, game_id, rows / len(actions))
            values[f"option_{name}s"] = chances
            values[name] = np.where(task.target < 0, np.nan, chances[actions, task.target])

        target, is_inferred = intended_targets(frames)
        block_names = np.array(tactics.BLOCKS, object)[block]
        values |= {
            "seq": frames.seq,
            "target_number": np.where(target < 0, -1, frames.player_numbers[actions, target]),
            "is_inferred": is_inferred & (target >= 0),
            "context": np.array(tactics.CONTEXTS, object)[tactics.state_of_play(frames).context],
            "block": np.where(frames.is_seen, block_names, np.array(None)),
        }
        return {name: column[frames.is_pass] for name, column in values.items()}


def train(matches: Mapping[int, Frames]) -> PassModels:
    """Find the defensive blocks, then fit risk and reward. `matches` is by game_id."""
    if sum(frames.options.any(axis=1).sum() for frames in matches.values()) < MIN_PASSES:
        raise TouchlineError(
            f"it takes {MIN_PASSES} passes with frames; see `touchline passes run`"
        )
    shapes = {game_id: tactics.defensive_shapes(frames) for game_id, frames in matches.items()}
    centres = tactics.fit_blocks(np.vstack(list(shapes.values())))

    training: dict[str, list[pd.DataFrame]] = {"risk": [], "reward": []}
    for game_id, frames in matches.items():
        block = tactics.blocks(shapes[game_id], centres)
        for name, task in _tasks(frames).items():
            rows = np.flatnonzero(task.is_training & (task.target >= 0))
            passes = pass_features(frames, block, rows, task.target[rows])
            passes["label"] = task.labels[rows]
            passes["game_id"] = game_id
            passes["share_played"] = rows / len(frames.seq)
            training[name].append(passes)

    classifiers = {}
    for name, parts in training.items():
        features = pd.concat(parts, ignore_index=True)
        labels = features.pop("label").to_numpy()
        game_ids = features.pop("game_id").to_numpy()
        share_played = features.pop("share_played").to_numpy()
        if fitted := cross_fit(features, labels, game_ids, share_played):
            classifiers[name] = fitted
    return PassModels(centres, classifiers)


def _tasks(frames: Frames) -> dict[str, _Task]:
    """Risk and reward. Reward supposes that the pass arrives, so it may know who received it."""
    target, _ = intended_targets(frames)
    receiver = np.where(frames.options.any(axis=1), frames.slot(frames.receiver_number), -1)
    receiver = np.where(receiver < 0, target, receiver)
    return {
        "risk": _Task(target, is_training=frames.is_pass, labels=~frames.is_completed),
        "reward": _Task(receiver, is_training=frames.is_completed, labels=frames.led_to_shot),
    }
