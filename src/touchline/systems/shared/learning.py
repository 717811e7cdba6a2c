"""What training hands over to be stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class HeldOutScore(NamedTuple):
    """Of the model or one of its baselines, on what it did not train on."""

    candidate: str
    measure: str
    value: float
    sample_size: int


@dataclass
class Trained:
    learned: dict[str, Any]
    scores: Sequence[HeldOutScore] = ()
    training_game_ids: Sequence[int] = ()
    weights: bytes | None = None
