"""How much one match matters to how a season ends, by playing the rest of it many times."""

import numpy as np
from scipy import special, stats

from touchline.core.arrays import Floats, Integers
from touchline.models.team_strength import ELO_FOR_A_GOAL, ELO_HOME_ADVANTAGE, ONE_MATCH

SEASONS = 2000
# Below the champions, a season ends in one of four ways, at these shares of the table. Of 20 clubs
# they are the top four, the top six, safety, and the bottom three.
PLACES = (0.2, 0.3, 0.85)


def chances(lead: Floats) -> tuple[Floats, Floats]:
    """Of a home win and of an away win, from the home side's lead in Elo, in goals."""
    margin = lead + ELO_HOME_ADVANTAGE / ELO_FOR_A_GOAL
    home, away = (special.ndtr((side * margin - 0.5) / ONE_MATCH**0.5) for side in (1, -1))
    return home, away


def importance(points: Floats, elo: Floats, fixtures: Integers, today: int, seed: int) -> Floats:
    """Kendall's tau between a side's result and how its season ends, for both sides of a match.

    `fixtures` has the home and away team of every match left, and the first `today` are asked
    about. A fraction in `points` breaks ties.
    """
    random, teams = np.random.default_rng(seed), len(points)
    home_win, away_win = chances(elo[fixtures[:, 0]] - elo[fixtures[:, 1]])
    luck = random.random((SEASONS, len(fixtures)), np.float32)
    home_points = (luck >= away_win).astype(np.float32) + 2 * (luck > 1 - home_win)
    earned = np.stack([home_points, (luck <= 1 - home_win) + 2.0 * (luck < away_win)])
    sides = np.eye(teams)[fixtures.T]
    table = points + earned[0] @ sides[0] + earned[1] @ sides[1]
    table += 1e-6 * random.random(table.shape)
    place = (-table).argsort(axis=1).argsort(axis=1)
    ending = -np.digitize(place, np.unique([1, *np.round(teams * np.array(PLACES)).clip(1)]))
    taus = [
        [
            stats.kendalltau(earned[side, :, match], ending[:, team]).statistic
            for side, team in enumerate(pair)
        ]
        for match, pair in enumerate(fixtures[:today])
    ]
    return np.nan_to_num(taus).clip(0)  # no tau where the ending is certain
