"""Tracked matches in, and the risk and reward of their passes out."""

import logging
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from itertools import product
from pathlib import Path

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
from touchline.systems.passes.vocabulary import TEAM_SIZE
from touchline.systems.shared import model_store
from touchline.systems.shared.job import System
from touchline.systems.shared.training import TrainedModel

NAME = "passes"
# Columns of pass_actions, with the NumPy type that each is read as.
_NUMBERS = {"seq": "i4", "period": "i2", "seconds": "f8", "side": "i2"}
_NUMBERS |= dict.fromkeys(["actor_number", "target_number", "receiver_number"], "i2")
_FLAGS = dict.fromkeys(
    ["is_pass", "is_completed", "is_first_time", "is_header", "led_to_shot"], "b1"
)
_ENDS = {"coalesce(end_x, 'nan')": "f4", "coalesce(end_y, 'nan')": "f4"}
_ARRAYS = {"player_numbers": "i2", "xs": "f4", "ys": "f4", "vxs": "f4", "vys": "f4"}

log = logging.getLogger(__name__)


def track(
    engine: sa.Engine,
    provider: str,
    files: Sequence[Path],
    events: Sequence[Path],
    event_provider: str | None,
    labels: Mapping[str, str | None],
) -> RunReport:
    """Load one match from a provider's own files. The file log knows it by the first of them.

    `labels` may give the match, the competition and the season to file it under.
    """
    with (
        recorded(engine, "passes track", [*files, *events]) as (run_id, report),
        job_lock(engine, shared=True) as connection,
    ):
        file_log = FileLog(connection, files[:1], forget=True)
        path = printable(files[0].resolve())
        saved_at = datetime.fromtimestamp(max(f.stat().st_mtime for f in [*files, *events]), UTC)
        try:
            game = read_match(
                provider.lower(), files, events, event_provider and event_provider.lower(), labels
            )
            outcome = game.store(engine, Document(path, b"", saved_at))
            report.loading.outcomes[outcome] += 1
        except FeedError as error:
            file_log.reject(Rejection(path, error))
        file_log.save(connection, run_id)
        report.loading.rejections = file_log.rejections
    return report


def fit(engine: sa.Engine, progress: Progress) -> list[str]:
    """Train again and value every pass, if any match has come, changed or gone since last time.

    Returns the names of the models that were trained: "risk", "reward", both or neither.
    """
    with writing(engine) as connection:
        stored = tables.games.select().order_by(*tables.games.c["provider", "provider_match_id"])
        games = connection.execute(stored).all()
        inputs = [f"{game.game_id} {game.digest} {game.loaded_at.timestamp()}" for game in games]
        last_fit = model_store.find(connection, NAME, "blocks")
        last_inputs = last_fit.learned["inputs"] if last_fit else []
        if inputs == last_inputs:
            return []
        model_store.forget(connection, NAME)
        if not games:
            return []
        from touchline.systems.passes.models import valuation  # loads scikit-learn and LightGBM

        matches = {game.game_id: read_frames(connection, game.game_id) for game in games}
        progress("Learning", 0, len(matches))
        models = valuation.train(matches)
        connection.execute(tables.values.delete())
        for done, (game_id, frames) in enumerate(matches.items()):
            progress("Valuing passes", done, len(matches))
            values = models.value(game_id, frames) | {"game_id": game_id}
            for name in ("option_risks", "option_rewards"):
                values[name] = Ragged.whole(values[name])
            copy_columns(connection, tables.values, values)
        _store_formations(connection, matches)

        blocks = {"centres": models.block_centres.tolist(), "inputs": inputs}
        model_store.save(connection, NAME, "blocks", TrainedModel(blocks, (), list(matches)))
        for name, model in models.classifiers.items():
            trained = TrainedModel(model.learned, model.scores, list(model.fold_by_game))
            model_store.save(connection, NAME, name, trained)
        for name in {"risk", "reward"} - models.classifiers.keys():
            log.warning("Too few passes have a target and each outcome to learn %s from.", name)
        connection.exec_driver_sql(
            "analyze store.pass_actions, store.pass_values, store.pass_players"
        )
    return list(models.classifiers)


def read_frames(connection: sa.Connection, game_id: int) -> Frames:
    """One stored match's actions and their frames, in order of play."""
    source = f"store.pass_actions where game_id = {game_id:d} order by seq"
    types = _NUMBERS | _FLAGS | _ENDS
    columns = read_columns(connection, f"select {', '.join(types)} from {source}", types)
    end_x, end_y = (columns.pop(name) for name in _ENDS)
    arrays = read_arrays(connection, _ARRAYS, source)
    numbers, x, y, vx, vy = (array.reshape(-1, 2 * TEAM_SIZE) for array in arrays)
    return Frames(
        **columns,
        end=end_x + 1j * end_y,
        player_numbers=numbers,
        positions=x + 1j * y,
        velocity=vx + 1j * vy,
    )


def _store_formations(connection: sa.Connection, matches: Mapping[int, Frames]) -> None:
    """Find and store each side's formation with and without the ball, clustered across matches."""
    from touchline.systems.passes.models import formations

    found = {}
    for game_id, side, has_ball in product(matches, (0, 1), (True, False)):
        if formation := formations.fit_formation(matches[game_id], side, has_ball):
            found[game_id, side, has_ball] = formation
    clusters = formations.clusters([formation.roles for formation in found.values()])
    connection.execute(tables.formations.delete())
    for (game_id, side, has_ball), cluster in zip(found, clusters, strict=True):
        formation = found[game_id, side, has_ball]
        rows = {
            "game_id": game_id,
            "side": side,
            "has_ball": has_ball,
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
