"""Whole matches in the words that statistics are defined in, such as a progressive pass."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask, find_sorted, is_any, latest, pair
from touchline.core.vocabulary import (
    METRES_PER_X,
    METRES_PER_Y,
    PASSES,
    Ending,
    Restart,
    Trait,
    Type,
)
from touchline.models.actions import Actions

YARD = 0.9144  # in metres. FBref's definitions are in yards
PROGRESS_X = 10 * YARD / METRES_PER_X
PASSES_LOOKED_BACK = 6
LONG_METRES, LAUNCH_METRES = 30 * YARD, 40 * YARD
# On the scale of x. A side is pressed, and does not progress from, within its own 60% and 40%.
DEFENDING_END_X, HALFWAY_X, PRESSED_X, FINAL_THIRD_X = 40, 50, 60, 200 / 3
CROSSING_WIDTH = 20  # in y from the middle: a free kick from wider than this can be a cross
SET_PIECE_SECONDS = 10
_OFF_THE_BALL = (Type.BALL_CARRY, Type.BALL_RECOVERY, Type.AERIAL_DUEL)
_FOULS = (Type.FOUL_COMMITTED, Type.FOULED)


@dataclass(frozen=True)
class Deeds:
    """Things that players did which are no involvements. `kind` says what each was."""

    match_id: Integers
    player_record_id: Integers
    is_home: Mask
    kind: Integers


@dataclass(frozen=True)
class Play:
    """Some matches' `actions`, in order of match_id. Each mask has a row for each action."""

    actions: Actions
    xg: Floats  # 0 for an action that is no shot
    post_shot_xg: Floats
    cards: Deeds  # the kind is 1 for a dismissal, and 0 for a caution
    keeping: Deeds  # the kind is a KeeperAction, and failed ones are left out

    def is_a(self, *types: Type) -> Mask:
        """Which actions have one of these types."""
        return is_any(self.actions.type_id, *types)

    def won(self, *types: Type) -> Mask:
        """Which actions have one of these types, and came off."""
        return self.is_a(*types) & self.actions.is_successful

    def lost(self, *types: Type) -> Mask:
        """Which actions have one of these types, and failed."""
        return self.is_a(*types) & ~self.actions.is_successful

    def has(self, trait: Trait) -> Mask:
        """Which actions have this trait."""
        return self.actions.has(trait)

    def restarts(self, *restarts: Restart) -> Mask:
        """Which actions put a dead ball back in play in one of these ways."""
        return is_any(self.actions.restart_id, *restarts)

    @cached_property
    def is_shot(self) -> Mask:
        """The shots other than penalties."""
        return self.actions.is_shot & ~self.actions.is_penalty

    @cached_property
    def is_saved(self) -> Mask:
        """The shots on target that did not go in."""
        return self.actions.is_on_target & ~self.actions.is_goal

    @cached_property
    def is_pass(self) -> Mask:
        """The passes of every kind, with crosses and restarts."""
        return self.is_a(*PASSES)

    @cached_property
    def is_completed(self) -> Mask:
        """The passes that found a teammate."""
        return self.won(*PASSES)

    @cached_property
    def is_open_play_pass(self) -> Mask:
        """The completed passes that were no restart."""
        return self.is_completed & self.restarts(Restart.OPEN_PLAY)

    @cached_property
    def is_long_pass(self) -> Mask:
        """The passes of over 30 yards."""
        return self.is_pass & (self.metres > LONG_METRES)

    @cached_property
    def is_launch(self) -> Mask:
        """The passes of over 40 yards."""
        return self.is_pass & (self.metres > LAUNCH_METRES)

    @cached_property
    def is_build_up_pass(self) -> Mask:
        """The passes from a side's own 60% of the pitch."""
        return self.is_pass & (self.actions.x <= PRESSED_X)

    @cached_property
    def is_own_goal(self) -> Mask:
        """The actions that score for the opponents."""
        return self.actions.ending_id == Ending.OWN_GOAL

    @cached_property
    def is_touch(self) -> Mask:
        """One action for each time that a player had the ball: a run counts with its end."""
        is_beaten = self.lost(Type.TACKLE)
        return ~(self.is_a(*_OFF_THE_BALL, *_FOULS) | is_beaten)

    @cached_property
    def metres(self) -> Floats:
        """How far the ball went, or 0 if that is unknown."""
        across = (self.actions.end_y - self.actions.y) * METRES_PER_Y
        return np.nan_to_num(np.hypot(self.metres_forward, across))

    @cached_property
    def metres_forward(self) -> Floats:
        """How far it went towards the opponents' goal line. Backwards is negative."""
        return np.nan_to_num(self.actions.end_x - self.actions.x) * METRES_PER_X

    @cached_property
    def enters_box(self) -> Mask:
        """The actions that take the ball from outside the opponents' penalty area into it."""
        return self.has(Trait.ENDS_IN_BOX) & ~self.has(Trait.IN_BOX)

    @cached_property
    def is_in_final_third(self) -> Mask:
        """The actions that start in the third nearest the opponents' goal."""
        return self.actions.x >= FINAL_THIRD_X

    @cached_property
    def enters_final_third(self) -> Mask:
        """The actions that take the ball into that third."""
        return ~self.is_in_final_third & (self.actions.end_x >= FINAL_THIRD_X)

    @cached_property
    def is_cross(self) -> Mask:
        """The crosses in open play, and the corners and wide free kicks that go into the box."""
        is_wide = np.abs(self.actions.y - 50) > CROSSING_WIDTH
        is_dead_ball = self.is_a(Type.CORNER, Type.FREE_KICK_PASS) & is_wide & self.enters_box
        return self.is_a(Type.CROSS) | is_dead_ball

    @cached_property
    def is_progressive_pass(self) -> Mask:
        """See the statistic `progressive_passes`."""
        actions, passes = self.actions, np.flatnonzero(self.is_completed)
        spell = pair(actions.match_id, actions.possession_id)[passes]
        furthest, reached = actions.x[passes], np.nan_to_num(actions.end_x[passes])
        for back in range(1, PASSES_LOOKED_BACK):
            earlier = np.where(spell[back:] == spell[:-back], reached[:-back], 0)
            furthest[back:] = np.maximum(furthest[back:], earlier)
        gains = np.zeros(len(actions), bool)
        gains[passes] = actions.end_x[passes] - furthest >= PROGRESS_X
        is_high_enough = actions.x >= DEFENDING_END_X
        return self.is_open_play_pass & is_high_enough & (gains | self.enters_box)

    @cached_property
    def is_progressive_carry(self) -> Mask:
        """See the statistic `progressive_carries`."""
        actions = self.actions
        gains = (actions.end_x - actions.x >= PROGRESS_X) & (actions.end_x >= HALFWAY_X)
        is_high_enough = actions.x >= DEFENDING_END_X
        return self.is_a(Type.BALL_CARRY) & (gains & is_high_enough | self.enters_box)

    @cached_property
    def is_from_set_piece(self) -> Mask:
        """See the statistic `set_piece_xg`."""
        actions = self.actions
        start = latest(~self.restarts(Restart.OPEN_PLAY) | actions.is_first)
        is_dead_ball = self.restarts(Restart.CORNER, Restart.FREE_KICK) & (actions.x >= HALFWAY_X)
        is_dead_ball |= self.restarts(Restart.THROW_IN) & self.enters_box
        is_soon = actions.clock_seconds - actions.clock_seconds[start] <= SET_PIECE_SECONDS
        return is_dead_ball[start] & actions.is_same_team(start) & is_soon

    @cached_property
    def gave_penalty(self) -> Mask:
        """Both halves of the foul before each penalty."""
        actions = self.actions
        found = np.zeros(len(actions), bool)
        kicks = np.flatnonzero(actions.is_penalty & ~actions.is_first)
        for back in (1, 2):
            found[kicks - back] = True
            kicks = kicks[~actions.is_first[kicks - back]]
        return found & self.is_a(*_FOULS)

    @cached_property
    def is_pressing(self) -> Mask:
        """The tackles, interceptions and fouls that a side makes outside its own 40%."""
        is_challenge = self.is_a(Type.TACKLE, Type.INTERCEPTION, Type.FOUL_COMMITTED)
        return is_challenge & ~self.has(Trait.MISSED_LUNGE) & (self.actions.x >= 100 - PRESSED_X)

    def set_up(self, worth: Floats | Mask) -> Floats:
        """For each action, the `worth` of the teammate's shot that it set up, or else 0."""
        actions = self.actions
        shots = np.flatnonzero(actions.assist_seq)
        wanted = pair(actions.match_id[shots], actions.assist_seq[shots])
        assists = find_sorted(pair(actions.match_id, actions.seq), wanted)
        return 1.0 * np.bincount(assists, worth[shots], len(actions) + 1)[:-1]
