"""Expected threat (Singh, 2019): the chance of scoring before the ball is lost, cell by cell."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask
from touchline.core.vocabulary import Restart, Type
from touchline.models.actions import Actions, ActionValues
from touchline.models.markov.value_iteration import Transitions, value_iteration

COLUMNS, ROWS = 16, 12
_GOAL, _LOST = COLUMNS * ROWS, COLUMNS * ROWS + 1
_MOVES = (Type.PASS, Type.LONG_PASS, Type.CROSS, Type.BALL_CARRY)


def train(batches: Iterable[Actions]) -> dict[str, Any]:
    counts = np.zeros((COLUMNS * ROWS, _LOST + 1), np.int64)
    for actions in batches:
        is_shot = actions.is_shot & (actions.restart_id == Restart.OPEN_PLAY)
        is_move, is_completed = _moves(actions)
        end = _cell(actions.end_x, actions.end_y)
        to = np.select([is_completed, is_shot & actions.is_goal], [end, _GOAL], _LOST)
        is_counted = is_shot | is_move
        np.add.at(counts, (_cell(actions.x, actions.y)[is_counted], to[is_counted]), 1)
    start, to = counts.nonzero()
    steps = Transitions(start, np.zeros_like(start), to, np.ones_like(start), counts[start, to])
    found = value_iteration(steps, {_GOAL: 1, _LOST: 0})
    threat = np.bincount(found.states, found.value)[:_GOAL]
    return {"threat": threat.reshape(COLUMNS, ROWS).tolist()}


def rate(learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]:
    threat = np.ravel(learned["threat"])
    after = np.where(_moves(actions)[1], threat[_cell(actions.end_x, actions.end_y)], np.nan)
    return {"xt": ActionValues(threat[_cell(actions.x, actions.y)], after)}


def _moves(actions: Actions) -> tuple[Mask, Mask]:
    """Open play's passes and carries, and those of them that are known to have arrived."""
    is_move = np.isin(actions.type_id, _MOVES) & (actions.restart_id == Restart.OPEN_PLAY)
    has_end = ~np.isnan(actions.end_x + actions.end_y)
    is_move &= has_end | ~actions.is_successful
    return is_move, is_move & actions.is_successful


def _cell(x: Floats, y: Floats) -> Integers:
    column = (np.nan_to_num(x) * COLUMNS / 100).astype(int).clip(max=COLUMNS - 1)
    return column * ROWS + (np.nan_to_num(y) * ROWS / 100).astype(int).clip(max=ROWS - 1)
