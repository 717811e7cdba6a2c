"""What a player on the ball could do, how likely each is to come off, and what it would be worth.

No feature comes from the action's own end point, or from its length: a feed records where a failed
pass was cut out, which gives the outcome away.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import lightgbm
import numpy as np
from numpy.typing import NDArray

from touchline.core.arrays import Array, Floats, Integers, Mask
from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import SHOTS, Restart, Type
from touchline.models.actions import Actions, to_goal

OPTIONS = {
    "pass": (Type.PASS, Type.LONG_PASS),
    "cross": (Type.CROSS,),
    "take_on": (Type.TAKE_ON,),
    "shot": SHOTS,
}
MAX_TRAINING_ROWS = 200_000  # for one model
TREES, CHOICE_TREES = 60, 40
MIN_CHOICE_CHANCE = 0.01  # below which an option is not open to a player
_PARAMETERS = {
    "learning_rate": 0.1,
    "num_leaves": 15,
    "min_data_in_leaf": 150,
    "lambda_l2": 20,
    "deterministic": True,
    "force_row_wise": True,
    "verbosity": -1,
}


class Choices(NamedTuple):
    """A row for each action in open play that took one of the options."""

    features: NDArray[np.float32]  # the last is whether it was a header
    option: Integers
    is_successful: Mask
    value: Floats

    @classmethod
    def from_actions(cls, actions: Actions, values: Floats) -> Self:
        """The choices among these actions. `values` has each action's VAEP, in goals."""
        option = option_of(actions)
        return cls(_features(actions), option, actions.is_successful, values).where(option >= 0)

    @classmethod
    def concatenate(cls, parts: Iterable[Self]) -> Self:
        """The rows of all the `parts`, in order."""
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, is_chosen: Mask) -> Self:
        """The rows that `is_chosen` marks."""
        features, option, is_successful, value = self
        return type(self)(
            features[is_chosen], option[is_chosen], is_successful[is_chosen], value[is_chosen]
        )


def option_of(actions: Actions) -> Integers:
    """Each action's index in OPTIONS, or -1 if it is none of them or is a set piece."""
    is_open = actions.restart_id == Restart.OPEN_PLAY
    cases = [is_open & np.isin(actions.type_id, types) for types in OPTIONS.values()]
    return np.select(cases, range(len(OPTIONS)), -1)


@dataclass(frozen=True)
class OptionModels:
    """What players usually choose in a situation, and how each option then turns out."""

    choice: lightgbm.Booster
    # For each option: the chance of success, and the value given the situation and the outcome.
    success: list[lightgbm.Booster]
    value: list[lightgbm.Booster]

    def predict(self, choices: Choices) -> tuple[Floats, Floats]:
        """Each action's chance of success, and how good a decision it was, in goals.

        The second is the chosen option's expected value, less the mean over the open options,
        each weighed by how often players take it there.
        """
        usage = np.asarray(self.choice.predict(_without_header(choices.features)))
        chance = np.zeros(usage.shape)
        expected = np.zeros(usage.shape)
        for option, (success, value) in enumerate(zip(self.success, self.value, strict=True)):
            # Where hardly anybody takes an option, its models have seen nothing like the place.
            is_open = (usage[:, option] > MIN_CHOICE_CHANCE) | (choices.option == option)
            usage[~is_open, option] = 0
            x = choices.features[is_open]
            p = np.asarray(success.predict(x))
            if_failed = value.predict(np.column_stack([x, np.zeros(len(x))]))
            if_succeeded = value.predict(np.column_stack([x, np.ones(len(x))]))
            chance[is_open, option] = p
            expected[is_open, option] = p * if_succeeded + (1 - p) * if_failed
        usual_value = (usage * expected).sum(axis=1) / usage.sum(axis=1)
        chosen = np.arange(len(usage)), choices.option
        return chance[chosen], expected[chosen] - usual_value


def train(choices: Choices) -> OptionModels:
    """Fit boosted trees for the choice of option, and for each option's success and value."""
    success, value = [], []
    for option, name in enumerate(OPTIONS):
        taken = choices.where(choices.option == option)
        if not len(taken.option):
            raise TouchlineError(f"these matches have no {name} to learn from")
        success.append(_boost(taken.features, taken.is_successful, objective="binary"))
        with_outcome = np.column_stack([taken.features, taken.is_successful])
        value.append(_boost(with_outcome, taken.value, objective="regression", min_data_in_leaf=50))
    choice = _boost(
        _without_header(choices.features),
        choices.option,
        CHOICE_TREES,
        objective="multiclass",
        num_class=len(OPTIONS),
    )
    return OptionModels(choice, success, value)


def _boost(x: Array, y: Array, trees: int = TREES, **parameters: Any) -> lightgbm.Booster:
    stride = len(y) // MAX_TRAINING_ROWS + 1
    training = lightgbm.Dataset(x[::stride], y[::stride])
    return lightgbm.train(_PARAMETERS | parameters, training, trees)


def _without_header(features: Array) -> Array:
    """Only a shot is ever marked as a header, so that column would give the choice away."""
    return features[:, :-1]


def _features(actions: Actions) -> NDArray[np.float32]:
    """Where he is, and the two actions before, as his team sees the pitch."""
    columns: list[Array] = [
        actions.x,
        np.abs(actions.y - 50),
        *to_goal(actions.x, actions.y),
    ]
    for back in (1, 2):
        then = actions.earlier(back)
        is_ours = actions.is_same_team(then)
        x, y = actions.in_our_view(actions.x, then), actions.in_our_view(actions.y, then)
        # Either of these would give the outcome away. With no earlier action, `then` is this one,
        # and a feed may list the opponent's half of his own duel first.
        is_itself = then == np.arange(len(actions))
        is_opponents_tackle = ~is_ours & (actions.type_id[then] == Type.TACKLE)
        would_leak = is_itself | is_opponents_tackle
        seen = [
            actions.type_id[then],
            is_ours,
            actions.player_record_id[then] == actions.player_record_id,
            actions.clock_seconds - actions.clock_seconds[then],
            actions.x - x,
            np.abs(actions.y - y),
        ]
        columns += [np.where(would_leak, np.nan, column) for column in seen]
    return np.stack([*columns, actions.type_id == Type.HEADED_SHOT], axis=1, dtype=np.float32)
