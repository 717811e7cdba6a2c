"""A Markov model's stored paths, values and impacts, as arrays."""

import numpy as np
import sqlalchemy as sa

from touchline.models.impacts import Impact
from touchline.models.markov import SHARED
from touchline.models.value_iteration import Floats
from touchline.models.worth import Steps, Worth
from touchline.sql.copy import read_arrays, read_columns
from touchline.sql.tables.ratings import impacts
from touchline.sql.vocabulary import Result, Type

_STEP = {"array[match_id, cardinality(moves)]": "i4", "moves": "i8", "actors": "i8"}
_PATHS = "store.state_paths where settings_digest = %(digest)s and match_id = any(%(match_ids)s)"
_STATES = """
    select state_id, reward, coalesce(smoothed_value, value), coalesce(swing, 0)
    from store.states where fit_id = %(fit_id)s order by 1
"""
_PAIRS = f"""
    select cast(state_id as bigint) * {SHARED} + type_id, coalesce(smoothed_q_value, q_value)
    from store.state_action_pairs where fit_id = %(fit_id)s order by 1
"""


def read_steps(connection: sa.Connection, digest: str, match_ids: list[int]) -> Steps:
    """Unpacked as the SQL function store.steps does it."""
    matches, moves, actors = read_arrays(
        connection, _STEP, _PATHS, digest=digest, match_ids=match_ids
    )
    low = actors.astype(np.int32)
    return Steps(
        match_id=np.repeat(matches[::2], matches[1::2]),
        player_record_id=(actors >> 32).astype(np.int32),
        state=(moves >> 32).astype(np.int32),
        action=(low >> 8 & 255).astype(np.int16),
        next_state=moves.astype(np.int32),
        next_sign=(1 - 2 * (low & 1)).astype(np.int8),
        actor_sign=(1 - (low & 2)).astype(np.int8),
        result_id=(low >> 2 & 63).astype(np.int8),
    )


def read_worth(connection: sa.Connection, fit_id: int) -> Worth:
    states = {"states": "i4", "reward": "f8", "value": "f8", "swing": "f8"}
    return Worth(
        **read_columns(connection, _STATES, states, fit_id=fit_id),
        **read_columns(connection, _PAIRS, {"pairs": "i8", "q_value": "f8"}, fit_id=fit_id),
    )


def read_impacts(connection: sa.Connection, edition_id: int) -> dict[str, Floats]:
    """For each metric, an Impact by type and result. NaN for a type that it does not value."""
    found: dict[str, Floats] = {}
    shape = max(Type) + 1, len(Result), len(Impact._fields)
    for row in connection.execute(impacts.select().filter_by(edition_id=edition_id)):
        weights = found.setdefault(row.metric, np.full(shape, np.nan))
        weights[row.type_id, row.result_id] = [getattr(row, name) for name in Impact._fields]
    return found
