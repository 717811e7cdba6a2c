"""The models again, slowly and plainly, from the thesis and not from our SQL."""

from collections import Counter
from itertools import groupby

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

CONTEXT = ("team", "match_status", "period", "zone", "restart")
INVOLVEMENTS = """
    select match_id, period, minute, is_home, type, x, y, end_x, end_y, restart, possession,
        ball_x, ball_y, ending
    from involvements
    order by match_id, seq
"""


def count_by_hand(db, settings):
    counts = Counter()
    rows = db.sql(INVOLVEMENTS).itertuples()
    for _, match in groupby(rows, lambda row: row.match_id):
        steps, lead = [], 0
        for row in match:
            if settings["kind"] == "chain" or row.type not in ("ball_received", "fouled"):
                steps.append((row, _state(row, lead, settings)))
            lead += {"goal": 1, "own_goal": -1}.get(row.ending, 0) * (1 if row.is_home else -1)
        for (row, state), (after, next_state) in zip(
            steps, [*steps[1:], (None, None)], strict=True
        ):
            absorbed = _absorbing(row, settings)
            turns = not absorbed and settings["view"] == "actor" and after.is_home != row.is_home
            counts[state, _action(row, settings), absorbed or next_state, -1 if turns else 1] += 1
    return counts


def _state(row, lead, settings):
    is_chain, is_folded = settings["kind"] == "chain", settings["view"] == "actor"
    actor, other = (
        ("own", "opponent") if is_folded else ("home", "away") if row.is_home else ("away", "home")
    )
    team = actor if is_chain else {"own": actor, "opponent": other, "none": "none"}[row.possession]
    x, y = (
        float(np.float32(value))
        for value in ((row.x, row.y) if is_chain else (row.ball_x, row.ball_y))
    )
    viewer = team if team != "none" else "own" if is_folded else "home"
    if viewer != actor:
        x, y = 100 - x, 100 - y
    minute = min(row.minute, 44) if row.period == 1 else row.minute
    found = {
        "team": team,
        "match_status": int(np.sign(-lead if is_folded and not row.is_home else lead)),
        "period": sum(minute >= start for start in settings["periods"]),
        "restart": row.restart,
        "zone": _zone(x, y, **settings["zones"]),
    }
    context = [found[name] if name in settings["context"] else None for name in CONTEXT]
    return (*context, _action(row, settings) if is_chain else None)


def _action(row, settings):
    if not settings["directions"] or row.type not in ("pass", "long_pass"):
        return row.type
    x, y, end_x, end_y = np.float32([row.x, row.y, row.end_x, row.end_y])
    along, across = 105 * float(end_x - x), 68 * abs(float(end_y - y))
    way = "forward" if along > across else "backward" if -along > across else "sideways"
    return f"{row.type}_{way}"


def _zone(x, y, columns, own_rows, attacking_rows):
    rows = [own_rows] * (columns // 2) + [attacking_rows] * (columns // 2)
    column = sum(x * columns >= 100 * edge for edge in range(1, columns))
    row = sum((100 - y) * rows[column] >= 100 * edge for edge in range(1, rows[column]))
    return sum(rows[:column]) + row + 1


def _absorbing(row, settings):
    if row.ending in ("goal", "own_goal"):
        if settings["view"] == "actor":
            return "goal_for" if row.ending == "goal" else "goal_against"
        return "home_goal" if row.is_home == (row.ending == "goal") else "away_goal"
    candidates = ["keeper_control", "ball_out"] if row.ending == "goal_kick" else [row.ending]
    return next(
        (name for name in candidates if name in ["period_end", *settings["absorbing"]]), None
    )


def stored_counts(db, fit_id):
    with db.engine.connect() as connection:
        states = {
            row.state_id: row.absorbing
            or (row.team, row.match_status, row.period, row.zone, row.restart, row.type)
            for row in connection.exec_driver_sql(
                "select * from states where fit_id = %s", (fit_id,)
            )
        }
    rows = db.rows(
        "select from_state_id, action, to_state_id, next_sign, occurrences "
        "from transitions where fit_id = %(id)s",
        id=fit_id,
    )
    return {(states[start], action, states[end], sign): n for start, action, end, sign, n in rows}


def largest_error(db, fit_id):
    """How far the stored V and Q are from a direct sparse solve of the stored counts."""
    states, steps, pairs = (
        db.sql(f"select * from {view} where fit_id = %(id)s order by 4", id=fit_id)
        for view in ("states", "transitions", "state_action_pairs")
    )
    start, end = np.searchsorted(states.state_id, [steps.from_state_id, steps.to_state_id])
    weights = steps.next_sign * steps.occurrences
    step = sparse.csc_array(
        (weights / states.occurrences.to_numpy()[start], (start, end)), shape=(len(states),) * 2
    )
    reward = states.reward.to_numpy()
    v = spsolve(sparse.eye_array(len(states), format="csc") - step, step @ reward)
    earned = (weights * (reward + v)[end]).groupby([steps.from_state_id, steps.action]).sum()
    pairs = pairs.set_index(["state_id", "action"]).loc[earned.index]
    q = earned.to_numpy() / pairs.occurrences.to_numpy()
    return max(np.abs(v - states.value).max(), np.abs(q - pairs.q_value.to_numpy()).max())
