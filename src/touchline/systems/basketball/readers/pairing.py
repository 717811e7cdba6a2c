"""Tracking and play-by-play come in either order. A game is segmented once both are stored."""

import logging

import numpy as np
import sqlalchemy as sa

from touchline.sql.copy import copy_columns
from touchline.sql.frames import frame
from touchline.systems.basketball import tables
from touchline.systems.basketball.readers.possessions import Tape, possession_columns
from touchline.systems.basketball.readers.segmentation import segment_game
from touchline.systems.basketball.vocabulary import SLOTS

MIN_SHARE_FOUND = 0.5  # of the terminal actions, below which the user is warned

_PENDING = sa.text("""
    select g.game_id, provider_match_id, l.game_id as log_id, l.digest
    from store.basketball_games as g
    left join store.basketball_logs as l using (provider, provider_match_id)
    where (l.digest is null or log_digest is distinct from l.digest)
        and exists (select from store.basketball_tapes where game_id = g.game_id)
""")
_PLAYS = "select * from store.basketball_plays where game_id = :id order by seq"
_PLAYERS = "select * from store.basketball_players where game_id = :id"

log = logging.getLogger(__name__)


def segment_pending_games(connection: sa.Connection) -> None:
    """Cut into possessions each tracked game whose play-by-play is new or has changed.

    Each game is committed by itself, and loses any values that it had.
    """
    for game in connection.execute(_PENDING).all():
        if not game.log_id:
            log.warning("Game %s waits for its play-by-play.", game.provider_match_id)
            continue
        tapes = _read_tapes(connection, game.game_id)
        plays = frame(connection, _PLAYS, id=game.log_id)
        players = frame(connection, _PLAYERS, id=game.game_id)
        for table in (tables.possessions, tables.values, tables.actions, tables.defence):
            connection.execute(table.delete().filter_by(game_id=game.game_id))
        segments = list(segment_game(tapes, plays, players))
        if segments:
            columns = possession_columns(segments) | {"game_id": game.game_id}
            copy_columns(connection, tables.possessions, columns)
        logged = (plays.terminal_id > 0).sum()
        if len(segments) < MIN_SHARE_FOUND * logged:
            message = "Game %s: only %d of %d plays are in the tracking."
            log.warning(message, game.provider_match_id, len(segments), logged)
        update = tables.games.update().filter_by(game_id=game.game_id)
        connection.execute(update, {"log_digest": game.digest, "valued_by": []})
        connection.commit()


def _read_tapes(connection: sa.Connection, game_id: int) -> list[Tape]:
    query = tables.tapes.select().filter_by(game_id=game_id).order_by(tables.tapes.c.tape)
    return [
        Tape(
            row.period,
            row.game_clock,
            np.array(row.player_numbers),
            (np.array(row.xs) + 1j * np.array(row.ys)).reshape(-1, SLOTS),
            np.array(row.heights),
            np.array(row.shot_clocks),
        )
        for row in connection.execute(query)
    ]
