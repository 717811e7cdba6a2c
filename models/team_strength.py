"""How strong teams are, from results alone. A match is forecast from earlier days only."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from touchline.core.arrays import Floats, Integers

# The Kalman filter's variances, in goals of margin, squared.
BETWEEN_TEAMS = 0.4  # of a team's strength before it has played
DAILY_DRIFT = 7e-5  # of the change in its strength over a day
ONE_MATCH = 2.5  # of a match's margin, if both strengths are known

# Elo's constants, in Elo points.
ELO_K = 10
ELO_HOME_ADVANTAGE = 60
ELO_FOR_A_GOAL = 200  # the lead that is worth one goal of margin
ELO_SCALE = 400  # the lead that gives odds of ten to one


@dataclass(frozen=True)
class Results:
    """Matches in order of day. Days are whole numbers, and teams are numbered from 0.

    `margin` is home goals less away goals, or NaN for a match that is yet to be played.
    """

    day: Integers
    home: Integers
    away: Integers
    margin: Floats

    @property
    def teams(self) -> int:
        """How many teams there are."""
        return int(max(self.home.max(), self.away.max())) + 1

    def by_day(self) -> Iterator[tuple[Integers, Integers]]:
        """For each day, the rows of its matches, and of those among them that were played."""
        day_starts = np.flatnonzero(np.diff(self.day)) + 1
        for today in np.split(np.arange(len(self.day)), day_starts):
            yield today, today[~np.isnan(self.margin[today])]


def kalman_leads(results: Results) -> Floats:
    """For each match, the home side's expected margin on neutral ground, in goals.

    The model is margin = home strength - away strength + home advantage + noise, and each strength
    takes a random walk. A Kalman filter keeps their mean x and covariance P. With H the matrix that
    gives a day's expected margins from x, and R the noise's variance, the day's update is

        K = P H' (H P H' + R)^-1,    x += K (margins - H x),    P -= K H P.

    Unlike Elo it knows how sure it is, so it learns a newcomer quickly, and what a promoted club
    shows of its old division passes to the clubs still there.
    """
    teams = np.arange(results.teams)
    venue = len(teams)  # home advantage is one more strength to learn, and does not drift
    strength = np.zeros(venue + 1)
    covariance = BETWEEN_TEAMS * np.eye(venue + 1)
    leads = np.zeros(len(results.day))
    previous_day = results.day[0]
    for today, played in results.by_day():
        leads[today] = strength[results.home[today]] - strength[results.away[today]]

        day = results.day[today[0]]
        covariance[teams, teams] += DAILY_DRIFT * (day - previous_day)
        previous_day = day

        home, away = results.home[played], results.away[played]
        cross = covariance[home] - covariance[away] + covariance[venue]  # H P
        noise = ONE_MATCH * np.eye(len(played))
        innovation_covariance = cross[:, home] - cross[:, away] + cross[:, [venue]] + noise
        gain = np.linalg.solve(innovation_covariance, cross).T
        innovation = results.margin[played] - leads[played] - strength[venue]
        strength += gain @ innovation
        covariance -= gain @ cross
    return leads


def elo_by_day(results: Results) -> Iterator[tuple[Integers, Floats]]:
    """For each day, the rows of its matches, and every team's Elo rating before them, in goals.

    Teams start at 0. A match moves ELO_K x (1 + |margin|) x (score - expected score) points from
    the away side to the home side, whose score is 1 for a win, 0.5 for a draw and 0 for a loss.
    """
    rating = np.zeros(results.teams)
    for today, played in results.by_day():
        yield today, rating / ELO_FOR_A_GOAL
        home, away, margin = results.home[played], results.away[played], results.margin[played]
        away_lead = rating[away] - rating[home] - ELO_HOME_ADVANTAGE
        expected_score = 1 / (1 + 10 ** (away_lead / ELO_SCALE))
        score = (np.sign(margin) + 1) / 2
        change = ELO_K * (1 + np.abs(margin)) * (score - expected_score)
        np.add.at(rating, home, change)
        np.add.at(rating, away, -change)


def elo_leads(results: Results) -> Floats:
    """For each match, the home side's Elo rating less the away side's on that morning, in goals."""
    leads = []
    for today, elo in elo_by_day(results):
        leads.append(elo[results.home[today]] - elo[results.away[today]])
    return np.concatenate(leads)
