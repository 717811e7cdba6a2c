"""Expected goals: a shot's chance of scoring as it is struck, and again once we see where it went.

Each is a logistic regression. A feed that judges which shots are big chances tells far more than
one that does not, so each kind of feed has a pair of regressions. Touchline ships coefficients for
all four, which `make defaults` learns, and a pool's own shots pull them towards what suits it.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy import special

from touchline.core.arrays import Floats, Mask
from touchline.core.vocabulary import METRES_PER_Y, SHOTS, Restart, Trait, Type
from touchline.models.actions import Actions, ActionValues, to_goal

# Few pools have many penalties, so their rate starts from the usual one, as if from this many.
PRIOR_PENALTY_RATE = 0.76
PRIOR_PENALTIES = 20
MOVE_SECONDS = 5  # an action earlier than this did not set the shot up
# Before we see a pool's shots, we expect its coefficients to be about this far from the defaults.
PRIOR_SPREAD = 0.3
# Fewer goals than this would add more noise than they took away, so they change nothing, unless
# their number is more standard deviations than this from what the coefficients expect.
ENOUGH_GOALS, FAR_OFF = 400, 3
# Where a shot on target is taken to have gone if the feed omits it, in metres.
USUAL_WIDE, USUAL_HIGH = 1.7, 0.8
_CONTEXT = (
    Trait.THROUGH_BALL,
    Trait.CUT_BACK,
    Trait.BIG_CHANCE,
    Trait.FAST_BREAK,
    Trait.FROM_CORNER,
    Trait.FROM_FREE_KICK,
    Trait.VOLLEY,
    Trait.FIRST_TIME,
    Trait.ONE_ON_ONE,
    Trait.MEANT_ASSIST,
    Trait.OWN_WORK,
)

Columns = dict[str, Floats]  # by feature, with a row for each shot
Coefficients = dict[str, float]  # by feature


@cache
def defaults() -> dict[str, Any]:
    """The shipped model, in the form that `train` returns."""
    return json.loads((files(__package__) / "xg.json").read_text("utf-8"))


def train(
    batches: Iterable[Actions], start: dict[str, Any] | None = None, spread: float = PRIOR_SPREAD
) -> dict[str, Any]:
    """Refine the coefficients in `start`, by default the shipped ones, on these matches' shots.

    Each coefficient has a normal prior about its start, with this `spread`. The result has each
    regression's coefficients by feature, and a `penalty`'s chance.
    """
    learned = dict(defaults() if start is None else start)
    samples: dict[str, list[tuple[Columns, Mask]]] = defaultdict(list)
    penalties = []
    for actions in batches:
        penalties += actions.is_goal[actions.is_penalty].tolist()
        for name, (is_covered, features) in _regressions(actions).items():
            if is_covered.any():
                samples[name].append((features, actions.is_goal[is_covered]))
    for name, parts in samples.items():
        columns = {key: np.concatenate([part[key] for part, _ in parts]) for key in parts[0][0]}
        is_goal = np.concatenate([scored for _, scored in parts])
        learned[name] = _refine(learned.get(name, {}), columns, is_goal, spread)
    return learned | {"penalty": penalty_rate(penalties)}


def chances(learned: dict[str, Any], actions: Actions) -> tuple[Floats, Floats]:
    """Each action's xG and post-shot xG, given what `train` returned. NaN if it is no shot.

    A shot that is not on target has a post-shot xG of 0.
    """
    learned = defaults() | learned  # a fit from before post-shot xG may still be pinned
    before = np.where(actions.is_shot, learned["penalty"], np.nan)
    after = np.where(actions.is_shot, 0.0, np.nan)
    for name, (is_covered, features) in _regressions(actions).items():
        terms = (coefficient * features[key] for key, coefficient in learned[name].items())
        (after if name.endswith("post_shot") else before)[is_covered] = special.expit(sum(terms))
    return before, after


def rate(learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]:
    """Each shot's `xg` and `finishing`, in goals, given what `train` returned.

    A shot's xg is its chance of scoring. Its finishing is 1 if it scored and 0 if not, less its xg.
    An action that is no shot has neither.
    """
    chance, _ = chances(learned, actions)
    return {
        "xg": ActionValues(0 * chance, chance),
        "finishing": ActionValues(chance, 1.0 * actions.is_goal),
    }


def penalty_rate(scored: list[bool]) -> float:
    """A penalty's chance of scoring, from whether each that was seen did, and from the prior."""
    prior_goals = PRIOR_PENALTY_RATE * PRIOR_PENALTIES
    return (sum(scored) + prior_goals) / (len(scored) + PRIOR_PENALTIES)


def _regressions(actions: Actions) -> dict[str, tuple[Mask, Columns]]:
    """For each regression, which actions it covers, and their features."""
    is_shot = actions.is_shot
    struck = _as_struck(actions)
    placed = struck | _placement(actions, struck)
    found = {}
    is_judged = actions.has(Trait.JUDGED)
    for feed, is_theirs in (("judged", is_shot & is_judged), ("plain", is_shot & ~is_judged)):
        for name, is_covered, features in (
            (feed, is_theirs & ~actions.is_penalty, struck),
            (f"{feed}_post_shot", is_theirs & actions.is_on_target, placed),
        ):
            rows = is_covered[is_shot]
            found[name] = is_covered, {key: column[rows] for key, column in features.items()}
    return found


def _as_struck(actions: Actions) -> Columns:
    """What is known of each shot as it is struck: where it is from, and what led to it."""
    shot = np.flatnonzero(actions.is_shot)
    x, y = actions.x[shot].astype(float), actions.y[shot].astype(float)
    metres, angle = to_goal(x, y)
    is_header = actions.type_id[shot] == Type.HEADED_SHOT
    previous = actions.earlier(1)[shot]
    seconds_since = actions.clock_seconds[shot] - actions.clock_seconds[previous]
    is_recent = (seconds_since <= MOVE_SECONDS) & ~actions.is_first[shot]
    is_ours = is_recent & (actions.is_home[previous] == actions.is_home[shot])
    context = {str(trait.name).lower(): 1.0 * actions.has(trait)[shot] for trait in _CONTEXT}

    def after(*types: Type) -> Floats:
        return 1.0 * (is_ours & np.isin(actions.type_id[previous], types))

    return {
        "constant": np.ones(len(shot)),
        "metres": metres,
        "log_metres": np.log1p(metres),
        "angle": angle,
        "log_angle": np.log(angle + 0.05),
        "header": 1.0 * is_header,
        "header_metres": is_header * metres,
        "free_kick": 1.0 * (actions.restart_id[shot] == Restart.FREE_KICK),
        "after_cross": after(Type.CROSS),
        "after_set_piece": after(Type.CORNER, Type.FREE_KICK_PASS, Type.THROW_IN),
        "after_pass": after(Type.PASS, Type.LONG_PASS),
        "after_run": after(Type.BALL_CARRY, Type.TAKE_ON),
        "after_aerial_duel": after(Type.AERIAL_DUEL),
        "after_shot": after(*SHOTS),
        "after_opponent": 1.0 * (is_recent & ~is_ours),
        **context,
        "big_chance_metres": context["big_chance"] * metres,
    }


def _placement(actions: Actions, struck: Columns) -> Columns:
    """Where in the goal each shot went. The further from the keeper, the harder it is to save."""
    shot = actions.is_shot
    wide = np.nan_to_num(np.abs(actions.goal_y[shot].astype(float)), nan=USUAL_WIDE)
    high = np.nan_to_num(actions.goal_z[shot].astype(float), nan=USUAL_HIGH)
    from_left = (actions.y[shot] - 50) * METRES_PER_Y / (struck["metres"] + 1)
    return {
        "penalty": 1.0 * actions.is_penalty[shot],
        "penalty_wide": actions.is_penalty[shot] * wide,
        "wide": wide,
        "wide_squared": wide**2,
        "high": high,
        "high_squared": high**2,
        "wide_and_high": wide * high,
        "wide_from_afar": wide * struck["log_metres"],
        "near_post": np.nan_to_num(actions.goal_y[shot] * from_left),
    }


def _refine(start: Coefficients, columns: Columns, is_goal: Mask, spread: float) -> Coefficients:
    """The likeliest coefficients, given these shots and a normal prior about `start`."""
    features = np.column_stack(list(columns.values()))
    prior = np.array([start.get(name, 0.0) for name in columns])
    precision = 1 / spread**2
    expected = special.expit(features @ prior)
    usual_error = np.sqrt(expected @ (1 - expected))
    is_far_off = abs(is_goal.sum() - expected.sum()) > FAR_OFF * usual_error
    if is_goal.sum() < ENOUGH_GOALS and not is_far_off:
        return start

    def surprise(coefficients: Floats) -> tuple[float, Floats]:
        """The negative log posterior, and its gradient."""
        logit, drift = features @ coefficients, coefficients - prior
        value = (np.logaddexp(0, logit) - is_goal * logit).sum() + precision * drift @ drift / 2
        return float(value), features.T @ (special.expit(logit) - is_goal) + precision * drift

    def curvature(coefficients: Floats) -> Floats:
        chance = special.expit(features @ coefficients)
        return (features.T * chance * (1 - chance)) @ features + precision * np.eye(len(prior))

    from scipy.optimize import minimize  # slow to import, and most nights need none

    best = minimize(surprise, prior, jac=True, hess=curvature, method="trust-exact")
    return dict(zip(columns, best.x.tolist(), strict=True))
