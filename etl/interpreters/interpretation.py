"""What an interpreter returns. Nothing after it knows the provider."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from touchline.etl.columns import Floats
from touchline.etl.lineups import Lineups
from touchline.etl.plays import Plays

LEFT, RIGHT = 1.0, -1.0


class Stoppage(NamedTuple):
    """A delay that the feed marks, such as an injury or a storm."""

    period: int
    seconds: float


@dataclass
class Interpretation:
    plays: Plays
    lineups: Lineups
    is_finished: bool
    # Ids that the interpreter does not know, such as "event type 97", and how often each came.
    unknown: Counter[str]
    # For each event, the flank where it is likely to be (LEFT or RIGHT), or 0.
    flanks: Floats
    stoppages: list[Stoppage] = field(default_factory=list)
    # What was mended on the way, in words.
    repairs: list[str] = field(default_factory=list)


def count_unknown(kind: str, ids: Iterable[object], known: Collection[object]) -> Counter[str]:
    return Counter({f"{kind} {id}": count for id, count in Counter(ids).items() if id not in known})
