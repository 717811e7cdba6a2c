"""One possession, with the attacked hoop at the origin."""

from dataclasses import dataclass, field

import numpy as np

from touchline.core.arrays import Array, latest
from touchline.systems.basketball.vocabulary import FRAME_RATE, PLAYERS, Terminal


@dataclass
class Possession:
    """One team's play up to a terminal action. Whatever the data lacks is NaN."""

    positions: Array  # (frames, SLOTS), as x + iy in feet from the hoop
    # By frame.
    holders: Array  # the slot of the attacker with the ball, or 0 for nobody
    heights: Array  # of the ball, in feet
    shot_clocks: Array  # in seconds
    # At the start.
    game_clock: float = np.nan  # seconds left in the period
    lead: float = np.nan  # the offence's, in points
    fouls: Array = field(default_factory=lambda: np.full(PLAYERS, np.nan))
    minutes_played: Array = field(default_factory=lambda: np.full(PLAYERS, np.nan))
    game_id: int = 0
    number: int = 0  # from 1 within the game
    players: list[str] = field(default_factory=list)  # as provider:id, the offence first
    player_numbers: Array = field(default_factory=lambda: np.arange(PLAYERS))
    terminal: int = Terminal.NULL  # which happens in the last frame
    points: float = np.nan  # scored from then until the other team has the ball
    shot_points: float = np.nan  # scored by the shot that ends it
    is_selected: bool = False  # whether it is a clip that was chosen for how it ended

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def has_outcome(self) -> bool:
        """Whether both its terminal action and its points are known."""
        return self.terminal != Terminal.NULL and not np.isnan(self.points)

    @property
    def velocity(self) -> Array:
        """(frames, SLOTS), as x + iy in feet a second since the frame before."""
        return np.diff(self.positions, axis=0, prepend=self.positions[:1]) * FRAME_RATE

    @property
    def last_holders(self) -> Array:
        """By frame, the slot of whoever last had the ball, or 0 before anyone has."""
        return self.holders[latest(self.holders > 0)]
