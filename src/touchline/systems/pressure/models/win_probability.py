"""In-game win probability, from each side's goals still to come.

They are Poisson, with a log rate that is linear in the state of the game. The coefficients follow a
random walk through the match, and are fitted by ADVI.
"""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from touchline.core.arrays import Floats, Integers
from touchline.systems.pressure.models.advi import fit_knots

FRAMES = 100
KNOTS = 5  # the coefficients run straight between these
FRAME_STRIDE = 10  # one match's frames tell nearly the same, so the fit takes one in so many
_FRAME_WEIGHT = 0.25  # and even those overlap
# By frame and knot: the weight of that knot's coefficients in that frame.
_BASIS = np.array(
    [np.interp(np.linspace(0, KNOTS - 1, FRAMES), range(KNOTS), k) for k in np.eye(KNOTS)]
).T


@dataclass(frozen=True)
class States:
    """By match, side (home first) and frame: how things stand as the frame begins."""

    goals: Integers
    others: Floats  # with a last axis of whatever else bears on the side's scoring

    def features(self, extra_goal_for: int | None = None) -> Floats:
        """As (matches, 2, FRAMES, features), the first a constant. See `goals_with`."""
        goals = self.goals_with(extra_goal_for)
        lead = goals - goals[:, ::-1]
        is_home = np.broadcast_to(np.array([1, 0])[:, None], goals.shape)
        score = [
            np.ones_like(goals),
            is_home,
            goals.clip(max=4),
            lead.clip(-3, 3),
            lead > 0,
            lead < 0,
        ]
        return np.concatenate([np.stack(score, axis=-1), self.others], axis=-1)

    def goals_with(self, extra_goal_for: int | None) -> Integers:
        """The goals so far, with one more for the side `extra_goal_for`, 0 or 1, if it is given."""
        return self.goals + (np.arange(2) == extra_goal_for)[:, None]


@dataclass(frozen=True)
class WinProbability:
    """A fitted model. Features are standardised by `centre` and `scale`."""

    to_come: Floats  # a side's mean goals from each frame on
    centre: Floats
    scale: Floats
    coefficients: Floats  # by frame and feature: the posterior mean

    def chances(self, states: States, extra_goal_for: int | None = None) -> Floats:
        """The chance of an away win, a draw and a home win, as (matches, FRAMES, 3)."""
        x = (states.features(extra_goal_for) - self.centre) / self.scale
        rates = self.to_come * np.exp((x * self.coefficients).sum(axis=-1))
        goals = states.goals_with(extra_goal_for)
        return outcome_chances(goals[:, 0] - goals[:, 1], rates[:, 0], rates[:, 1])

    def pressure(self, states: States) -> Floats:
        """The expected points that a goal now would add, over 2, as (matches, 2, FRAMES).

        It runs from 0 to 1. A goal that turns a certain draw into a certain win has 1.
        """
        home_points = np.array([0, 1, 3])
        now = self.chances(states)
        home_gain = (self.chances(states, extra_goal_for=0) - now) @ home_points
        away_gain = (self.chances(states, extra_goal_for=1) - now) @ home_points[::-1]
        return (np.stack([home_gain, away_gain], axis=1) / 2).clip(0, 1)


def outcome_chances(lead: Integers, home_rate: Floats, away_rate: Floats) -> Floats:
    """The chance of an away win, a draw and a home win, along a new last axis.

    `lead` is the home side's, in goals. Each side's goals to come are Poisson, with these means.
    """
    away_win = stats.skellam.cdf(-1 - lead, home_rate, away_rate)
    not_home_win = stats.skellam.cdf(-lead, home_rate, away_rate)
    return np.stack([away_win, not_home_win - away_win, 1 - not_home_win], axis=-1)


def goals_to_come(states: States, final_goals: Integers) -> Floats:
    """The goals that each side went on to score from each frame, as (matches, 2, FRAMES)."""
    return (final_goals[..., None] - states.goals).astype(float)


def fit(states: States, final_goals: Integers) -> WinProbability:
    """Fit the model to finished matches, whose `final_goals` are (matches, 2)."""
    x, goals = states.features(), goals_to_come(states, final_goals)
    # Were no late goal ever scored here, one still might be.
    to_come = np.maximum(goals.mean(axis=(0, 1)), np.linspace(0.5, 0.005, FRAMES))
    centre, spread = x.mean(axis=(0, 1, 2)), x.std(axis=(0, 1, 2))
    centre[0] = 0  # the constant stays 1
    scale = np.where(spread > 0, spread, 1)
    match, _, frame = np.mgrid[: len(goals), :2, :FRAMES]
    is_taken = (match + frame) % FRAME_STRIDE == 0
    frame = frame[is_taken]
    x = ((x - centre) / scale)[is_taken]
    knots = fit_knots(x, _BASIS[frame], to_come[frame], goals[is_taken], _FRAME_WEIGHT)
    return WinProbability(to_come, centre, scale, _BASIS @ knots)
