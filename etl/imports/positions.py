"""The column of positions in a user's table, as our codes or in the usual English words."""

import logging
import re

from touchline.core.names import words
from touchline.core.positions import POSITION_OF, DetailedPosition, has_detail
from touchline.core.vocabulary import Position
from touchline.etl.tabular.table import InputTable

# By our code, what else it is called. "8" is the narrower CM.
_NAMES = {
    "GK": "goalkeeper, keeper",
    "CD": "cb, lcb, rcb, dc, centre back, central defender",
    "FB": "wb, full back, wing back",
    "LB": "dl, left back",
    "RB": "dr, right back",
    "LWB": "left wing back",
    "RWB": "right wing back",
    "DM": "6, cdm, dmc, dmf, defensive midfield, holding midfield",
    "CM": "mc, central midfield, centre midfield",
    "8": "lcm, rcm",
    "AM": "10, cam, amc, amf, attacking midfield",
    "W": "wing, winger",
    "LW": "lm, ml, aml, left wing, left winger, left midfield",
    "RW": "rm, mr, amr, right wing, right winger, right midfield",
    "ST": "cf, ss, striker, centre forward, second striker",
}
# These name a line of the team, which says less than we already know.
_LINES = {"defence", "defense", "defender", "midfield", "attack", "attacker", "forward"}
_LINES |= {"df", "mf", "fw"}

log = logging.getLogger(__name__)


def _plain(text: str) -> str:
    """Without case, spaces or hyphens, and in one spelling."""
    return "".join(words(text)).replace("center", "centre").replace("midfielder", "midfield")


_CODES = {
    _plain(name): code for code, names in _NAMES.items() for name in [code, *names.split(",")]
}


def read_positions(table: InputTable) -> dict[str, list[str | None]]:
    """The columns `position` and `detailed_position`, with None where a row does not say.

    Of several positions in one cell, the first counts.
    """
    codes, vague = [], 0
    for row, text in enumerate(table.texts("position")):
        first = _plain(re.split("[,/;]", text)[0].removesuffix(".0"))
        if first in _LINES:
            vague += 1
        elif first and first not in _CODES:
            known = ", ".join(code for code in _NAMES if code != "8")
            raise table.error(row, f"{table.headings['position']} cannot be {text!r}; use {known}")
        codes.append(_CODES.get(first))
    if vague:
        log.warning(
            "%s: rows passed over for naming only a line, as Defender does: %d.", table.path, vague
        )
    # As after --position, CM takes in DM and AM unless the table has finer positions too.
    broad_only = {"FB", "W"} if has_detail(set(filter(None, codes))) else {"FB", "W", "CM"}
    broad: list[str | None] = []
    detailed: list[str | None] = []
    for given in codes:
        code = "CM" if given == "8" else given
        is_detailed = code is not None and code not in broad_only
        broad.append(
            code and (POSITION_OF[DetailedPosition(code)] if is_detailed else Position(code)).value
        )
        detailed.append(code if is_detailed else None)
    return {"position": broad, "detailed_position": detailed}
