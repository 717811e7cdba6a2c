"""One possession, with the attacked hoop at the origin."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.core.arrays import latest
from touchline.systems.basketball.vocabulary import RATE, Terminal

Array = NDArray[Any]


@dataclass
class Possession:
    """Whatever the data lacks is NaN."""

    at: Array  # by frame: the ball, the offence and the defence
    holders: Array  # by frame: the attacker with the ball, from 1, or 0
    heights: Array
    shot_clocks: Array
    game_clock: float = np.nan
    lead: float = np.nan
    fouls: Array = field(default_factory=lambda: np.full(10, np.nan))
    minutes_played: Array = field(default_factory=lambda: np.full(10, np.nan))
    game_id: int = 0
    number: int = 0
    players: list[str] = field(default_factory=list)  # as provider:id
    player_numbers: Array = field(default_factory=lambda: np.arange(10))
    terminal: int = Terminal.NULL  # which happens in the last frame
    points: float = np.nan
    shot_points: float = np.nan
    is_selected: bool = False

    def __len__(self) -> int:
        return len(self.at)

    @property
    def velocity(self) -> Array:
        """In feet a second, from the frame before."""
        return np.diff(self.at, axis=0, prepend=self.at[:1]) * RATE

    @property
    def last_holders(self) -> Array:
        """Who last had the ball, or 0 before anyone has."""
        return self.holders[latest(self.holders > 0)]
