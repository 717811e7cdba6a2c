"""What every reader yields: a feed's content, parsed but not yet interpreted."""

from datetime import UTC, date, datetime
from typing import Any

from msgspec import Struct

from touchline.core.errors import TouchlineError
from touchline.core.vocabulary import Gender, Role

MAX_EVENTS = 20_000  # in one match; the busiest feeds have about 5,000
# Where the match clock stands as each period of play begins, in seconds.
PERIOD_STARTS = {1: 0, 2: 45 * 60, 3: 90 * 60, 4: 105 * 60}
SHOOT_OUT = 5  # its period
SHOOT_OUT_START = 120 * 60
UNDATED = datetime.min.replace(tzinfo=UTC)  # so that a file without a date is the older
# The authority of each kind of file over names, from least to most.
EVENT_FEED, MATCH_SHEET, SQUAD_LIST = range(3)
_MAX_QUOTED = 300  # letters of an error's cause or place
_GENDERS = {"men": Gender.MEN, "male": Gender.MEN, "women": Gender.WOMEN, "female": Gender.WOMEN}


class FeedError(TouchlineError):
    """Something wrong inside one file. The batch adds the file's name, and carries on.

    `cause` says what is wrong. `place` says where, such as "line 12" or "event 345".
    """

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause, place)
        self.cause = _safe_text(cause)
        self.place = _safe_text(place)

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


def _safe_text(text: str) -> str:
    """An error can quote the file, and it goes on to a terminal and a text column."""
    return "".join(letter if letter.isprintable() else "?" for letter in text[:_MAX_QUOTED])


class Event(Struct, gc=False, array_like=True):
    """One row of store.events, in the provider's own ids and coordinates.

    `clock_seconds` is the match clock, on which the second half begins at 2,700. `qualifiers`
    describe the event, and `attributes` keep whatever else the feed wrote on it.
    """

    source_event_id: str
    provider_type_id: int
    provider_sub_type_id: int | None
    period: int
    clock_seconds: float
    provider_team_id: str | None
    provider_player_id: str | None
    outcome: int | None
    x: float | None
    y: float | None
    end_x: float | None
    end_y: float | None
    qualifiers: dict[str, Any]
    attributes: dict[str, Any]


class Substitution(Struct):
    """One change on a match sheet: its minute, from 1, and the two players' provider ids."""

    minute: int
    off: str | None
    on: str | None


class Side(Struct):
    """One team on a match sheet. Ids are the provider's."""

    team_id: str
    name: str | None = None
    goals: int | None = None  # the official score, with extra time and without a shoot-out
    # Only for providers whose events do not say who played.
    starters: list[str] = []
    substitutions: list[Substitution] = []
    dismissals: dict[str, int] = {}  # by player, the minute


class MatchSheet(Struct):
    """Who played whom, when, and how it ended."""

    competition_id: str
    competition: str | None
    season: str
    kickoff_at: datetime
    home: Side
    away: Side
    matchday: int | None = None
    is_finished: bool | None = None

    @property
    def final_score(self) -> tuple[int, int] | None:
        """Home goals and away goals, if the sheet has them and the match is over."""
        if self.is_finished is False or self.home.goals is None or self.away.goals is None:
            return None
        return self.home.goals, self.away.goals

    @property
    def month(self) -> datetime:
        """The first day of the match's month, which dates the names in its event file.

        If they were dated to the day, every new match would rewrite every name.
        """
        return datetime(self.kickoff_at.year, self.kickoff_at.month, 1, tzinfo=UTC)


class Details(Struct, omit_defaults=True):
    """What a file says of a player, or the name of a team or a competition."""

    name: str | None = None
    full_name: str | None = None
    birth_date: date | None = None
    height_cm: int | None = None
    weight_kg: int | None = None
    foot: str | None = None
    role: Role | None = None
    # Only for a competition.
    country: str | None = None
    gender: Gender | None = None


def full_name_of(*parts: str | None) -> str | None:
    """The parts of a name that a feed gives, joined by spaces. None if it gives none."""
    return " ".join(filter(None, parts)) or None


def gender_of(text: str | None) -> Gender | None:
    """The gender that a feed's word stands for, such as "female", or None if it is unknown."""
    return _GENDERS.get((text or "").strip().lower())


class Names(Struct):
    """What one file says of players, teams and competitions, each by its provider id.

    Where two files differ, the higher `authority` wins, and then the later `issued_at`.
    """

    provider: str
    authority: int
    issued_at: datetime | None = None
    players: dict[str, Details] = {}
    teams: dict[str, Details] = {}
    competitions: dict[str, Details] = {}


class SeparateSheet(Struct):
    """A match sheet that comes in a file of its own, before or after the events."""

    provider: str
    provider_match_id: str
    issued_at: datetime | None
    sheet: MatchSheet


class Clues(Struct, omit_defaults=True):
    """What can be gathered of a match whose file has its events, but not its fixture."""

    file_name: str  # without its endings
    team_ids: list[str]  # of those that have events
    kickoff_at: datetime | None = None
    team_names: list[str] = []  # home first
    home_id: str | None = None
    score: tuple[int, int] | None = None  # home goals first
    competition: str | None = None
    season: str | None = None


class MatchEvents(Struct):
    """All the events of one match.

    `issued_at` is the feed's own date for this delivery. `header` is the match sheet, if the event
    file has one. A file that has neither a sheet nor the match's id gives `clues` instead.
    """

    provider: str
    provider_match_id: str
    issued_at: datetime | None
    header: MatchSheet | None
    events: list[Event]
    clues: Clues | None = None


Content = Names | SeparateSheet | MatchEvents
