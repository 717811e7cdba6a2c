"""Stored involvements, as the arrays that xT, xG and VAEP take."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from touchline.core.vocabulary import Type
from touchline.models.actions import Actions
from touchline.sql.copy import read_columns

MATCHES_AT_ONCE = 100
_TYPES = {
    **dict.fromkeys(["match_id", "seq", "player_record_id"], "i4"),
    **dict.fromkeys(["clock_seconds", "x", "y", "end_x", "end_y"], "f4"),
    **dict.fromkeys(["period", "type_id", "restart_id", "ending_id", "home_lead"], "i2"),
    **dict.fromkeys(["is_home", "is_successful"], "?"),
}
_ACTIONS = f"""
    select action.*
    from unnest(%(match_ids)s) as wanted (match_id)
    cross join lateral (
        select
            match_id, seq, coalesce(player_record_id, 0), clock_seconds, x, y,
            coalesce(end_x, 'NaN'), coalesce(end_y, 'NaN'), period, type_id, restart_id, ending_id,
            home_lead, is_home, is_successful
        from store.involvements
        where match_id = wanted.match_id and type_id <> {Type.BALL_RECEIVED:d}
        order by seq
    ) as action
"""


def read_actions(connection: sa.Connection, match_ids: Sequence[int]) -> Iterator[Actions]:
    """These matches' involvements, without receptions, in the order of `match_ids`.

    They come a batch at a time, so that memory does not grow with the pool.
    """
    for start in range(0, len(match_ids), MATCHES_AT_ONCE):
        batch = list(match_ids[start : start + MATCHES_AT_ONCE])
        if len(actions := Actions(**read_columns(connection, _ACTIONS, _TYPES, match_ids=batch))):
            yield actions
