"""What a statistic's definition holds. Its column, its comment and its label all come from that."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from touchline.core.vocabulary import Recorded

if TYPE_CHECKING:
    from touchline.core.arrays import Floats
    from touchline.models.stats.play import Play
    from touchline.models.stats.tally import Tally

# Raise it when a release changes how anything is counted, so that every match is counted again.
REVISION = "1"


@dataclass(frozen=True)
class Statistic:
    """`name` is its column, `label` its heading for people, and `meaning` its definition."""

    name: str
    label: str
    meaning: str
    is_bad: bool = field(default=False, kw_only=True)  # then fewer earns a higher percentile
    # The database format that added it. A view can only gain columns at its end.
    since: str = field(default="0012", kw_only=True)


@dataclass(frozen=True)
class Count(Statistic):
    """Something that is counted in each match, and summed over a season.

    It is unknown in a match whose feed has not recorded all that it `needs`.
    """

    count: Callable[[Play, Tally], Floats]
    needs: Recorded = Recorded.DETAILS


@dataclass(frozen=True)
class Amount(Count):
    """A Count that need not be whole, such as expected goals."""


@dataclass(frozen=True)
class Formula(Statistic):
    """Something that is worked out, in SQL, from the counts of a match or of a season."""

    sql: str


@dataclass(frozen=True)
class Rate(Formula):
    """A Formula that does not grow with minutes, such as a share. It is not divided by them."""


def in_column_order(stats: Iterable[Statistic]) -> dict[str, Statistic]:
    """These statistics by name, in the order of the views' columns."""
    return {stat.name: stat for stat in sorted(stats, key=lambda stat: stat.since)}


def ratio(numerator: str, denominator: str) -> str:
    """The SQL for one sum over another. It is null if there is nothing to divide by."""
    return f"cast({numerator} as double precision) / nullif({denominator}, 0)"
