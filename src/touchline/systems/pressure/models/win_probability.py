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
EVERY = 10  # frames of one match tell nearly the same, so the fit takes one in so many
_FRAME_WEIGHT = 0.25  # and even those overlap
_BASIS = np.array(
    [np.interp(np.linspace(0, KNOTS - 1, FRAMES), range(KNOTS), k) for k in np.eye(KNOTS)]
).T


@dataclass(frozen=True)
class States:
    """By match, side (home first) and frame: how things stand as the frame begins."""

    goals: Integers
    others: Floats  # with a last axis of whatever else bears on the side's scoring

    def features(self, extra_goal_for: int | None = None) -> Floats:
        goals = self.scored(extra_goal_for)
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

    def scored(self, extra_goal_for: int | None) -> Integers:
        return self.goals + (np.arange(2) == extra_goal_for)[:, None]


@dataclass(frozen=True)
class WinProbability:
    to_come: Floats  # a side's mean goals from each frame on
    centre: Floats
    scale: Floats
    coefficients: Floats  # by frame and feature: the posterior mean

    def chances(self, states: States, extra_goal_for: int | None = None) -> Floats:
        """By match and frame: of an away win, a draw and a home win."""
        x = (states.features(extra_goal_for) - self.centre) / self.scale
        rates = self.to_come * np.exp((x * self.coefficients).sum(axis=-1))
        goals = states.scored(extra_goal_for)
        return outcome_chances(goals[:, 0] - goals[:, 1], rates[:, 0], rates[:, 1])

    def pressure(self, states: States) -> Floats:
        """By match, side and frame: the points that a goal now would add, as a share of two."""
        now, points = self.chances(states), np.array([0, 1, 3])
        home, away = (self.chances(states, side) - now for side in range(2))
        return (np.stack([home @ points, away @ points[::-1]], axis=1) / 2).clip(0, 1)


def outcome_chances(lead: Integers, home_rate: Floats, away_rate: Floats) -> Floats:
    away_win, not_home_win = (
        stats.skellam.cdf(most - lead, home_rate, away_rate) for most in (-1, 0)
    )
    return np.stack([away_win, not_home_win - away_win, 1 - not_home_win], axis=-1)


def goals_to_come(states: States, final_goals: Integers) -> Floats:
    """By match, side and frame."""
    return (final_goals[..., None] - states.goals).astype(float)


def fit(states: States, final_goals: Integers) -> WinProbability:
    """`final_goals` is by match and side."""
    x, goals = states.features(), goals_to_come(states, final_goals)
    # Were no late goal ever scored here, one still might be.
    to_come = np.maximum(goals.mean(axis=(0, 1)), np.linspace(0.5, 0.005, FRAMES))
    centre, spread = x.mean(axis=(0, 1, 2)), x.std(axis=(0, 1, 2))
    centre[0], scale = 0, np.where(spread > 0, spread, 1)
    match, _, frame = np.mgrid[: len(goals), :2, :FRAMES]
    is_taken = (match + frame) % EVERY == 0
    frame = frame[is_taken]
    x = ((x - centre) / scale)[is_taken]
    knots = fit_knots(x, _BASIS[frame], to_come[frame], goals[is_taken], _FRAME_WEIGHT)
    return WinProbability(to_come, centre, scale, _BASIS @ knots)
