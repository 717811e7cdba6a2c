"""Basketball games in; DeepHoops and the ghosts trained, and every game valued by them."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.core.progress import Progress
from touchline.sql.copy import Ragged, copy_columns
from touchline.sql.frames import frame
from touchline.sql.schema import reading, writing
from touchline.systems.basketball import tables
from touchline.systems.basketball.models import shots
from touchline.systems.basketball.models.micro_actions import micro_actions
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.possessions import read_possessions
from touchline.systems.basketball.readers import files
from touchline.systems.basketball.readers.pairing import segment_pending_games
from touchline.systems.shared import evaluation, model_store
from touchline.systems.shared.job import System, warn_if_outgrown
from touchline.systems.shared.training import TrainedModel

if TYPE_CHECKING:  # these load PyTorch
    from touchline.systems.basketball.models.deephoops import DeepHoops
    from touchline.systems.basketball.models.ghosts import Ghosts

NAME = "basketball"
MODELS = "deephoops", "ghosts"
MIN_POSSESSIONS = 50
MAX_FRAMES = 2_000_000  # to learn from, of the latest games: about 150 whole ones, in 2 GB
_GAMES = """
    select game_id, provider || provider_match_id as name, is_selected, valued_by,
        sum(frames) as frames
    from store.basketball_games join store.basketball_possessions using (game_id)
    group by game_id
    order by season desc nulls last, provider_match_id desc, provider
"""

log = logging.getLogger(__name__)


def fit(
    engine: sa.Engine,
    progress: Progress,
    model: str | None = None,
    retrain: bool = False,
    seed: int = 0,
    steps: int | None = None,
) -> list[str]:
    """Train each of MODELS that is missing, or only `model`, and value the games that it has not.

    `retrain` and `steps` each force new training, after which every game is valued again. Returns
    the names of the models that valued any game.
    """
    if model not in (None, *MODELS):
        raise TouchlineError(f"the model is one of {', '.join(MODELS)}")
    require_extra("deep", "basketball")
    used = []
    for name in [model] if model else MODELS:
        with reading(engine) as connection:
            must_train = retrain or steps or not model_store.find(connection, NAME, name)
        # Training takes minutes, and so holds no lock.
        new_models = _train(engine, name, progress, seed, steps) if must_train else {}

        with writing(engine) as connection:
            for new_name, new_model in new_models.items():
                model_store.save(connection, NAME, new_name, new_model)
            games = _games_for(connection, name)
            pending = games.to_dict("records")
            if not new_models:
                pending = [game for game in pending if name not in game["valued_by"]]
            if pending and (stored := model_store.find(connection, NAME, name)):
                warn_if_outgrown(NAME, stored, len(_within_frame_limit(games)))
                _value_games(connection, name, stored, pending, progress)
                used.append(name)
    return used


def _segment_new_games(engine: sa.Engine) -> None:
    with writing(engine) as connection:
        segment_pending_games(connection)


def _games_for(connection: sa.Connection, model: str) -> pd.DataFrame:
    """The games that this model may see, the latest first.

    DeepHoops may not see clips that were selected by their outcome, which their length gives away.
    """
    games = frame(connection, _GAMES)
    return games[~games.is_selected.astype(bool)] if model == "deephoops" else games


def _within_frame_limit(games: pd.DataFrame) -> pd.DataFrame:
    return games[games.frames.cumsum() <= MAX_FRAMES]


def _train(
    engine: sa.Engine, name: str, progress: Progress, seed: int, steps: int | None
) -> dict[str, TrainedModel]:
    """The models to store, by name: none if there is too little data.

    The shot model is trained with the ghosts, whose ratings need it.
    """
    from touchline.systems.basketball.models import deephoops, ghosts
    from touchline.systems.shared import networks  # loads PyTorch

    with reading(engine) as connection:
        games = _within_frame_limit(_games_for(connection, name))
        # Whole games and selected clips each give their share of the held-out games.
        is_held_out = np.zeros(len(games), bool)
        for rows in games.groupby("is_selected").indices.values():
            is_held_out[rows] = evaluation.held_out(games.name.iloc[rows].tolist())
        training_ids = games.game_id[~is_held_out].tolist()
        training = read_possessions(connection, training_ids)
        held_out = read_possessions(connection, games.game_id[is_held_out].tolist())

    usable, needs = training, ""
    if name == "deephoops":
        usable = [possession for possession in training if possession.has_outcome]
        needs = " with their terminal actions and points, not selected by outcome"
    if len(usable) < MIN_POSSESSIONS or not held_out:
        message = "Not training %s: it takes two games and %d possessions%s."
        log.warning(message, name, MIN_POSSESSIONS, needs)
        return {}

    train = deephoops.train if name == "deephoops" else ghosts.train
    model = train(training, progress, seed, steps)
    weights = networks.dump_weights(model.network)
    models = {name: TrainedModel(model.learned, model.scores(held_out), training_ids, weights)}
    if name == "ghosts":
        shot_model = shots.train(training) or {}
        scores = shots.scores(shot_model, held_out) if shot_model else []
        models["shots"] = TrainedModel(shot_model, scores, training_ids)
    return models


def _value_games(
    connection: sa.Connection,
    name: str,
    stored: TrainedModel,
    games: Sequence[dict[Any, Any]],
    progress: Progress,
) -> None:
    """Store what the model `name` makes of each game, and mark the game as valued by it."""
    from touchline.systems.basketball.models.deephoops import DeepHoops
    from touchline.systems.basketball.models.ghosts import Ghosts

    store: Callable[[sa.Connection, int, Sequence[Possession]], None]
    if name == "ghosts":
        shot_model = model_store.load(connection, NAME, "shots").learned
        store = partial(_store_defence, Ghosts.from_stored(stored), shot_model)
    else:
        store = partial(_store_offence, DeepHoops.from_stored(stored))
    for done, game in enumerate(games):
        progress(f"Valuing games by {name}", done, len(games))
        game_id = game["game_id"]
        store(connection, game_id, read_possessions(connection, [game_id]))
        valued_by = sorted({*game["valued_by"], name})
        connection.execute(
            tables.games.update().filter_by(game_id=game_id), {"valued_by": valued_by}
        )


def _store_defence(
    ghosts: "Ghosts",
    shot_model: dict[str, Any],
    connection: sa.Connection,
    game_id: int,
    possessions: Sequence[Possession],
) -> None:
    from touchline.systems.basketball.models.defending import against_ghosts

    rows = against_ghosts(ghosts, shot_model, possessions)
    _replace_rows(connection, tables.defence, game_id, rows)


def _store_offence(
    model: "DeepHoops", connection: sa.Connection, game_id: int, possessions: Sequence[Possession]
) -> None:
    """Store each frame's expected points, and their change over each pass, screen and cut."""
    points_by_possession = model.expected_points(possessions)
    frames = np.array([len(possession) for possession in possessions])
    values = {
        "game_id": game_id,
        "possession": np.array([possession.number for possession in possessions]),
        "expected_points": Ragged(np.concatenate(points_by_possession), frames),
    }
    connection.execute(tables.values.delete().filter_by(game_id=game_id))
    copy_columns(connection, tables.values, values)

    actions = []
    for possession, points in zip(possessions, points_by_possession, strict=True):
        for found in micro_actions(possession):
            row = {
                "possession": possession.number,
                "frame": found.start + 1,  # SQL counts from 1
                "action": found.action,
                "player_number": possession.player_numbers[found.attacker],
                "value": points[found.end] - points[found.start],
            }
            actions.append(row)
    _replace_rows(connection, tables.actions, game_id, actions)


def _replace_rows(
    connection: sa.Connection, table: sa.Table, game_id: int, rows: Iterable[dict[str, Any]]
) -> None:
    connection.execute(table.delete().filter_by(game_id=game_id))
    new = pd.DataFrame(rows)
    if len(new):
        columns = {str(name): column.to_numpy() for name, column in new.items()}
        keys = {"game_id": game_id, "seq": np.arange(1, len(new) + 1)}
        copy_columns(connection, table, columns | keys)


SYSTEM = System(NAME, files.FORMAT, tables.games, fit, after_loading=_segment_new_games)
