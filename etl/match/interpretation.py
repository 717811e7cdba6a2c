"""What an interpreter returns. Nothing after it knows the provider."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from touchline.core.arrays import Floats, Mask
from touchline.etl.feed import MatchSheet
from touchline.etl.match.columns import EventColumns
from touchline.etl.match.lineups import Lineups
from touchline.etl.match.plays import Plays

LEFT, RIGHT = 1.0, -1.0  # the flanks, as the sign of y - 50


class Stoppage(NamedTuple):
    """A delay that the feed marks, such as an injury or a storm."""

    period: int
    seconds: float


class Cards(NamedTuple):
    """For each event: whether a card was shown, and whether that sent the player off."""

    is_card: Mask
    is_dismissal: Mask


@dataclass
class Interpretation:
    """What a match's events mean, in words that are the same for every provider."""

    plays: Plays
    lineups: Lineups
    cards: Cards
    is_finished: bool
    # Ids that the interpreter does not know, such as "event type 97", and how often each came.
    unknown: Counter[str]
    # For each event, the flank where it is likely to be (LEFT or RIGHT), or 0.
    flanks: Floats
    stoppages: list[Stoppage] = field(default_factory=list)
    # What was mended on the way, in words.
    repairs: list[str] = field(default_factory=list)


Interpreter = Callable[[EventColumns, MatchSheet], Interpretation]


def count_unknown(kind: str, ids: Iterable[object], known: Collection[object]) -> Counter[str]:
    """How often each of `ids` comes that is not `known`, under a name such as "event type 97"."""
    return Counter({f"{kind} {id}": count for id, count in Counter(ids).items() if id not in known})
