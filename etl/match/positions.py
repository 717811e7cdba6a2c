"""Positions for the players whom a feed gives none. docs/positions.md explains the method.

A regression scores each player for each position, from his `habits`. A side's starters are then
placed together, in the formation that suits them best. `make defaults` learns the weights.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from touchline.core.arrays import Floats, Integers
from touchline.core.positions import DetailedPosition, detailed_positions
from touchline.etl.match.columns import NOBODY
from touchline.etl.match.formations import FORMATIONS
from touchline.etl.match.habits import habits
from touchline.etl.match.involvements import Involvements
from touchline.etl.match.lineups import Member

POSITIONS = list(DetailedPosition)
GK, DM, CM, AM, LW, RW, ST = map(POSITIONS.index, detailed_positions("GK DM CM AM LW RW ST"))
MIDFIELD = np.array([DM, CM, AM])
# Of two forwards, one whose share of the take-ons is this far above his share of the headers is
# a winger with a free role.
FREE_ROLE = 0.7
# A substitute is this many times likelier to take the place of a man who goes off than another.
LIKE_FOR_LIKE = 10
SAME_STOPPAGE_SECONDS = 90
HALF_TRUSTED_MINUTES = 15  # a substitute's habits count for half after so long


def place_players(
    played: Mapping[str, Member], involvements: Involvements, player_ids: list[str]
) -> None:
    """Give a position to each of `played`, for whatever time the feed gave him none.

    `player_ids` are the provider's ids that the `player` column of `involvements` indexes.
    """
    for is_home in (True, False):
        side = {id: member for id, member in played.items() if member.is_home == is_home}
        members = list(side.values())
        if all(None not in member.seconds_at for member in members):
            continue
        features = side_habits(side, involvements, player_ids)
        scores = _scores(features)
        starters = [n for n, member in enumerate(members) if member.is_starter]
        eleven = _place_together(scores[starters], {k: v[starters] for k, v in features.items()})
        for n, place in zip(starters, eleven, strict=True):
            members[n].fill_in(POSITIONS[place])
        substitutes = [n for n, member in enumerate(members) if not member.is_starter]
        for n in sorted(substitutes, key=lambda n: members[n].spells[0]):
            members[n].fill_in(_place_substitute(members[n], scores[n], members))


def side_habits(
    side: Mapping[str, Member], involvements: Involvements, player_ids: list[str]
) -> dict[str, Floats]:
    """The `habits` of one side's players, in the order of `side`."""
    places = {id: place for place, id in enumerate(side)}
    who = np.array([*(places.get(id, NOBODY) for id in player_ids), NOBODY])[involvements["player"]]
    wanted = ("x", "y", "type_id", "restart_id", "traits")
    rows = {name: involvements[name][who != NOBODY] for name in wanted}
    minutes = np.array([max(member.seconds, 1) / 60 for member in side.values()])
    return habits(rows, who[who != NOBODY], minutes)


@cache
def _learned() -> dict[str, Any]:
    return json.loads((files(__package__) / "positions.json").read_text("utf-8"))


@cache
def _formations() -> dict[tuple[int, ...], float]:
    """Each distinct set of eleven positions, with a bonus that grows with how common it is."""
    elevens = {shape: sorted(map(POSITIONS.index, each)) for shape, each in FORMATIONS.items()}
    return {tuple(elevens[shape]): bonus for shape, bonus in _learned()["formations"].items()}


def _scores(features: dict[str, Floats]) -> Floats:
    """By player and then by position, the log of its chance plus a constant."""
    learned = _learned()
    weights = np.array([learned["weights"][name] for name in features])
    return np.column_stack(list(features.values())) @ weights + learned["constants"]


def _place_together(scores: Floats, features: dict[str, Floats]) -> Integers:
    """Each starter's position, as an index into POSITIONS."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and most feeds need none

    best_total, places = -np.inf, np.zeros(0, int)
    for eleven, bonus in _formations().items():
        fits = scores[:, eleven] - scores.max(axis=1, keepdims=True)
        players, slots = linear_sum_assignment(fits, maximize=True)
        if (total := fits[players, slots].sum() + bonus) > best_total:
            best_total, places = total, scores.argmax(axis=1)  # which stands for a twelfth starter
            places[players] = np.array(eleven)[slots]

    # Formations hardly differ in how they stagger a midfield, so there each man speaks for himself.
    # Without the offsets nearly every No. 10 would be called a CM, which is far commoner.
    is_midfielder = np.isin(places, MIDFIELD)
    in_midfield = scores[is_midfielder][:, MIDFIELD] + _learned()["midfield"]
    places[is_midfielder] = MIDFIELD[in_midfield.argmax(axis=1)]

    forwards = np.flatnonzero(places == ST)
    freedom = (features["take_ons"] - features["attacking_headers"])[forwards]
    if len(forwards) > 1 and freedom.max() > FREE_ROLE:
        freer = forwards[freedom.argmax()]
        places[freer] = LW if features["flank"][freer] > 0 else RW
    return places


def _place_substitute(member: Member, scores: Floats, side: list[Member]) -> DetailedPosition:
    """Usually the place of a man who went off as he came on, unless his habits say otherwise."""
    came_on, minutes = member.spells[0][0], member.seconds / 60
    belief = scores * minutes / (minutes + HALF_TRUSTED_MINUTES)
    # Each of those who have gone off, by when and from where.
    gone = [(other.spells[-1][1], other.position) for other in side if other is not member]
    vacated = {left for at, left in gone if left and abs(at - came_on) <= SAME_STOPPAGE_SECONDS}
    belief[[POSITIONS.index(position) for position in vacated]] += np.log(LIKE_FOR_LIKE)
    if not any(left == "GK" and at <= came_on + SAME_STOPPAGE_SECONDS for at, left in gone):
        belief[GK] = -np.inf
    return POSITIONS[belief.argmax()]
