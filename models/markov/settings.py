"""What makes one Markov model differ from another."""

import hashlib
from typing import Annotated, Literal

import msgspec

from touchline.core.vocabulary import PASSIVE, Type
from touchline.models.markov.encoding import STATE_LAYOUT, Absorbing

Variable = Literal["team", "match_status", "period", "zone", "restart"]


REWARDS = {Absorbing.GOAL_FOR: 1.0, Absorbing.GOAL_AGAINST: -1.0}
MAX_ZONES = STATE_LAYOUT["zone"].size - 1
MAX_PERIODS = STATE_LAYOUT["period"].size - 1


class Zones(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Equal columns along the pitch, and equal rows across each half."""

    columns: Annotated[int, msgspec.Meta(ge=2, multiple_of=2)] = 6
    own_rows: Annotated[int, msgspec.Meta(ge=1)] = 3
    attacking_rows: Annotated[int, msgspec.Meta(ge=1)] = 4

    def __post_init__(self) -> None:
        if self.columns // 2 * (self.own_rows + self.attacking_rows) > MAX_ZONES:
            raise ValueError(f"a model has at most {MAX_ZONES} zones")


class ModelSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """One Markov model: its kind, what its states hold, and what ends an episode."""

    # In a chain the involvement's type is part of the state. In a game it is the action.
    kind: Literal["chain", "game"]
    # Whose goals count +1: the home side's, or (folded) those of whichever team acts.
    view: Literal["home", "actor"] = "home"
    context: tuple[Variable, ...] = ("team", "match_status", "period", "zone")
    zones: Zones = Zones()
    # The match-clock minute at which each period begins.
    periods: tuple[int, ...] = (0, 23, 45, 68)
    # Goals and period ends always absorb.
    absorbing: tuple[Literal["keeper_control", "ball_out"], ...] = ()
    # Whether passes and long passes are split into forward, sideways and backward.
    directions: bool = False
    # How many occurrences a state borrows from its neighbouring zones, and from their mirror image.
    smoothing: Annotated[int, msgspec.Meta(ge=0, le=10**6)] = 0

    def __post_init__(self) -> None:
        if self.periods[:1] != (0,) or list(self.periods) != sorted(set(self.periods)):
            raise ValueError("periods must be rising minutes that start at 0")
        if len(self.periods) > MAX_PERIODS:
            raise ValueError(f"a model has at most {MAX_PERIODS} periods")
        if not self.context:
            raise ValueError("a state needs at least one context variable")
        if self.kind == "chain" and "restart" in self.context:
            raise ValueError("a chain has restarts in its types already")

    @property
    def is_shared(self) -> bool:
        """Whether a pass is also its receiver's step, and a foul its victim's."""
        return self.kind == "game" and self.view == "actor"

    @property
    def valued_types(self) -> list[Type]:
        """The involvement types that are steps of this model, and so can earn something."""
        has_all = self.kind == "chain" or self.is_shared
        return [type for type in Type if has_all or type not in PASSIVE]

    @property
    def ends(self) -> list[Absorbing]:
        """The model's absorbing states."""
        always = [Absorbing.GOAL_FOR, Absorbing.GOAL_AGAINST, Absorbing.PERIOD_END]
        return always + [Absorbing[name.upper()] for name in self.absorbing]

    @property
    def digest(self) -> str:
        """A short hash of the settings, under which the model's paths are stored."""
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:12]


# The thesis's text names neither extra absorbing state, but its figures need them.
MODELS = {
    "chain": ModelSettings("chain", absorbing=("keeper_control", "ball_out")),
    "game": ModelSettings("game", absorbing=("keeper_control",)),
    # With venue and score in the state, every touch earns the home advantage and the lead.
    "folded": ModelSettings(
        "game",
        view="actor",
        context=("team", "zone", "restart"),
        zones=Zones(16, 12, 12),
        absorbing=("keeper_control",),
        directions=True,
        smoothing=30,
    ),
}
