"""A Markov model's stored paths, counts, values and impacts, as the arrays that its code takes."""

import numpy as np
import sqlalchemy as sa

from touchline.core.arrays import Floats
from touchline.core.vocabulary import Result, Type
from touchline.models.markov.encoding import encode_pair
from touchline.models.markov.impacts import Impact
from touchline.models.markov.value_iteration import Transitions
from touchline.models.markov.values import Steps, ValueFunction
from touchline.sql.copy import read_arrays, read_columns
from touchline.sql.tables.ratings import impacts

_PATH_ARRAYS = {
    "array[match_id]": "i4",
    "array[cardinality(moves)]": "i4",
    "moves": "i8",
    "actors": "i8",
}
_PATHS = "store.state_paths where settings_digest = %(digest)s and match_id = any(%(match_ids)s)"
_TRANSITIONS = """
    select
        cast(from_state_id as bigint), cast(type_id as bigint), cast(to_state_id as bigint),
        cast(next_sign as bigint), cast(occurrences as bigint)
    from store.transitions where fit_id = %(fit_id)s
"""
_STATES = """
    select state_id, reward, coalesce(smoothed_value, value), coalesce(swing, 0)
    from store.states where fit_id = %(fit_id)s order by state_id
"""
_PAIRS = """
    select cast(state_id as bigint), type_id, coalesce(smoothed_q_value, q_value)
    from store.state_action_pairs where fit_id = %(fit_id)s order by state_id, type_id
"""


def read_steps(connection: sa.Connection, digest: str, match_ids: list[int]) -> Steps:
    """These matches' paths through the model whose settings have this `digest`."""
    matches, lengths, moves, actors = read_arrays(
        connection, _PATH_ARRAYS, _PATHS, digest=digest, match_ids=match_ids
    )
    return Steps.unpack(np.repeat(matches, lengths), moves, actors)


def read_transitions(connection: sa.Connection, fit_id: int) -> Transitions:
    """The counts that SQL has made for a fit."""
    types = dict.fromkeys(Transitions.__dataclass_fields__, "i8")
    return Transitions(**read_columns(connection, _TRANSITIONS, types, fit_id=fit_id))


def read_value_function(connection: sa.Connection, fit_id: int) -> ValueFunction:
    """A fit's smoothed V and Q. A trained model's are empty."""
    state_types = {"states": "i4", "reward": "f8", "value": "f8", "swing": "f8"}
    pair_types = {"state_id": "i8", "action_id": "i2", "q_value": "f8"}
    states = read_columns(connection, _STATES, state_types, fit_id=fit_id)
    pairs = read_columns(connection, _PAIRS, pair_types, fit_id=fit_id)
    keys = encode_pair(pairs["state_id"], pairs["action_id"])
    return ValueFunction(**states, pairs=keys, q_value=pairs["q_value"])


def read_impacts(connection: sa.Connection, edition_id: int) -> dict[str, Floats]:
    """By metric, its Impact's weights at [type_id, result_id]; NaN for a type it does not value."""
    found: dict[str, Floats] = {}
    shape = max(Type) + 1, len(Result), len(Impact._fields)
    for row in connection.execute(impacts.select().filter_by(edition_id=edition_id)):
        weights = found.setdefault(row.metric, np.full(shape, np.nan))
        weights[row.type_id, row.result_id] = [getattr(row, name) for name in Impact._fields]
    return found
