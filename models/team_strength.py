"""How strong teams are, from results alone. A match is judged by those of earlier days only."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from touchline.core.arrays import Floats, Integers

# Variances in goals of difference: between teams, of a team's change in a day, and in one match.
BETWEEN_TEAMS, DAILY_DRIFT, ONE_MATCH = 0.4, 7e-5, 2.5
ELO_STEP, ELO_HOME_ADVANTAGE, ELO_FOR_A_GOAL = 10, 60, 200


@dataclass(frozen=True)
class Results:
    """In order of day. Teams are numbered from 0. A match yet to be played has a margin of NaN."""

    day: Integers
    home: Integers
    away: Integers
    margin: Floats

    @property
    def teams(self) -> int:
        return int(max(self.home.max(), self.away.max())) + 1

    def by_day(self) -> Iterator[tuple[Integers, Integers]]:
        """Each day's matches, and those of them that were played."""
        for today in np.split(np.arange(len(self.day)), np.flatnonzero(np.diff(self.day)) + 1):
            yield today, today[~np.isnan(self.margin[today])]


def kalman_leads(results: Results) -> Floats:
    """The home side's expected margin on neutral ground, by a Kalman filter.

    Unlike Elo it knows how sure it is, so it learns a newcomer quickly, and what a promoted club
    shows of its old division passes to the clubs still there.
    """
    teams = np.arange(results.teams)
    venue = len(teams)  # home advantage is one more strength to learn, and does not drift
    strength, covariance = np.zeros(venue + 1), BETWEEN_TEAMS * np.eye(venue + 1)
    leads, yesterday = np.zeros(len(results.day)), results.day[0]
    for today, played in results.by_day():
        leads[today] = strength[results.home[today]] - strength[results.away[today]]
        covariance[teams, teams] += DAILY_DRIFT * (results.day[today[0]] - yesterday)
        yesterday, home, away = results.day[today[0]], results.home[played], results.away[played]
        shared = covariance[home] - covariance[away] + covariance[venue]
        doubt = (
            shared[:, home] - shared[:, away] + shared[:, [venue]] + ONE_MATCH * np.eye(len(home))
        )
        gain = np.linalg.solve(doubt, shared).T
        strength += gain @ (results.margin[played] - leads[played] - strength[venue])
        covariance -= gain @ shared
    return leads


def elo_by_day(results: Results) -> Iterator[tuple[Integers, Floats]]:
    """Each day's matches, and every team's Elo before them, in goals. Big wins count more."""
    rating = np.zeros(results.teams)
    for today, played in results.by_day():
        yield today, rating / ELO_FOR_A_GOAL
        home, away, margin = results.home[played], results.away[played], results.margin[played]
        expected = 1 / (1 + 10 ** ((rating[away] - rating[home] - ELO_HOME_ADVANTAGE) / 400))
        change = ELO_STEP * (1 + np.abs(margin)) * ((np.sign(margin) + 1) / 2 - expected)
        np.add.at(rating, home, change)
        np.add.at(rating, away, -change)


def elo_leads(results: Results) -> Floats:
    by_day = elo_by_day(results)
    return np.concatenate([elo[results.home[day]] - elo[results.away[day]] for day, elo in by_day])
