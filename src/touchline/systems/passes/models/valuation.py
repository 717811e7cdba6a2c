"""Learning risk and reward from every match, and valuing each pass and its alternatives."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from touchline.core.errors import TouchlineError
from touchline.systems.passes.models import tactics
from touchline.systems.passes.models.chances import CrossFit, cross_fit
from touchline.systems.passes.models.features import describe
from touchline.systems.passes.models.frames import Array, Frames
from touchline.systems.passes.models.receiver import intended

FEWEST_PASSES = 50


@dataclass
class Valuer:
    block_centres: Array
    chances: dict[str, CrossFit]  # risk and reward, unless there was too little to learn one from

    def value(self, game_id: int, frames: Frames) -> dict[str, Any]:
        """Columns, with a row for each pass."""
        block = tactics.blocks(tactics.defensive_shapes(frames), self.block_centres)
        rows, slot = np.nonzero(frames.options)
        options = describe(frames, block, rows, slot)
        values: dict[str, Any] = {}
        for name, (target, _, _) in _lessons(frames).items():
            chances = np.full(frames.options.shape, np.nan)
            if name in self.chances:
                chances[rows, slot] = self.chances[name](options, game_id, rows / len(block))
            values[f"option_{name}s"] = chances
            values[name] = np.where(target < 0, np.nan, chances[np.arange(len(target)), target])
        target, is_inferred = intended(frames)
        numbers = frames.player_numbers[np.arange(len(target)), target]
        values |= {
            "seq": frames.seq,
            "target_number": np.where(target < 0, -1, numbers),
            "is_inferred": is_inferred & (target >= 0),
            "context": np.array(tactics.CONTEXTS, object)[tactics.state_of_play(frames).context],
            "block": np.where(
                frames.is_seen, np.array(tactics.BLOCKS, object)[block], np.array(None)
            ),
        }
        return {name: column[frames.is_pass] for name, column in values.items()}


def learn(matches: Mapping[int, Frames]) -> Valuer:
    if sum(frames.options.any(axis=1).sum() for frames in matches.values()) < FEWEST_PASSES:
        raise TouchlineError(
            f"it takes {FEWEST_PASSES} passes with frames; see `touchline passes run`"
        )
    shapes = {id: tactics.defensive_shapes(frames) for id, frames in matches.items()}
    centres = tactics.learn_blocks(np.vstack(list(shapes.values())))
    parts: dict[str, list[pd.DataFrame]] = {}
    for id, frames in matches.items():
        block = tactics.blocks(shapes[id], centres)
        for name, (target, counts, happened) in _lessons(frames).items():
            rows = np.flatnonzero(counts & (target >= 0))
            facts: dict[str, Any] = {
                "happened": happened[rows],
                "game_id": id,
                "progress": rows / len(block),
            }
            parts.setdefault(name, []).append(
                describe(frames, block, rows, target[rows]).assign(**facts)
            )
    chances = {}
    for name, tables in parts.items():
        passes = pd.concat(tables, ignore_index=True)
        known = [passes.pop(fact).to_numpy() for fact in ("happened", "game_id", "progress")]
        if fitted := cross_fit(passes, *known):
            chances[name] = fitted
    return Valuer(centres, chances)


def _lessons(frames: Frames) -> dict[str, tuple[Array, Array, Array]]:
    """For each model: the target, the passes that it learns from, and what it predicts.

    Reward supposes that the pass arrives, so it may know who received it.
    """
    target = intended(frames)[0]
    receiver = np.where(frames.options.any(axis=1), frames.slot(frames.receiver_number), -1)
    return {
        "risk": (target, frames.is_pass, ~frames.is_completed),
        "reward": (
            np.where(receiver < 0, target, receiver),
            frames.is_completed,
            frames.led_to_shot,
        ),
    }
