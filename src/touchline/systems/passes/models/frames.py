"""A match as frames: where everyone was at each action. A point is x + iy, in metres."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from touchline.core.arrays import Array
from touchline.systems.passes.vocabulary import PITCH_METRES, TEAM_SIZE

GOAL = PITCH_METRES[0] / 2  # the one that the acting team attacks
MIN_OPPONENTS = 5  # seen, for a frame to say anything of pressure


@dataclass
class Frames:
    """One match's actions in order of play. Each field has a row for each action.

    The pitch is turned for each action so that the acting team attacks +x.
    """

    seq: Array
    period: Array
    seconds: Array
    side: Array
    is_pass: Array
    is_completed: Array
    is_first_time: Array
    is_header: Array
    led_to_shot: Array
    actor_number: Array
    target_number: Array  # -1 for nobody
    receiver_number: Array
    end: Array  # where the ball's flight ended, or NaN
    # By action and slot: the acting team, then the opponents.
    player_numbers: Array  # -1 in an empty slot
    positions: Array  # NaN in an empty slot
    velocity: Array  # in metres a second

    def slot(self, numbers: Array) -> Array:
        """The slot of the acting team's player `numbers[i]` in frame i, or -1 if he is not seen."""
        is_match = (self.player_numbers[:, :TEAM_SIZE] == numbers[:, None]) & (
            numbers[:, None] >= 0
        )
        return np.where(is_match.any(axis=1), is_match.argmax(axis=1), -1)

    @cached_property
    def actor(self) -> Array:
        """The slot of the player on the ball, or -1 if he is not seen."""
        return self.slot(self.actor_number)

    @cached_property
    def ball(self) -> Array:
        """The actor's position, or NaN. A feed's own ball is often smoothed over what came next."""
        position = self.positions[np.arange(len(self.positions)), self.actor]
        return np.where(self.actor < 0, np.nan, position)

    @cached_property
    def is_seen(self) -> Array:
        """Whether the frame shows the actor and at least MIN_OPPONENTS of his opponents."""
        opponents = (self.player_numbers[:, TEAM_SIZE:] >= 0).sum(axis=1)
        return (self.actor >= 0) & (opponents >= MIN_OPPONENTS)

    @cached_property
    def options(self) -> Array:
        """By action and slot: whether that is a teammate whom a pass could have been meant for."""
        is_other = (self.player_numbers[:, :TEAM_SIZE] >= 0) & (
            np.arange(TEAM_SIZE) != self.actor[:, None]
        )
        return is_other & (self.is_pass & self.is_seen)[:, None]
