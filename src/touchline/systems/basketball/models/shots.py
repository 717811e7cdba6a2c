"""A shot's expected points, from its place, the ball's state and the two nearest defenders."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from touchline.core.arrays import Array, Floats, Mask, latest
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import DEFENCE, FRAME_RATE, Terminal
from touchline.systems.shared.training import HeldOutScore

ARC, CORNER = 23.75, 22  # feet from the hoop to the three-point line
DRIBBLE_SECONDS = 2  # with the ball, after which a shot is off the dribble
MIN_SHOTS = 30
FEATURES = "distance", "at_rim", "off_the_dribble", "nearest_defender", "second_defender"


def is_unbiased_shot(possession: Possession) -> bool:
    """Whether it ends in a shot by a known player, and was not selected for how that turned out."""
    is_shot = possession.terminal == Terminal.FIELD_GOAL_ATTEMPT
    return is_shot and not possession.is_selected and bool(possession.holders.any())


def train(possessions: Sequence[Possession]) -> dict[str, Any] | None:
    """Fit a logistic regression of whether a shot is made. None if there are too few shots.

    The result has the `constant`, the `terms` by feature, and the `share` of shots that were made.
    """
    from sklearn.linear_model import LogisticRegression

    features, is_made = _labelled_shots(possessions)
    if len(is_made) < MIN_SHOTS or is_made.all() or not is_made.any():
        return None
    fit = LogisticRegression(solver="newton-cholesky").fit(features, is_made)
    terms = dict(zip(FEATURES, fit.coef_[0].tolist(), strict=True))
    return {"constant": float(fit.intercept_[0]), "terms": terms, "share": float(is_made.mean())}


def expected_points(learned: dict[str, Any], possession: Possession, defence: Array) -> Floats:
    """For each frame, the expected points of a shot by whoever last had the ball.

    `learned` is from `train`. `defence` is where the defenders stand, as (frames, 5).
    """
    shooter = _shooter_positions(possession)
    is_three = (abs(shooter) > ARC) | (abs(shooter.imag) > CORNER)
    return _chance(learned, _features(possession, defence)) * (2 + is_three)


def scores(learned: dict[str, Any], possessions: Sequence[Possession]) -> list[HeldOutScore]:
    """The log loss on these possessions' shots, of the regression and of the base rate."""
    from sklearn.metrics import log_loss

    features, is_made = _labelled_shots(possessions)
    if not len(is_made):
        return []
    forecasts = {
        "regression": _chance(learned, features),
        "base_rate": np.full(len(is_made), learned["share"]),
    }
    found = []
    for candidate, chances in forecasts.items():
        loss = log_loss(is_made, chances, labels=[False, True])
        found.append(HeldOutScore(candidate, "log_loss", float(loss), len(is_made)))
    return found


def _chance(learned: dict[str, Any], features: Array) -> Floats:
    return expit(learned["constant"] + features @ [learned["terms"][name] for name in FEATURES])


def _labelled_shots(possessions: Sequence[Possession]) -> tuple[Array, Mask]:
    """The features of each real shot at its release, as (shots, FEATURES), and if it was made."""
    shots = [p for p in possessions if is_unbiased_shot(p) and not np.isnan(p.shot_points)]
    at_release = [_features(shot, shot.positions[:, DEFENCE])[-1] for shot in shots]
    is_made = np.array([shot.shot_points > 0 for shot in shots], bool)
    return np.array(at_release).reshape(-1, len(FEATURES)), is_made


def _shooter_positions(possession: Possession) -> Array:
    return possession.positions[np.arange(len(possession)), possession.last_holders]


def _features(possession: Possession, defence: Array) -> Array:
    """(frames, FEATURES). Nearness to the rim or to a defender fades over about 4 feet."""
    shooter = _shooter_positions(possession)
    caught = latest(np.diff(possession.last_holders, prepend=0) != 0)
    frames_held = np.arange(len(possession)) - caught
    to_nearest_two = np.sort(abs(defence - shooter[:, None]))[:, :2]
    columns = (
        abs(shooter) / 10,
        np.exp(-abs(shooter) / 4),
        frames_held > DRIBBLE_SECONDS * FRAME_RATE,
        np.exp(-to_nearest_two / 4),
    )
    return np.column_stack(columns)
