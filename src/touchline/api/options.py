"""Options that may be given as a value, or as the text that one would type after a command."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from typing import TypeVar

from touchline.analytics.scouting.filters import Filters
from touchline.core.errors import OptionError

Amount = float | str  # 25_000_000, or "25m"
Day = date | str  # a date, or "2030-06-30"
Positions = Sequence[str] | str  # codes of either set, as ["DM", "W"] or "DM,W"
T = TypeVar("T")

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def amount(given: Amount, option: str) -> float:
    """The number that was given for the `option` with this name."""
    from touchline.etl.tabular.cells import CellError
    from touchline.etl.tabular.numbers import parse_numbers

    try:
        return parse_numbers([str(given)], decimal=".")[0] or 0
    except CellError as error:
        raise OptionError(option, str(error)) from None


def duration(given: timedelta | str, option: str) -> timedelta:
    """A length of time, which as text is like 36h or 8d."""
    if isinstance(given, timedelta):
        return given
    if not (found := re.fullmatch(r"(\d{1,4}(?:\.\d+)?) *([smhdw])", given.strip().lower())):
        raise OptionError(option, "write a number and one of s, m, h, d and w, as in 8d")
    return timedelta(**{_UNITS[found[2]]: float(found[1])})


def items(given: Sequence[T] | str) -> list[T | str]:
    """A list, which as text has commas between its items."""
    if isinstance(given, str):
        return [item.strip() for item in given.split(",") if item.strip()]
    return list(given)


def player_filters(
    position: Positions | None,
    competition: str | None,
    min_age: float | None,
    max_age: float | None,
    max_value: Amount | None,
    max_wage: Amount | None,
    contract_ends_by: Day | None,
) -> Filters:
    """The options that say who may be listed, which several scouting calls share."""
    return Filters(
        position=position,
        competition=competition,
        min_age=min_age,
        max_age=max_age,
        max_value=None if max_value is None else amount(max_value, "--max-value"),
        max_wage=None if max_wage is None else amount(max_wage, "--max-wage"),
        contract_ends_by=_day(contract_ends_by, "--contract-ends-by") if contract_ends_by else None,
    )


def _day(given: Day, option: str) -> date:
    from dateutil.parser import parse

    try:
        # What a date leaves out, such as the day of "June 2030", is the first.
        return parse(str(given), default=datetime(1, 1, 1, tzinfo=UTC)).date()
    except ValueError:
        raise OptionError(option, f"{given!r} is not a date; write it as 2030-06-30") from None
