"""Stored involvements, as the arrays that xT, xG, VAEP and the statistics take."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from touchline.core.vocabulary import Type
from touchline.models.actions import Actions
from touchline.sql.copy import read_columns

MATCHES_AT_ONCE = 100
# By field of Actions, its SQL and NumPy's name for its type.
_FIELDS = {
    **{name: (name, "i4") for name in ("match_id", "seq", "traits")},
    **{name: (name, "f4") for name in ("clock_seconds", "x", "y")},
    **{
        name: (name, "i2") for name in ("period", "type_id", "restart_id", "ending_id", "home_lead")
    },
    **{name: (name, "?") for name in ("is_home", "is_successful")},
    **{
        name: (f"coalesce({name}, 0)", "i4")
        for name in (
            "player_record_id",
            "receiver_record_id",
            "possession_id",
            "outcome_id",
            "assist_seq",
        )
    },
    **{name: (f"coalesce({name}, 'NaN')", "f4") for name in ("end_x", "end_y", "goal_y", "goal_z")},
}
_ACTIONS = f"""
    select action.*
    from unnest(%(match_ids)s) as wanted (match_id)
    cross join lateral (
        select {", ".join(sql for sql, _ in _FIELDS.values())}
        from store.involvements
        left join store.shots using (match_id, seq)
        where match_id = wanted.match_id and type_id <> {Type.BALL_RECEIVED:d} and {{filter}}
        order by seq
    ) as action
"""
# Going back two reaches the action before, even if a reception comes between.
_NEAR_SHOTS = f"""
    seq = any(array(
        select seq - back from store.involvements, unnest(array[0, 1, 2]) as back
        where match_id = wanted.match_id and type_id in ({Type.SHOT:d}, {Type.HEADED_SHOT:d})
    ))
"""


def read_actions(
    connection: sa.Connection, match_ids: Sequence[int], model: str | None = None
) -> Iterator[Actions]:
    """These matches' involvements, without receptions, in the order of `match_ids`.

    They come a batch at a time, so that memory does not grow with the pool. If they are for the
    `model` xg, only the shots are read, each with the action before it.
    """
    query = _ACTIONS.format(filter=_NEAR_SHOTS if model == "xg" else "true")
    types = {name: type for name, (_, type) in _FIELDS.items()}
    for start in range(0, len(match_ids), MATCHES_AT_ONCE):
        batch = list(match_ids[start : start + MATCHES_AT_ONCE])
        if len(actions := Actions(**read_columns(connection, query, types, match_ids=batch))):
            yield actions
