"""Invented clubs and players, each player with a planted skill, and their fixture list."""

from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from itertools import product
from random import Random

from touchline.core.vocabulary import Position

COMPETITION_ID, COMPETITION, FIRST_SEASON = 9900, "Simulated League", 2025
SQUAD = {
    Position.GK: 2,
    Position.CD: 3,
    Position.FB: 3,
    Position.CM: 5,
    Position.W: 3,
    Position.ST: 2,
}

_TOWN_STARTS = ["Ash", "Brin", "Cald", "Dun", "Elm", "Fen", "Gor", "Hal", "Ives", "Kel"]
_TOWN_ENDS = ["mere", "wick"]
_CLUB_ENDS = ["Athletic", "Rovers", "Town", "United", "Wanderers"]
_GIVEN_NAMES = [
    "Aro",
    "Beno",
    "Cai",
    "Davo",
    "Eli",
    "Faro",
    "Gil",
    "Ivo",
    "Joël",
    "Kai",
    "Léo",
    "Milo",
]
_NAME_PARTS = (
    ["Bel", "Cor", "Dal", "Fen", "Gar", "Hol", "Kes", "Lor", "Mar", "Nor", "Ør", "Tal", "Vel"],
    ["a", "e", "i", "o"],
    ["brek", "dun", "lith", "mond", "rask", "stav", "tell", "vane", "wick"],
)


@dataclass(frozen=True, eq=False)
class Player:
    """An invented player, with the truth that a rating should find."""

    id: int
    first_name: str
    last_name: str
    born: date
    position: Position
    shirt_number: int
    skill: float  # in standard deviations; no file gives it away
    nerves: float = 0  # skill lost on the ball, in the second half of a level match

    @property
    def name(self) -> str:
        """As the files give it."""
        return f"{self.first_name} {self.last_name}"

    @property
    def physique(self) -> dict[str, object]:
        """As a squad list gives it. It has no bearing on play."""
        random = Random(self.name)
        height = round(random.gauss(181, 6))
        foot = random.choices(["Right", "Left", "Both"], [14, 5, 1])[0]
        return {
            "height": height,
            "weight": height - random.randint(100, 112),
            "preferred_foot": foot,
        }


@dataclass(frozen=True, eq=False)
class Club:
    """An invented club, with its squad for one season."""

    id: int
    name: str
    squad: list[Player]
    coaching: float = 0  # adds to the skill of whoever plays for it


@dataclass(frozen=True)
class Fixture:
    """A match to be played. `season` is the year in which that began."""

    id: int
    season: int
    matchday: int
    kickoff_at: datetime
    home: Club
    away: Club


def invent_clubs(random: Random, count: int) -> list[Club]:
    """Up to 20 clubs, whose players' skills are drawn from a standard normal curve."""
    towns = random.sample([start + end for start in _TOWN_STARTS for end in _TOWN_ENDS], count)
    positions = [position for position, players in SQUAD.items() for _ in range(players)]
    surnames = random.sample(
        ["".join(parts) for parts in product(*_NAME_PARTS)], count * len(positions)
    )
    return [
        Club(
            90_000 + number,
            f"{town} {random.choice(_CLUB_ENDS)}",
            [
                Player(
                    9_000_000 + 100 * number + shirt,
                    random.choice(_GIVEN_NAMES),
                    surnames.pop(),
                    date(FIRST_SEASON - 35, 1, 1) + timedelta(days=random.randrange(17 * 365)),
                    position,
                    shirt,
                    random.gauss(),
                )
                for shirt, position in enumerate(positions, 1)
            ],
        )
        for number, town in enumerate(towns, 1)
    ]


def transfer_window(clubs: list[Club], random: Random, swaps: int) -> list[Club]:
    """Pairs of outfield players who wear one number, and so play in one position, change places."""
    clubs = [replace(club, squad=list(club.squad)) for club in clubs]
    for _ in range(swaps):
        one, other = (club.squad for club in random.sample(clubs, 2))
        place = random.randrange(SQUAD[Position.GK], len(one))
        one[place], other[place] = other[place], one[place]
    return clubs


def fixture_list(clubs: list[Club], season: int) -> list[Fixture]:
    """Everyone meets twice, by the circle method. With an odd number, one club rests each week."""
    circle: list[Club | None] = [*clubs, *[None] * (len(clubs) % 2)]
    rounds = len(circle) - 1
    fixtures: list[Fixture] = []
    first_id = 9_900_001 + 1000 * (season - FIRST_SEASON)
    for week in range(2 * rounds):
        kickoff_at = datetime(season, 8, 9, 14, tzinfo=UTC) + timedelta(weeks=week)
        for one, other in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if one and other:
                home, away = (one, other) if week % 2 else (other, one)
                fixtures.append(
                    Fixture(first_id + len(fixtures), season, week + 1, kickoff_at, home, away)
                )
        circle.insert(1, circle.pop())
    return fixtures
