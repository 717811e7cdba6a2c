"""Tracked matches in, and the risk and reward of their passes out."""

import logging
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import sqlalchemy as sa

from touchline.core.progress import Progress
from touchline.etl.documents import Document, Rejection, printable
from touchline.etl.feed import FeedError
from touchline.etl.loading.file_log import FileLog
from touchline.jobs.runs import RunReport, recorded
from touchline.sql.copy import Ragged, copy_columns, read_arrays, read_columns
from touchline.sql.database import job_lock
from touchline.sql.schema import writing
from touchline.systems.passes import tables
from touchline.systems.passes.models.frames import Frames
from touchline.systems.passes.readers import freeze_frames
from touchline.systems.passes.readers.continuous import read_match
from touchline.systems.passes.vocabulary import SIDE
from touchline.systems.shared import trained
from touchline.systems.shared.job import System
from touchline.systems.shared.learning import Trained

NAME = "passes"
_NUMBERS = {"seq": "i4", "period": "i2", "seconds": "f8", "side": "i2"}
_NUMBERS |= {f"{who}_number": "i2" for who in ("actor", "target", "receiver")}
_FLAGS = ["is_pass", "is_completed", "is_first_time", "is_header", "led_to_shot"]

log = logging.getLogger(__name__)


def track(
    engine: sa.Engine,
    provider: str,
    files: Sequence[Path],
    events: Sequence[Path],
    event_provider: str | None,
    labels: Mapping[str, str | None],
) -> RunReport:
    """Load one match from a provider's own files. The ledger knows it by the first of them."""
    with (
        recorded(engine, "passes track", [*files, *events]) as (run_id, report),
        job_lock(engine, shared=True) as connection,
    ):
        ledger, path = FileLog(connection, files[:1], forget=True), printable(files[0].resolve())
        saved_at = datetime.fromtimestamp(max(f.stat().st_mtime for f in [*files, *events]), UTC)
        try:
            game = read_match(
                provider.lower(), files, events, event_provider and event_provider.lower(), labels
            )
            report.loading.outcomes[game.store(engine, Document(path, b"", saved_at))] += 1
        except FeedError as error:
            ledger.reject(Rejection(path, error))
        ledger.save(connection, run_id)
        report.loading.rejections = ledger.rejections
    return report


def fit(engine: sa.Engine, progress: Progress) -> list[str]:
    """Every pass is valued afresh whenever a match has come, changed or gone."""
    with writing(engine) as connection:
        stored = tables.games.select().order_by(*tables.games.c["provider", "provider_match_id"])
        games = connection.execute(stored).all()
        inputs = [f"{game.game_id} {game.digest} {game.loaded_at.timestamp()}" for game in games]
        last = trained.find(connection, NAME, "blocks")
        if inputs == (last.learned["inputs"] if last else []):
            return []
        trained.forget(connection, NAME)
        if not games:
            return []
        from touchline.systems.passes.models.valuation import (
            learn,  # loads scikit-learn and LightGBM
        )

        matches = {game.game_id: read_frames(connection, game.game_id) for game in games}
        progress("Learning", 0, len(matches))
        valuer = learn(matches)
        connection.execute(tables.values.delete())
        for done, (game_id, frames) in enumerate(matches.items()):
            progress("Valuing passes", done, len(matches))
            values = valuer.value(game_id, frames) | {"game_id": game_id}
            options = {
                name: Ragged.whole(values[name]) for name in ("option_risks", "option_rewards")
            }
            copy_columns(connection, tables.values, values | options)
        _store_formations(connection, matches)
        blocks = {"centres": valuer.block_centres.tolist(), "inputs": inputs}
        trained.save(connection, NAME, "blocks", Trained(blocks, (), list(matches)))
        for name, model in valuer.chances.items():
            trained.save(
                connection, NAME, name, Trained(model.learned, model.scores, list(model.folds))
            )
        for name in {"risk", "reward"} - valuer.chances.keys():
            log.warning("Too few passes have a target and each outcome to learn %s from.", name)
        connection.exec_driver_sql(
            "analyze store.pass_actions, store.pass_values, store.pass_players"
        )
    return list(valuer.chances)


def read_frames(connection: sa.Connection, game_id: int) -> Frames:
    source = f"store.pass_actions where game_id = {game_id:d} order by seq"
    types = _NUMBERS | dict.fromkeys(_FLAGS, "b1")
    ends = {f"coalesce(end_{axis}, 'nan')": "f4" for axis in "xy"}
    columns = read_columns(
        connection, f"select {', '.join(types | ends)} from {source}", types | ends
    )
    end_x, end_y = map(columns.pop, ends)
    arrays = {"player_numbers": "i2"} | dict.fromkeys(["xs", "ys", "vxs", "vys"], "f4")
    numbers, x, y, vx, vy = (
        a.reshape(-1, 2 * SIDE) for a in read_arrays(connection, arrays, source)
    )
    return Frames(
        **columns,
        end=end_x + 1j * end_y,
        player_numbers=numbers,
        at=x + 1j * y,
        velocity=vx + 1j * vy,
    )


def _store_formations(connection: sa.Connection, matches: Mapping[int, Frames]) -> None:
    from touchline.systems.passes.models import formations

    every = product(matches, (0, 1), (True, False))
    found = {key: it for key in every if (it := formations.formation(matches[key[0]], *key[1:]))}
    clusters = formations.clusters([formation.roles for formation in found.values()])
    connection.execute(tables.formations.delete())
    for (key, formation), cluster in zip(found.items(), clusters, strict=True):
        rows: dict[str, Any] = dict(zip(("game_id", "side", "has_ball"), key, strict=True)) | {
            "role_number": np.arange(1, formations.ROLES + 1),
            "shape": [formations.shape(formation.roles)] * formations.ROLES,
            "cluster": cluster,
            "frames": formation.frames,
            "x": formation.roles.real,
            "y": formation.roles.imag,
            "x_spread": formation.spreads.real,
            "y_spread": formation.spreads.imag,
            "player_number": formation.player_numbers,
        }
        copy_columns(connection, tables.formations, rows)


SYSTEM = System(NAME, freeze_frames.FORMAT, tables.games, fit)
