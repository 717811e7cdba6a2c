"""The impact functions: what one involvement earns the player who made it."""

from dataclasses import dataclass

from touchline.models.markov import MODELS, ModelSettings
from touchline.sql.errors import TouchlineError


@dataclass(frozen=True)
class Impact:
    """q_weight * Q(s, a) + next_weight * (R(s') + V(s')), in the acting team's view.

    A chain's state holds the involvement's type, so it has one action and its V(s) is that Q.
    """

    q_weight: float
    next_weight: float


EXPECTED = Impact(q_weight=1, next_weight=0)
ABOVE_EXPECTED = Impact(q_weight=-1, next_weight=1)


@dataclass(frozen=True)
class Metric:
    model: str
    impact: Impact
    meaning: str  # for a report's reader
    # Raise it when a release changes the metric's numbers, so that snapshots show why they moved.
    revision: int = 1

    def version(self, settings: ModelSettings) -> str:
        is_default = settings == MODELS[self.model]
        return str(self.revision) if is_default else f"{self.revision}+{settings.digest}"


_EXPECTED = "Each action earns what such an action is usually worth there, come off or not."
_ABOVE_EXPECTED = (
    "Each action earns how much better it turned out than such an action usually does."
)

METRICS = {
    "rating": Metric("folded", EXPECTED, _EXPECTED),
    "i11": Metric("chain", EXPECTED, _EXPECTED),
    "i12": Metric("chain", ABOVE_EXPECTED, _ABOVE_EXPECTED),
    "i21": Metric("game", EXPECTED, _EXPECTED),
    "i22": Metric("game", ABOVE_EXPECTED, _ABOVE_EXPECTED),
}
DEFAULT_METRIC = "rating"


def models_behind(metric: str | None) -> list[str]:
    """The model that a metric needs, or all of them."""
    if metric is None:
        return list(MODELS)
    if metric.lower() not in METRICS:
        raise TouchlineError(f"no metric is called {metric!r}; there are: {', '.join(METRICS)}")
    return [METRICS[metric.lower()].model]
