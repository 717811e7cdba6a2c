"""Whole simulated seasons, as files."""

from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from touchline.core.progress import Progress, no_progress
from touchline.core.vocabulary import Position
from touchline.demo.league import (
    FIRST_SEASON,
    Club,
    Fixture,
    fixture_list,
    invent_clubs,
    transfer_window,
)
from touchline.demo.opta_files import write_f7, write_f24, write_f40
from touchline.demo.play import play_match

SWAPS_FOR_EACH_CLUB = 3  # between seasons


@dataclass
class Season:
    """The truth behind the files."""

    clubs: list[Club]
    scores: dict[Fixture, tuple[int, int]]


def simulate(
    folder: Path,
    seed: int,
    teams: int,
    progress: Progress = no_progress,
    *,
    seasons: int = 1,
    team_effect: float = 0,
    nerves: float = 0,
) -> Season:
    """Write a league's F24, F7 and F40 files to `folder`. Returns the truth behind them.

    Clubs' coaching is spread evenly from -team_effect to +team_effect, in units of skill.
    The first club's first central midfielder is the one with `nerves`.
    """
    random = Random(seed)
    clubs = [
        replace(club, coaching=team_effect * (2 * number / (teams - 1) - 1))
        for number, club in enumerate(invent_clubs(random, teams))
    ]
    squad = clubs[0].squad
    choker = [player.position for player in squad].index(Position.CM)
    squad[choker] = replace(squad[choker], nerves=nerves)
    truth = Season(clubs, {})
    folder.mkdir(parents=True, exist_ok=True)
    for year in range(FIRST_SEASON, FIRST_SEASON + seasons):
        fixtures = fixture_list(clubs, year)
        write_f40(clubs, fixtures[0], folder)
        for fixture in fixtures:
            progress("Simulating", len(truth.scores), seasons * len(fixtures))
            record = play_match(fixture, random)
            write_f24(record, folder)
            write_f7(record, folder)
            truth.scores[fixture] = record.home.goals, record.away.goals
        clubs = transfer_window(clubs, random, SWAPS_FOR_EACH_CLUB * teams)
    return truth
