"""How a state, an action and a step of a match are written as whole numbers.

These numbers are stored, so a layout never changes. `sql/encoding.py` makes SQL's functions from
the same layouts. Each function here takes plain integers, or NumPy arrays of them.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

Whole = Any  # an integer, or an array of integers


class Digits(NamedTuple):
    """A field in a number's decimal digits: the lowest of them, from 0, and how many."""

    lowest: int
    width: int

    @property
    def unit(self) -> int:
        """What 1 in this field adds to the number."""
        return 10**self.lowest

    @property
    def size(self) -> int:
        """How many values the field can hold, counting 0."""
        return 10**self.width

    def read(self, number: Whole) -> Whole:
        """This field's value in `number`."""
        return number // self.unit % self.size


class Bits(NamedTuple):
    """A field in a number's bits: the lowest of them, from 0, and how many."""

    lowest: int
    width: int

    @property
    def mask(self) -> int:
        """The largest value that the field can hold."""
        return (1 << self.width) - 1

    def read(self, number: Whole) -> Whole:
        """This field's value in `number`."""
        return (number >> self.lowest) & self.mask


class Absorbing(IntEnum):
    """The states that end an episode, by state id."""

    GOAL_FOR = 1  # for the home side; in a folded model, for the acting team
    GOAL_AGAINST = 2
    PERIOD_END = 3
    KEEPER_CONTROL = 4
    BALL_OUT = 5


class StateTeam(IntEnum):
    """Who acts, in a chain, or has the ball, in a game. A folded model has OWN and OPPONENT."""

    HOME = 1
    AWAY = 2
    NONE = 3
    OWN = 4
    OPPONENT = 5


class MatchStatus(IntEnum):
    """The score, as the side whose goals count +1 sees it."""

    BEHIND = 1
    LEVEL = 2
    AHEAD = 3


class Direction(IntEnum):
    """Of a pass, in a model that splits passes."""

    FORWARD = 1
    SIDEWAYS = 2
    BACKWARD = 3


@dataclass(frozen=True)
class State:
    """The context variables of a state. One that the model leaves out is 0."""

    team: Whole  # a StateTeam
    match_status: Whole  # a MatchStatus
    period: Whole  # from 1
    zone: Whole  # from 1
    detail: Whole  # in a chain the action's id, and in a game the Restart


# So 120_301_701 is home (1), level (2), period 03, zone 017 and action 01.
STATE_LAYOUT = {
    "team": Digits(8, 1),
    "match_status": Digits(7, 1),
    "period": Digits(5, 2),
    "zone": Digits(2, 3),
    "detail": Digits(0, 2),
}


def encode_state(state: State) -> Whole:
    """The state's id."""
    return sum(getattr(state, name) * digits.unit for name, digits in STATE_LAYOUT.items())


def decode_state(state_id: Whole) -> State:
    """The state with this id. An absorbing state has only a `detail`, which is its id."""
    return State(**{name: digits.read(state_id) for name, digits in STATE_LAYOUT.items()})


def is_absorbing(state_id: Whole) -> Any:
    """Whether the id is one of Absorbing."""
    return state_id <= max(Absorbing)


class Action(NamedTuple):
    """What a step's player did."""

    type_id: Whole  # a Type
    direction: Whole  # a Direction, or 0
    # A pass is also a step of its receiver's, and a foul one of its victim's. Theirs is shared.
    is_shared: Whole


DIRECTION_UNIT = 30
SHARED_UNIT = 100


def encode_action(action: Action) -> Whole:
    """The action's id."""
    return action.type_id + action.direction * DIRECTION_UNIT + action.is_shared * SHARED_UNIT


def decode_action(action_id: Whole) -> Action:
    """The action with this id."""
    own = unshared(action_id)
    return Action(own % DIRECTION_UNIT, own // DIRECTION_UNIT, action_id >= SHARED_UNIT)


def unshared(action_id: Whole) -> Whole:
    """The id of the same action in the step of the player who made it."""
    return action_id % SHARED_UNIT


def encode_pair(state_id: Whole, action_id: Whole) -> Whole:
    """One key for a state and an unshared action, in order of state. It takes 64 bits."""
    return state_id * SHARED_UNIT + action_id


def decode_pair(key: Whole) -> tuple[Whole, Whole]:
    """The state's id and the action's."""
    return key // SHARED_UNIT, key % SHARED_UNIT


# A match's path is stored with two 64-bit numbers for each step: its move and its actor.
MOVE_LAYOUT = {"state_id": Bits(32, 31), "next_state_id": Bits(0, 31)}
ACTOR_LAYOUT = {
    "player_record_id": Bits(32, 31),  # 0 for nobody
    "seq": Bits(16, 16),
    "action_id": Bits(8, 8),
    "result_id": Bits(2, 6),
    "is_opponents_view": Bits(1, 1),  # the model values the state as his opponents see it
    "view_turns": Bits(0, 1),  # the next state is valued as the other team sees it
}


def decode_step(move: Whole, actor: Whole) -> dict[str, Whole]:
    """Every field of a stored step, by its name in the two layouts."""
    fields = {name: bits.read(move) for name, bits in MOVE_LAYOUT.items()}
    return fields | {name: bits.read(actor) for name, bits in ACTOR_LAYOUT.items()}
