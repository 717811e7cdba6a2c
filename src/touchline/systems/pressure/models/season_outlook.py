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
    """The chance of a home win and of an away win, from the home side's Elo lead in goals.

    The margin is taken to be normal, and a draw is a margin within half a goal of 0.
    """
    margin = lead + ELO_HOME_ADVANTAGE / ELO_FOR_A_GOAL
    spread = ONE_MATCH**0.5
    return special.ndtr((margin - 0.5) / spread), special.ndtr((-margin - 0.5) / spread)


def importance(points: Floats, elo: Floats, fixtures: Integers, today: int, seed: int) -> Floats:
    """Kendall's tau between a side's result and how its season ends, as (today, 2), home first.

    `points` and `elo`, in goals, are by team. A fraction in `points` breaks ties. `fixtures` has
    the home and away team of every match left, and the first `today` are the ones asked about.
    """
    random = np.random.default_rng(seed)
    teams = len(points)
    home_win, away_win = chances(elo[fixtures[:, 0]] - elo[fixtures[:, 1]])
    luck = random.random((SEASONS, len(fixtures)), np.float32)
    is_home_win = luck > 1 - home_win
    is_away_win = luck < away_win
    # A side gets a point for not losing, and two more for winning.
    home_points = ~is_away_win + 2.0 * is_home_win
    away_points = ~is_home_win + 2.0 * is_away_win
    home_team, away_team = np.eye(teams)[fixtures.T]  # one-hot, by fixture
    table = points + home_points @ home_team + away_points @ away_team
    table += 1e-6 * random.random(table.shape)  # any tie that is left is settled by lot
    place = (-table).argsort(axis=1).argsort(axis=1)
    boundaries = np.unique([1, *np.round(teams * np.array(PLACES)).clip(1)])
    ending = -np.digitize(place, boundaries)  # by season and team; higher is better

    taus = np.empty((today, 2))
    for match, (home, away) in enumerate(fixtures[:today]):
        taus[match, 0] = stats.kendalltau(home_points[:, match], ending[:, home]).statistic
        taus[match, 1] = stats.kendalltau(away_points[:, match], ending[:, away]).statistic
    return np.nan_to_num(taus).clip(0)  # no tau where the ending is certain
