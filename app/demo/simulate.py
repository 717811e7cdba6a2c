"""A whole simulated season, as files."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

from touchline.demo.league import Club, Fixture, fixture_list, invent_clubs
from touchline.demo.opta_files import write_f7, write_f24, write_f40
from touchline.demo.play import play_match
from touchline.jobs.nightly import Progress


@dataclass
class Season:
    """The truth behind the files."""

    clubs: list[Club]
    scores: dict[Fixture, tuple[int, int]]


def simulate(folder: Path, seed: int, teams: int, progress: Progress = lambda *_: None) -> Season:
    random = Random(seed)
    season = Season(invent_clubs(random, teams), {})
    fixtures = fixture_list(season.clubs)
    folder.mkdir(parents=True, exist_ok=True)
    write_f40(season.clubs, fixtures[0].kickoff_at, folder)
    for done, fixture in enumerate(fixtures):
        progress("Simulating", done, len(fixtures))
        record = play_match(fixture, random)
        write_f24(record, folder)
        write_f7(record, folder)
        season.scores[fixture] = record.home.goals, record.away.goals
    return season
