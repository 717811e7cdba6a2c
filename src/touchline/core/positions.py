"""The twelve detailed positions, how they group into the thesis's six, and what users call them."""

from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import NamedTuple

from touchline.core.errors import OptionError
from touchline.core.vocabulary import Position


class DetailedPosition(StrEnum):
    """A place in a formation. Minutes are stored in this order, so it never changes."""

    GK = "GK"
    CD = "CD"
    LB = "LB"
    RB = "RB"
    LWB = "LWB"
    RWB = "RWB"
    DM = "DM"
    CM = "CM"
    AM = "AM"
    LW = "LW"
    RW = "RW"
    ST = "ST"


def detailed_positions(codes: str) -> list[DetailedPosition]:
    """The positions in a text such as "DM CM AM"."""
    return [DetailedPosition(code) for code in codes.split()]


WITHIN = {
    Position.GK: detailed_positions("GK"),
    Position.CD: detailed_positions("CD"),
    Position.FB: detailed_positions("LB RB LWB RWB"),
    Position.CM: detailed_positions("DM CM AM"),
    Position.W: detailed_positions("LW RW"),
    Position.ST: detailed_positions("ST"),
}
POSITION_OF = {detailed: position for position, each in WITHIN.items() for detailed in each}

_SHIRTS = {"6": "DM", "8": "CM", "10": "AM"}
_DETAILED_ONLY = set(DetailedPosition) - set(Position)
CHOICES = "GK, CD, FB, CM, W or ST; or LB, RB, LWB, RWB, DM, AM, LW or RW; or 8 for CM alone"


def has_detail(codes: Collection[str]) -> bool:
    """Whether these codes are of the detailed set, so that a CM among them is no DM or AM."""
    return any(code in _DETAILED_ONLY or code in _SHIRTS for code in codes)


class Chosen(NamedTuple):
    """The positions that a user asked for: all in his order, and then those of each set."""

    codes: list[str]
    broad: list[str]
    detailed: list[str]


def chosen_positions(wanted: Iterable[str] | str) -> Chosen:
    """The positions in a list of codes of either set, which as text have commas between them.

    CM is in both sets. It takes in DM and AM, unless the list has a code of the detailed set alone.
    """
    given = wanted.split(",") if isinstance(wanted, str) else wanted
    typed = [code for text in given if (code := str(text).strip().upper())]
    if not typed or not {*Position, *DetailedPosition, *_SHIRTS}.issuperset(typed):
        raise OptionError("--position", f"cannot be {wanted!r}; use {CHOICES}")
    codes = list(dict.fromkeys(_SHIRTS.get(code, code) for code in typed))
    narrow = _DETAILED_ONLY | ({"CM"} if has_detail(typed) else set())
    detailed = [code for code in codes if code in narrow]
    return Chosen(codes, [code for code in codes if code not in detailed], detailed)
