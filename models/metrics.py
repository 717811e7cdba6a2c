"""Every metric, and the model behind it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import Result, Type
from touchline.models.markov import impacts
from touchline.models.markov.settings import MODELS, ModelSettings

if TYPE_CHECKING:
    from touchline.models.actions import Trainer


@dataclass(frozen=True)
class Metric:
    """One way to value involvements. Several metrics may share a model."""

    # One of the Markov MODELS, or else a model that `trainer_of` knows.
    model: str
    meaning: str  # for a report's reader
    impact: Callable[[Type, Result], impacts.Impact] | None = None  # for a Markov metric
    # Raise it when a release changes the metric's numbers, so that snapshots show why they moved.
    # The part after the point is for a change in how events are read, which moves every metric.
    revision: str = "1.1"
    is_part: bool = False  # of another metric, and so no rating on its own

    def version(self, settings: ModelSettings | None) -> str:
        """The revision, followed by a hash of the model's settings if they are not the default."""
        if settings is None or settings == MODELS[self.model]:
            return self.revision
        return f"{self.revision}+{settings.digest}"


_EXPECTED = "Each action earns what such an action is usually worth there, come off or not."
_ABOVE_EXPECTED = (
    "Each action earns how much better it turned out than such an action usually does."
)

METRICS = {
    "rating": Metric(
        "folded",
        "Players earn the danger that they create, receive and remove. Chances count for what "
        "they were worth, and finishing for a fifth.",
        impacts.contribution,
        revision="2.1",
    ),
    "i11": Metric("chain", _EXPECTED, impacts.expected),
    "i12": Metric("chain", _ABOVE_EXPECTED, impacts.above_expected),
    "i21": Metric("game", _EXPECTED, impacts.expected),
    "i22": Metric("game", _ABOVE_EXPECTED, impacts.above_expected),
    "xt": Metric("xt", "A completed pass or carry earns the threat that it adds."),
    "xg": Metric("xg", "A shot earns its chance of scoring.", revision="2.1"),
    "finishing": Metric(
        "xg", "A shot earns its goal, if any, less its chance.", revision="2.1", is_part=True
    ),
    "vaep": Metric("vaep", "An action earns its effect on the chances of scoring and conceding."),
    "vaep_offensive": Metric("vaep", "An action earns the chance of scoring added.", is_part=True),
    "vaep_defensive": Metric("vaep", "An action earns the risk of a goal removed.", is_part=True),
}
DEFAULT_METRIC = "rating"


def model_behind(metric: str) -> str:
    """The name of the model that this metric needs. It raises if there is no such metric."""
    if metric.lower() not in METRICS:
        raise TouchlineError(f"no metric is called {metric!r}; there are: {', '.join(METRICS)}")
    return METRICS[metric.lower()].model


def metrics_of(model: str) -> dict[str, Metric]:
    """The metrics that this model gives, by name."""
    return {name: metric for name, metric in METRICS.items() if metric.model == model}


def trainer_of(model: str) -> "Trainer":
    """The module that trains this model and rates by it. It is slow to import."""
    if model == "xt":
        from touchline.models import xt

        return xt
    if model == "xg":
        from touchline.models import xg

        return xg
    if model == "vaep":
        from touchline.models import vaep

        return vaep
    raise ValueError(f"{model} is not a trained model")
