"""What training hands over to be stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple


class HeldOutScore(NamedTuple):
    """How a model, or one of its baselines, did on data that it did not train on."""

    candidate: str  # the name of the model or of the baseline
    measure: str  # such as "log_loss"
    value: float
    sample_size: int


@dataclass
class TrainedModel:
    """A row of trained_models: all that is needed to use a model without training it again."""

    learned: dict[str, Any]  # its parameters, other than a network's weights, as JSON
    scores: Sequence[HeldOutScore] = ()
    training_game_ids: Sequence[int] = ()
    weights: bytes | None = None  # from `networks.dump_weights`
