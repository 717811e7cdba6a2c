"""Tracking and play-by-play come in either order. A game is cut once both are stored."""

import logging

import numpy as np
import sqlalchemy as sa

from touchline.sql.copy import copy_columns
from touchline.sql.frames import frame
from touchline.systems.basketball import tables
from touchline.systems.basketball.readers.cutting import cut_game
from touchline.systems.basketball.readers.possessions import Tape, possession_columns

FEWEST_FOUND = 0.5  # of the terminal actions, below which the user is warned

_DUE = sa.text("""
    select g.game_id, provider_match_id, l.game_id as log_id, l.digest
    from store.basketball_games as g
    left join store.basketball_logs as l using (provider, provider_match_id)
    where (l.digest is null or log_digest is distinct from l.digest)
        and exists (select from store.basketball_tapes where game_id = g.game_id)
""")

log = logging.getLogger(__name__)


def cut_due_games(connection: sa.Connection) -> None:
    for game in connection.execute(_DUE).all():
        if not game.log_id:
            log.warning("Game %s waits for its play-by-play.", game.provider_match_id)
            continue
        stored = tables.tapes.select().filter_by(game_id=game.game_id).order_by(tables.tapes.c.tape)
        tapes = [
            Tape(
                tape.period,
                tape.game_clock,
                np.array(tape.player_numbers),
                (np.array(tape.xs) + 1j * np.array(tape.ys)).reshape(-1, 11),
                np.array(tape.heights),
                np.array(tape.shot_clocks),
            )
            for tape in connection.execute(stored)
        ]
        plays = frame(
            connection,
            "select * from store.basketball_plays where game_id = :id order by seq",
            id=game.log_id,
        )
        players = frame(
            connection,
            "select * from store.basketball_players where game_id = :id",
            id=game.game_id,
        )
        for table in (tables.possessions, tables.values, tables.actions, tables.defence):
            connection.execute(table.delete().filter_by(game_id=game.game_id))
        if cuts := list(cut_game(tapes, plays, players)):
            copy_columns(
                connection, tables.possessions, possession_columns(cuts) | {"game_id": game.game_id}
            )
        if len(cuts) < FEWEST_FOUND * (logged := (plays.terminal_id > 0).sum()):
            log.warning(
                "Game %s: only %d of %d plays are in the tracking.",
                game.provider_match_id,
                len(cuts),
                logged,
            )
        this = tables.games.update().filter_by(game_id=game.game_id)
        connection.execute(this, {"log_digest": game.digest, "valued_by": []})
        connection.commit()
