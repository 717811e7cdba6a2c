"""What an interpreter returns. Nothing after it knows the provider."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask
from touchline.core.vocabulary import Recorded, Trait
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
    """For each event: whether a card was shown, and whether that sent the player off.

    `is_for_foul` is false of a card for dissent, wasting time and their like, if the feed says.
    """

    is_card: Mask
    is_dismissal: Mask
    is_for_foul: Mask | None = None


class Shots(NamedTuple):
    """For each event, what the feed says of it if it is a shot.

    `goal_y` and `goal_z` are where it crossed the goal line, or was heading: in metres to the
    shooter's left of the goal's middle, and above the ground. They are NaN if unknown.
    """

    outcome: Integers  # a ShotOutcome
    goal_y: Floats
    goal_z: Floats
    # The index of the event that set it up, or -1. None for a feed that does not name assists.
    assist: Integers | None = None
    names_every_assist: bool = True  # if not, we look for the others


class Keeping(NamedTuple):
    """For each event: the KeeperAction that it is, or 0, and whether that came off.

    `x` and `y` are in the frame of plays, or NaN if the feed does not say where he stood.
    """

    action: Integers
    is_successful: Mask
    x: Floats
    y: Floats


class Box(NamedTuple):
    """The opponents' penalty area in a feed's coordinates. By default, that of a true pitch."""

    from_x: float = 84.3
    half_width: float = 29.6


class Traits(NamedTuple):
    """For each event, the sum of its Trait flags; and what the feed tells of this match."""

    flags: Integers
    recorded: Recorded
    box: Box = Box()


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
    shots: Shots | None = None
    keeping: Keeping | None = None
    traits: Traits | None = None


Interpreter = Callable[[EventColumns, MatchSheet], Interpretation]


def marked(marks: Mapping[Trait, Mask]) -> Integers:
    """For each event, the sum of the traits whose masks hold for it."""
    return np.sum([trait.value * is_marked for trait, is_marked in marks.items()], axis=0)


def count_unknown(kind: str, ids: Iterable[object], known: Collection[object]) -> Counter[str]:
    """How often each of `ids` comes that is not `known`, under a name such as "event type 97"."""
    return Counter({f"{kind} {id}": count for id, count in Counter(ids).items() if id not in known})
