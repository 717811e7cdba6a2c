"""What an interpreter returns. Nothing after it knows the provider."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from touchline.etl.lineups import Lineups
from touchline.etl.plays import Plays


@dataclass
class Interpretation:
    plays: Plays
    lineups: Lineups
    is_finished: bool
    # Ids that the interpreter does not know, such as "event type 97", and how often each came.
    unknown: Counter[str]
    # What was mended on the way, in words.
    repairs: list[str] = field(default_factory=list)


def count_unknown(kind: str, ids: Iterable[object], known: Collection[object]) -> Counter[str]:
    return Counter({f"{kind} {id}": count for id, count in Counter(ids).items() if id not in known})
