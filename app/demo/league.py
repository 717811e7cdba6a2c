"""Invented clubs and players, each player with a planted skill, and their fixture list."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from itertools import product
from random import Random

from touchline.sql.vocabulary import Position

COMPETITION_ID, COMPETITION, SEASON = 9900, "Simulated League", 2025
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
    id: int
    first_name: str
    last_name: str
    born: date
    position: Position
    shirt_number: int
    skill: float  # in standard deviations; no file gives it away

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}"


@dataclass(frozen=True, eq=False)
class Club:
    id: int
    name: str
    squad: list[Player]


@dataclass(frozen=True)
class Fixture:
    id: int
    matchday: int
    kickoff_at: datetime
    home: Club
    away: Club


def invent_clubs(random: Random, count: int) -> list[Club]:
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
                    date(SEASON - 35, 1, 1) + timedelta(days=random.randrange(17 * 365)),
                    position,
                    shirt,
                    random.gauss(),
                )
                for shirt, position in enumerate(positions, 1)
            ],
        )
        for number, town in enumerate(towns, 1)
    ]


def fixture_list(clubs: list[Club]) -> list[Fixture]:
    """Everyone meets twice, by the circle method. With an odd number, one club rests each week."""
    circle: list[Club | None] = [*clubs, *[None] * (len(clubs) % 2)]
    rounds = len(circle) - 1
    fixtures: list[Fixture] = []
    for week in range(2 * rounds):
        kickoff_at = datetime(SEASON, 8, 9, 14, tzinfo=UTC) + timedelta(weeks=week)
        for one, other in zip(circle[: len(circle) // 2], reversed(circle), strict=False):
            if one and other:
                home, away = (one, other) if week % 2 else (other, one)
                fixtures.append(
                    Fixture(9_900_001 + len(fixtures), week + 1, kickoff_at, home, away)
                )
        circle.insert(1, circle.pop())
    return fixtures
