"""What makes one Markov model differ from another."""

import hashlib
from enum import IntEnum
from typing import Annotated, Literal

import msgspec

Variable = Literal["team", "match_status", "period", "zone"]


class Absorbing(IntEnum):
    """The states that end an episode, by state id."""

    GOAL_FOR = 1  # for the home side; in a folded model, for the acting team
    GOAL_AGAINST = 2
    PERIOD_END = 3
    KEEPER_CONTROL = 4
    BALL_OUT = 5


REWARDS = {Absorbing.GOAL_FOR: 1.0, Absorbing.GOAL_AGAINST: -1.0}
MAX_ZONES = 999  # a state id has three digits for the zone, and two for the period
MAX_PERIODS = 99


class Zones(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Equal columns along the pitch, and equal rows across each half."""

    columns: Annotated[int, msgspec.Meta(ge=2, multiple_of=2)] = 6
    own_rows: Annotated[int, msgspec.Meta(ge=1)] = 3
    attacking_rows: Annotated[int, msgspec.Meta(ge=1)] = 4

    def __post_init__(self) -> None:
        if self.columns // 2 * (self.own_rows + self.attacking_rows) > MAX_ZONES:
            raise ValueError(f"a model has at most {MAX_ZONES} zones")


class ModelSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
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

    def __post_init__(self) -> None:
        if self.periods[:1] != (0,) or list(self.periods) != sorted(set(self.periods)):
            raise ValueError("periods must be rising minutes that start at 0")
        if len(self.periods) > MAX_PERIODS:
            raise ValueError(f"a model has at most {MAX_PERIODS} periods")
        if not self.context:
            raise ValueError("a state needs at least one context variable")

    @property
    def digest(self) -> str:
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:12]


# The thesis's text names neither extra absorbing state, but its figures need them.
MODELS = {
    "chain": ModelSettings("chain", absorbing=("keeper_control", "ball_out")),
    "game": ModelSettings("game", absorbing=("keeper_control",)),
    # With venue and score in the state, every touch earns the home advantage and the lead.
    "folded": ModelSettings(
        "game", view="actor", context=("team", "period", "zone"), absorbing=("keeper_control",)
    ),
}
