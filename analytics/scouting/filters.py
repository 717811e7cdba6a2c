"""Who may be on a scout's list. It needs no pandas, so that `search` starts quickly."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from touchline.core.errors import TouchlineError
from touchline.core.names import pick
from touchline.core.positions import chosen_positions

PRICES = ["market_value", "wage", "contract_end"]

Player = Mapping[str, Any]  # by column, with None for what is unknown


@dataclass(frozen=True)
class Filters:
    """Who may be listed. A player is left out if the figure that a filter needs is unknown."""

    position: Sequence[str] | str | None = None
    competition: str | None = None
    min_age: float | None = None
    max_age: float | None = None
    max_value: float | None = None
    max_wage: float | None = None
    contract_ends_by: date | None = None
    foot: str | None = None  # left or right, and a two-footed player has either; or both

    def admit(self, players: Sequence[Player]) -> list[bool]:
        """Whether each player passes every filter. It raises if a filter's figure is nobody's."""
        tests = []
        if self.position:
            _, broad, detailed = chosen_positions(self.position)
            tests.append(
                [p["position"] in broad or p["detailed_position"] in detailed for p in players]
            )
        if self.competition:
            league = pick("league", self.competition, [p["competition"] for p in players])
            tests.append([player["competition"] == league for player in players])
        limits = [
            ("age", operator.ge, self.min_age),
            ("age", operator.le, self.max_age),
            ("market_value", operator.le, self.max_value),
            ("wage", operator.le, self.max_wage),
            ("contract_end", operator.le, self.contract_ends_by),
            ("foot", lambda foot, wanted: foot in (wanted, "both"), self.foot),
        ]
        for column, is_within, limit in limits:
            if limit is not None:
                values = values_of(players, column)
                tests.append([value is not None and is_within(value, limit) for value in values])
        return [all(passed) for _, *passed in zip(players, *tests, strict=True)]


def values_of(players: Sequence[Player], column: str) -> list[Any]:
    """Each player's value in this column. It raises if there are players, and none has one."""
    values = [player[column] for player in players]
    if values and all(value is None for value in values):
        raise nobody_has(column)
    return values


def nobody_has(column: str) -> TouchlineError:
    """The error for a question that needs a column which is unknown for every player."""
    remedy = "see `touchline import prices`" if column in PRICES else "the feed does not say"
    return TouchlineError(f"no player's {column.replace('_', ' ')} is known; {remedy}")


def age_on(day: date, born: date | None) -> int | None:
    """The age in whole years, or None if the date of birth is unknown."""
    if born is None:
        return None
    is_birthday_to_come = (day.month, day.day) < (born.month, born.day)
    return day.year - born.year - is_birthday_to_come
