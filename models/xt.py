"""Expected threat (Singh, 2019): the chance of scoring before the ball is lost, cell by cell."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from touchline.core.arrays import Floats, Integers, Mask
from touchline.core.vocabulary import Restart, Type
from touchline.models.actions import Actions, ActionValues
from touchline.models.markov.value_iteration import Transitions, value_iteration

COLUMNS = 16  # along the pitch
ROWS = 12  # across it
_CELLS = COLUMNS * ROWS
# Each cell is a state, and the two absorbing states are numbered after them.
_GOAL = _CELLS
_LOST = _CELLS + 1
_MOVES = (Type.PASS, Type.LONG_PASS, Type.CROSS, Type.BALL_CARRY)


def train(batches: Iterable[Actions]) -> dict[str, Any]:
    """Find each cell's threat from open play. The result has it as `threat[column][row]`.

    From a cell, a shot or a move leads to a goal, to another cell, or to losing the ball. So
    threat(c) = P(goal | c) + the sum over cells d of P(completed move to d | c) x threat(d).
    """
    counts = np.zeros((_CELLS, _LOST + 1), np.int64)
    for actions in batches:
        is_shot = actions.is_shot & (actions.restart_id == Restart.OPEN_PLAY)
        is_move, is_completed = _moves(actions)
        start, end = _cell(actions.x, actions.y), _cell(actions.end_x, actions.end_y)
        outcome = np.select([is_completed, is_shot & actions.is_goal], [end, _GOAL], _LOST)
        is_counted = is_shot | is_move
        np.add.at(counts, (start[is_counted], outcome[is_counted]), 1)

    from_state, to_state = counts.nonzero()
    transitions = Transitions(
        from_state=from_state,
        action=np.zeros_like(from_state),
        to_state=to_state,
        next_sign=np.ones_like(from_state),
        occurrences=counts[from_state, to_state],
    )
    values = value_iteration(transitions, {_GOAL: 1, _LOST: 0})
    threat = np.bincount(values.states, values.value)[:_CELLS]  # 0 for a cell that was never seen
    return {"threat": threat.reshape(COLUMNS, ROWS).tolist()}


def rate(learned: dict[str, Any], actions: Actions) -> dict[str, ActionValues]:
    """A completed move earns the threat where it ends less that where it starts, in goals.

    `learned` is what `train` returned. No other action is valued.
    """
    threat = np.ravel(learned["threat"])
    _, is_completed = _moves(actions)
    before = threat[_cell(actions.x, actions.y)]
    after = threat[_cell(actions.end_x, actions.end_y)]
    return {"xt": ActionValues(before, np.where(is_completed, after, np.nan))}


def _moves(actions: Actions) -> tuple[Mask, Mask]:
    """Which actions are passes or carries in open play, and which of those were completed.

    A completed one whose end is unknown is left out of both.
    """
    is_move = np.isin(actions.type_id, _MOVES) & (actions.restart_id == Restart.OPEN_PLAY)
    is_move &= actions.has_end | ~actions.is_successful
    return is_move, is_move & actions.is_successful


def _cell(x: Floats, y: Floats) -> Integers:
    """The number of the cell that each point is in. An unknown coordinate counts as 0."""
    column = (np.nan_to_num(x) * COLUMNS / 100).astype(int).clip(max=COLUMNS - 1)
    row = (np.nan_to_num(y) * ROWS / 100).astype(int).clip(max=ROWS - 1)
    return column * ROWS + row
