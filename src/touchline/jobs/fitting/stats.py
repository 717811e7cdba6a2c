"""Count the statistics of a pool's new matches, and sum those of each season that has changed.

All of it is written in the transaction that publishes the ratings, so readers see both change at
once. A match is counted again only if it, the pool's xG or a definition has changed.
"""

import json
from typing import Any

import numpy as np
import sqlalchemy as sa

from touchline.core.arrays import Floats, Integers, find_sorted
from touchline.core.vocabulary import Recorded
from touchline.jobs.fitting.plan import FitTask
from touchline.models import xg
from touchline.models.actions import Actions
from touchline.models.stats import regulars
from touchline.models.stats.play import Deeds, Play
from touchline.models.stats.players import PLAYER_STATS
from touchline.models.stats.statistic import REVISION, Count
from touchline.models.stats.tally import Tally
from touchline.models.stats.teams import TEAM_STATS
from touchline.sql.actions import read_actions
from touchline.sql.copy import copy_columns, read_columns
from touchline.sql.queries import query
from touchline.sql.stat_columns import counts
from touchline.sql.tables import stats as tables
from touchline.sql.tables.fits import trained_fits

_DEED = {"match_id": "i4", "player_record_id": "i4", "is_home": "?", "kind": "i4"}
_CARDS = """
    select match_id, coalesce(record_id, 0), is_home, cast(is_dismissal as integer)
    from store.cards
    join store.deliveries as d using (match_id)
    left join store.player_records as player
        on (player.provider, player.provider_id) = (d.provider, provider_player_id)
    where match_id = any(%(match_ids)s)
"""
_KEEPING = """
    select match_id, coalesce(player_record_id, 0), is_home, cast(action_id as integer)
    from store.keeper_actions
    where match_id = any(%(match_ids)s) and is_successful
"""
_APPEARANCE = {
    **dict.fromkeys(["match_id", "player_record_id", "first_seq", "last_seq"], "i4"),
    **dict.fromkeys(["minutes_in_possession", "minutes_out_of_possession"], "f4"),
    "is_home": "?",
}
_APPEARANCES = """
    select
        match_id, player_record_id, coalesce(first_seq, 0), coalesce(last_seq, 0),
        coalesce(minutes_in_possession, 'NaN'), coalesce(minutes_out_of_possession, 'NaN'), is_home
    from store.appearances
    where match_id = any(%(match_ids)s)
    order by match_id, player_record_id
"""
_MATCH = {"match_id": "i4", "recorded": "i4"}
_MATCHES = """
    select match_id, recorded from store.matches
    where match_id = any(%(match_ids)s)
    order by match_id
"""
_BY_MATCH = (
    tables.player_match_stats,
    tables.team_match_stats,
    tables.pass_maps,
    tables.shot_chances,
)


def count_matches(connection: sa.Connection, task: FitTask) -> None:
    """Bring the statistics of a pool's matches up to date. `task` has the pool's fit of xg."""
    learned = connection.scalar(sa.select(trained_fits.c.learned).filter_by(fit_id=task.fit_id))
    counting = f"{REVISION} {json.dumps(learned)}"  # a new fit may well have learned the same
    due = connection.execute(query("stats_due"), {"pool": task.pool, "counting": counting}).all()
    for table in _BY_MATCH:
        connection.execute(table.delete().where(table.c.match_id.in_([m.match_id for m in due])))
    match_ids = [match.match_id for match in due if not match.is_held]
    connection.execute(query("map_passes"), {"match_ids": match_ids})
    for actions in read_actions(connection, match_ids):
        _count_batch(connection, actions, learned)


def _count_batch(connection: sa.Connection, actions: Actions, learned: dict[str, Any]) -> None:
    wanted = {"match_ids": np.unique(actions.match_id).tolist()}
    matches = read_columns(connection, _MATCHES, _MATCH, **wanted)
    played = read_columns(connection, _APPEARANCES, _APPEARANCE, **wanted)
    cards = Deeds(**read_columns(connection, _CARDS, _DEED, **wanted))
    keeping = Deeds(**read_columns(connection, _KEEPING, _DEED, **wanted))
    before, after = xg.chances(learned, actions)
    play = Play(actions, np.nan_to_num(before), np.nan_to_num(after), cards, keeping)

    def if_recorded(needs: Recorded, match_id: Integers, values: Floats) -> Floats:
        recorded = matches["recorded"][find_sorted(matches["match_id"], match_id)]
        return np.where(recorded & needs.value == needs.value, values, np.nan)

    def counted(stats: list[Count], by: Tally) -> dict[str, Floats]:
        return {s.name: if_recorded(s.needs, by.match_id, s.count(play, by)) for s in stats}

    by_player = Tally(
        play,
        match_id=played["match_id"],
        who=played["player_record_id"],
        is_home=played["is_home"],
        first_seq=played["first_seq"],
        last_seq=played["last_seq"],
    )
    players = played | counted(counts(PLAYER_STATS), by_player)
    copy_columns(connection, tables.player_match_stats, players)

    by_side = Tally.by_side(play, matches["match_id"])
    sides = {"match_id": by_side.match_id, "is_home": by_side.is_home}
    copy_columns(connection, tables.team_match_stats, sides | counted(counts(TEAM_STATS), by_side))

    shot = actions.is_shot
    shots = {"match_id": actions.match_id[shot], "seq": actions.seq[shot], "xg": before[shot]}
    post_shot_xg = if_recorded(Recorded.GOAL_MOUTH, actions.match_id[shot], after[shot])
    copy_columns(connection, tables.shot_chances, shots | {"post_shot_xg": post_shot_xg})


def sum_seasons(connection: sa.Connection) -> None:
    """Sum the players' and teams' seasons, and rank the regulars. The season ratings come first."""
    connection.execute(
        query("sum_stats"),
        {
            "regular_minutes": regulars.MINUTES,
            "regular_share": regulars.SHARE_OF_MINUTES,
            "fewest_matches": regulars.FEWEST_TEAM_MATCHES,
            "fewest_peers": regulars.FEWEST_PEERS,
            "smallest_group": regulars.SMALLEST_GROUP,
        },
    )
