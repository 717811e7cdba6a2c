"""Hockey games in, and each player's Goal Impact Metric out."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.core.arrays import Array
from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.core.names import pick_season
from touchline.core.progress import Progress
from touchline.sql.copy import copy_columns, read_columns
from touchline.sql.database import upsert
from touchline.sql.frames import frame
from touchline.sql.schema import reading, writing
from touchline.systems.hockey import tables
from touchline.systems.hockey.models import baselines
from touchline.systems.hockey.models.events import AWAY, HOME, NEITHER, OUTCOMES, Events, impacts
from touchline.systems.hockey.readers import files
from touchline.systems.hockey.readers.salaries import read_salaries
from touchline.systems.shared import evaluation, model_store
from touchline.systems.shared.job import System, warn_if_outgrown
from touchline.systems.shared.training import HeldOutScore, TrainedModel

NAME = "hockey"
MIN_GAMES = 5
GAMES_AT_ONCE = 500
_TYPES = {sa.Boolean: "b1", sa.SmallInteger: "i2", sa.Integer: "i4", sa.REAL: "f4"}
_GAMES = """
    select game_id, provider, provider_match_id, season, is_rated from hockey_games
    where is_finished order by provider, provider_match_id
"""

log = logging.getLogger(__name__)


def fit(
    engine: sa.Engine,
    progress: Progress,
    retrain: bool = False,
    season: str | None = None,
    seed: int = 0,
    steps: int | None = None,
) -> list[str]:
    """Train a model for each provider that has none, then value the games that have no values.

    `retrain`, `season` and `steps` each force new training, after which every game is valued again.
    Returns the names of the models that valued any game.
    """
    require_extra("deep", "the Goal Impact Metric")
    with reading(engine) as connection:
        all_games = frame(connection, _GAMES)
    seasons = pick_season(season, all_games.season) if season else all_games.season
    used = []
    for provider, games in all_games.groupby("provider"):
        name = f"gim {provider}"
        with reading(engine) as connection:
            must_train = retrain or season or steps or not model_store.find(connection, NAME, name)
        is_in_season = games.season.isin(seasons)
        new_model = None
        if must_train and is_in_season.any():
            # Training takes minutes, and so holds no lock.
            new_model = _train(engine, games, is_in_season, progress, seed, steps)

        with writing(engine) as connection:
            pending = frame(connection, _GAMES).query("provider == @provider")
            if new_model:
                model_store.save(connection, NAME, name, new_model)
            else:
                pending = pending[~pending.is_rated]
            if len(pending) and (model := model_store.find(connection, NAME, name)):
                _value_games(connection, model, pending.game_id.tolist(), progress)
                warn_if_outgrown(NAME, model, len(games))
                used.append(name)
    return used


def import_salaries(engine: sa.Engine, file: Path, decimal: str | None = None) -> int:
    """Store a table of salaries, over any for the same player and season. Returns how many."""
    rows = read_salaries(file, decimal)
    if not rows:
        raise TouchlineError(f"{file}: no row has a salary")
    with writing(engine) as connection:
        connection.execute(upsert(tables.salaries), rows)
    return len(rows)


def read_events(connection: sa.Connection, game_ids: Sequence[int]) -> Events:
    """Every stored event of these games, in the order of `game_ids` and then of play."""
    types = {c.name: _TYPES[type(c.type)] for c in tables.events.c} | {"is_playoff": "b1"}
    columns = ", ".join(
        f"coalesce({name}, 'nan')" if name in ("x", "y") else name for name in types
    )
    query = f"""
        select {columns}
        from unnest(cast(%(games)s as integer[])) with ordinality as wanted (game_id, place)
        join store.hockey_games using (game_id)
        join store.hockey_events using (game_id)
        order by place, seq
    """
    return Events(**read_columns(connection, query, types, games=list(game_ids)))


def _train(
    engine: sa.Engine,
    games: pd.DataFrame,
    is_eligible: "pd.Series[bool]",
    progress: Progress,
    seed: int,
    steps: int | None,
) -> TrainedModel | None:
    """Train on most of one provider's eligible games, and score on all its others.

    Returns None if too few are eligible.
    """
    from touchline.systems.hockey.models import gim  # loads PyTorch

    eligible = games[is_eligible]
    if len(eligible) < MIN_GAMES:
        provider = games.provider.iloc[0]
        log.warning("Not training on %s: it takes %d finished games.", provider, MIN_GAMES)
        return None
    training_ids = eligible.game_id[~evaluation.held_out(eligible.provider_match_id.tolist())]
    with reading(engine) as connection:
        training = read_events(connection, training_ids.tolist())
        held_out = read_events(connection, games.game_id.drop(training_ids.index).tolist())
    weights = gim.train(training, progress, seed, steps)
    forecasts = {
        "lstm": gim.q_values(weights, held_out),
        "markov_game": baselines.markov_game(training, held_out),
        "score_manpower": baselines.score_and_manpower(training, held_out),
        "score_manpower_clock": baselines.score_and_manpower(training, held_out, with_clock=True),
    }
    scores = _score_forecasts(forecasts, held_out)
    losses = {score.candidate: score.value for score in scores if score.measure == "log_loss"}
    best = min(losses, key=losses.__getitem__)
    if best != "lstm":
        log.warning(
            "On held-out games the network does worse than %s, so do not trust its GIM.", best
        )
    return TrainedModel({"seed": seed, "steps": steps}, scores, training_ids.tolist(), weights)


def _score_forecasts(forecasts: dict[str, Array], events: Events) -> list[HeldOutScore]:
    """The log loss and calibration error of each candidate's Q, which is (events, OUTCOMES)."""
    from sklearn.metrics import log_loss

    is_scored = ~events.is_goal  # at a goal, the next goal is known
    outcome = events.next_goal[is_scored]
    scores = []
    for candidate, forecast in forecasts.items():
        q = forecast[is_scored]
        # The network's rows sum to 1 only in single precision, and scikit-learn checks in double.
        normalised = q / q.sum(axis=1, keepdims=True)
        loss = log_loss(outcome, normalised, labels=range(OUTCOMES)) if len(q) else np.nan
        error = evaluation.calibration_error(q, outcome)
        scores.append(HeldOutScore(candidate, "log_loss", float(loss), len(q)))
        scores.append(HeldOutScore(candidate, "calibration_error", error, len(q)))
    return scores


def _value_games(
    connection: sa.Connection, model: TrainedModel, game_ids: list[int], progress: Progress
) -> None:
    """Store Q and the impact at each event of these games, and each player's sum of impacts."""
    from touchline.systems.hockey.models import gim

    for table in (tables.values, tables.ratings):
        connection.execute(table.delete().where(table.c.game_id.in_(game_ids)))
    for start in range(0, len(game_ids), GAMES_AT_ONCE):
        progress("Valuing games", start, len(game_ids))
        events = read_events(connection, game_ids[start : start + GAMES_AT_ONCE])
        q = gim.q_values(model.weights, events)
        impact = impacts(events, q)
        values = {
            "game_id": events.game_id,
            "seq": events.seq,
            "q_home": q[:, HOME],
            "q_away": q[:, AWAY],
            "q_neither": q[:, NEITHER],
            "impact": impact,
        }
        copy_columns(connection, tables.values, values)

        by_event = pd.DataFrame(
            {"game_id": events.game_id, "player_number": events.player_number, "gim": impact}
        )
        by_player = by_event.groupby(["game_id", "player_number"], as_index=False).sum()
        ratings = {str(name): column.to_numpy() for name, column in by_player.items()}
        copy_columns(connection, tables.ratings, ratings)
    connection.exec_driver_sql(
        "analyze store.hockey_games, store.hockey_players, store.hockey_ratings"
    )


SYSTEM = System(NAME, files.FORMAT, tables.games, fit)
