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

from touchline.core.arrays import Floats, Integers, Mask
from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import SHOTS, Restart, Type
from touchline.models.actions import Actions, to_goal

OPTIONS = {
    "pass": (Type.PASS, Type.LONG_PASS),
    "cross": (Type.CROSS,),
    "take_on": (Type.TAKE_ON,),
    "shot": SHOTS,
}
MOST_LESSONS = 200_000  # for one model
TREES = 60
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
    def of(cls, actions: Actions, values: Floats) -> Self:
        option = option_of(actions)
        return cls(_features(actions), option, actions.is_successful, values).where(option >= 0)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def where(self, is_chosen: Mask) -> Self:
        features, option, is_successful, value = self
        return type(self)(
            features[is_chosen], option[is_chosen], is_successful[is_chosen], value[is_chosen]
        )


def option_of(actions: Actions) -> Integers:
    """Its place among the OPTIONS, or -1."""
    is_open = actions.restart_id == Restart.OPEN_PLAY
    cases = [is_open & np.isin(actions.type_id, types) for types in OPTIONS.values()]
    return np.select(cases, range(len(OPTIONS)), -1)


@dataclass(frozen=True)
class OptionModels:
    choice: lightgbm.Booster
    # For each option: the chance of success, and the value given the situation and the outcome.
    success: list[lightgbm.Booster]
    value: list[lightgbm.Booster]

    def judge(self, choices: Choices) -> tuple[Floats, Floats]:
        """Each action's chance of success, and its expected value above the usual choice's."""
        usual = np.asarray(self.choice.predict(choices.features[:, :-1]))
        chance, expected = np.zeros((2, *usual.shape))
        for option, (success, value) in enumerate(zip(self.success, self.value, strict=True)):
            # Where hardly anybody takes an option, its models have seen nothing like the place.
            is_open = (usual[:, option] > 0.01) | (choices.option == option)
            usual[~is_open, option] = 0
            x = choices.features[is_open]
            chance[is_open, option] = p = np.asarray(success.predict(x))
            failed, succeeded = (
                value.predict(np.column_stack([x, np.full(len(x), ok)])) for ok in (0, 1)
            )
            expected[is_open, option] = p * succeeded + (1 - p) * failed
        chosen = np.arange(len(usual)), choices.option
        return chance[chosen], expected[chosen] - (usual * expected).sum(axis=1) / usual.sum(axis=1)


def learn(choices: Choices) -> OptionModels:
    def train(
        x: NDArray[Any], y: NDArray[Any], trees: int = TREES, **kind: Any
    ) -> lightgbm.Booster:
        stride = len(y) // MOST_LESSONS + 1
        return lightgbm.train(_PARAMETERS | kind, lightgbm.Dataset(x[::stride], y[::stride]), trees)

    success, value = [], []
    for option, name in enumerate(OPTIONS):
        taken = choices.where(choices.option == option)
        if not len(taken.option):
            raise TouchlineError(f"these matches have no {name} to learn from")
        success.append(train(taken.features, taken.is_successful, objective="binary"))
        known = np.column_stack([taken.features, taken.is_successful])
        value.append(train(known, taken.value, objective="regression", min_data_in_leaf=50))
    kind = {"objective": "multiclass", "num_class": len(OPTIONS)}
    return OptionModels(train(choices.features[:, :-1], choices.option, 40, **kind), success, value)


def _features(actions: Actions) -> NDArray[np.float32]:
    """Where he is, and the two actions before, as his team sees the pitch."""
    columns: list[NDArray[Any]] = [
        actions.x,
        np.abs(actions.y - 50),
        *to_goal(actions.x, actions.y),
    ]
    for back in (1, 2):
        then = actions.earlier(back)
        is_ours = actions.is_home[then] == actions.is_home
        x, y = (
            np.where(is_ours, place[then], 100 - place[then]) for place in (actions.x, actions.y)
        )
        # A feed may list the other half of his own duel first, and there may be no earlier one.
        is_telling = (then == np.arange(len(actions))) | ~is_ours & (
            actions.type_id[then] == Type.TACKLE
        )
        seen = [
            actions.type_id[then],
            is_ours,
            actions.player_record_id[then] == actions.player_record_id,
            actions.clock_seconds - actions.clock_seconds[then],
            actions.x - x,
            np.abs(actions.y - y),
        ]
        columns += [np.where(is_telling, np.nan, column) for column in seen]
    return np.stack([*columns, actions.type_id == Type.HEADED_SHOT], axis=1, dtype=np.float32)
