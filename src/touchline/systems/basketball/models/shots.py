"""A shot's expected points, from its place, the ball's state and the two nearest defenders."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from touchline.core.arrays import latest
from touchline.systems.basketball.models.possession import Array, Possession
from touchline.systems.basketball.vocabulary import DEFENCE, RATE, Terminal
from touchline.systems.shared.judging import log_loss
from touchline.systems.shared.learning import HeldOutScore

ARC, CORNER = 23.75, 22  # feet
FEWEST_SHOTS = 30
FEATURES = "distance", "at_rim", "off_the_dribble", "nearest_defender", "second_defender"


def is_taken(possession: Possession) -> bool:
    """Whether it ends in a shot whose result had no say in its being kept."""
    is_shot = possession.terminal == Terminal.FIELD_GOAL_ATTEMPT
    return is_shot and not possession.is_selected and bool(possession.holders.any())


def learn(possessions: Sequence[Possession]) -> dict[str, Any] | None:
    from sklearn.linear_model import LogisticRegression

    features, is_made = _cases(possessions)
    if len(is_made) < FEWEST_SHOTS or is_made.all() or not is_made.any():
        return None
    fit = LogisticRegression(solver="newton-cholesky").fit(features, is_made)
    terms = dict(zip(FEATURES, fit.coef_[0].tolist(), strict=True))
    return {"constant": float(fit.intercept_[0]), "terms": terms, "share": float(is_made.mean())}


def expected_points(learned: dict[str, Any], possession: Possession, defence: Array) -> Array:
    """By frame, of a shot by whoever last had the ball, against defenders at `defence`."""
    features, shooter = _features(possession, defence)
    is_three = (abs(shooter) > ARC) | (abs(shooter.imag) > CORNER)
    return _chance(learned, features) * (2 + is_three)


def scores(learned: dict[str, Any], possessions: Sequence[Possession]) -> list[HeldOutScore]:
    features, is_made = _cases(possessions)
    rivals = {
        "regression": _chance(learned, features),
        "base_rate": np.full(len(is_made), learned["share"]),
    }
    return [
        HeldOutScore(
            name, "log_loss", log_loss(np.column_stack([1 - p, p]), is_made.astype(int)), len(p)
        )
        for name, p in rivals.items()
        if len(p)
    ]


def _chance(learned: dict[str, Any], features: Array) -> Array:
    return expit(learned["constant"] + features @ [learned["terms"][name] for name in FEATURES])


def _cases(possessions: Sequence[Possession]) -> tuple[Array, Array]:
    shots = [p for p in possessions if is_taken(p) and not np.isnan(p.shot_points)]
    features = np.array([_features(p, p.at[:, DEFENCE])[0][-1] for p in shots]).reshape(
        -1, len(FEATURES)
    )
    return features, np.array([p.shot_points > 0 for p in shots], bool)


def _features(possession: Possession, defence: Array) -> tuple[Array, Array]:
    frames, holder = np.arange(len(possession)), possession.last_holders
    shooter = possession.at[frames, holder]
    caught = latest(np.diff(holder, prepend=0) != 0)
    nearest = np.sort(abs(defence - shooter[:, None]))[:, :2]
    columns = (
        abs(shooter) / 10,
        np.exp(-abs(shooter) / 4),
        frames - caught > 2 * RATE,
        np.exp(-nearest / 4),
    )
    return np.column_stack(columns), shooter
