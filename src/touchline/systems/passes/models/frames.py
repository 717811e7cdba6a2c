"""A match as frames: where everyone was at each action. A point is x + iy, in metres."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from touchline.systems.passes.vocabulary import PITCH_METRES, SIDE

GOAL = PITCH_METRES[0] / 2  # the one that the acting team attacks
FEWEST_OPPONENTS = 5  # seen, for a frame to say anything of pressure

Array = NDArray[Any]


@dataclass
class Frames:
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
    end: Array
    # By action and slot: the acting team, then the opponents.
    player_numbers: Array
    at: Array
    velocity: Array

    def slot(self, numbers: Array) -> Array:
        """Of a player of the acting team in each frame, or -1."""
        is_he = (self.player_numbers[:, :SIDE] == numbers[:, None]) & (numbers[:, None] >= 0)
        return np.where(is_he.any(axis=1), is_he.argmax(axis=1), -1)

    @cached_property
    def actor(self) -> Array:
        return self.slot(self.actor_number)

    @cached_property
    def ball(self) -> Array:
        """At the actor's feet. A feed's own ball is often smoothed over what came next."""
        return np.where(self.actor < 0, np.nan, self.at[np.arange(len(self.at)), self.actor])

    @cached_property
    def is_seen(self) -> Array:
        opponents = (self.player_numbers[:, SIDE:] >= 0).sum(axis=1)
        return (self.actor >= 0) & (opponents >= FEWEST_OPPONENTS)

    @cached_property
    def options(self) -> Array:
        """By action and slot: whether that is a teammate whom a pass could have been meant for."""
        is_other = (self.player_numbers[:, :SIDE] >= 0) & (np.arange(SIDE) != self.actor[:, None])
        return is_other & (self.is_pass & self.is_seen)[:, None]
