"""Hockey games in, and each player's Goal Impact Metric out."""

import logging
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import sqlalchemy as sa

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
from touchline.systems.hockey.models.events import Events, impacts
from touchline.systems.hockey.readers import events as reader
from touchline.systems.hockey.readers.salaries import read_salaries
from touchline.systems.shared import judging, trained
from touchline.systems.shared.job import System, warn_if_outgrown
from touchline.systems.shared.learning import HeldOutScore, Trained

NAME = "hockey"
FEWEST_GAMES = 5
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
    """Train a model for each provider that has none, then value the games that have no values."""
    require_extra("deep", "the Goal Impact Metric")
    with reading(engine) as connection:
        games = frame(connection, _GAMES)
    chosen = games.season.isin(pick_season(season, games.season) if season else games.season)
    done = []
    for provider, own in games.groupby("provider"):
        model = f"gim {provider}"
        with reading(engine) as connection:
            is_due = retrain or season or steps or not trained.find(connection, NAME, model)
        # Training takes minutes, and so holds no lock.
        fresh = (
            _train(engine, own, chosen[own.index], progress, seed, steps)
            if is_due and chosen[own.index].any()
            else None
        )
        with writing(engine) as connection:
            if fresh:
                trained.save(connection, NAME, model, fresh)
            due = frame(connection, _GAMES).query("provider == @provider")
            due = due if fresh else due[~due.is_rated]
            if len(due) and (stored := trained.find(connection, NAME, model)):
                _value(connection, stored, due.game_id.tolist(), progress)
                warn_if_outgrown(NAME, stored, len(own))
                done.append(model)
    return done


def import_salaries(engine: sa.Engine, file: Path, decimal: str | None = None) -> int:
    rows = read_salaries(file, decimal)
    if not rows:
        raise TouchlineError(f"{file}: no row has a salary")
    with writing(engine) as connection:
        connection.execute(upsert(tables.salaries), rows)
    return len(rows)


def read_events(connection: sa.Connection, game_ids: Sequence[int]) -> Events:
    """In the order of the games given."""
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
    chosen: "pd.Series[bool]",
    progress: Progress,
    seed: int,
    steps: int | None,
) -> Trained | None:
    from touchline.systems.hockey.models import gim  # loads PyTorch

    if chosen.sum() < FEWEST_GAMES:
        log.warning(
            "Not training on %s: it takes %d finished games.", games.provider.iloc[0], FEWEST_GAMES
        )
        return None
    taught = games[chosen][~judging.held_out(games.provider_match_id[chosen].tolist())]
    with reading(engine) as connection:
        lessons = read_events(connection, taught.game_id.tolist())
        unseen = read_events(connection, games.game_id.drop(taught.index).tolist())
    weights = gim.train(lessons, progress, seed, steps)
    rivals: dict[str, Any] = {
        "lstm": lambda _, events: gim.q_values(weights, events),
        "markov_game": baselines.markov_game,
        "score_manpower": baselines.score_and_manpower,
        "score_manpower_clock": partial(baselines.score_and_manpower, with_clock=True),
    }
    is_open = ~unseen.is_goal  # a goal foretells itself
    scores = [
        HeldOutScore(name, measure.__name__, measure(q, unseen.next_goal[is_open]), len(q))
        for name, rival in rivals.items()
        for q in [rival(lessons, unseen)[is_open]]
        for measure in (judging.log_loss, judging.calibration_error)
    ]
    losses = {score.candidate: score.value for score in scores if score.measure == "log_loss"}
    if (best := min(losses, key=losses.__getitem__)) != "lstm":
        log.warning(
            "On held-out games the network does worse than %s, so do not trust its GIM.", best
        )
    return Trained({"seed": seed, "steps": steps}, scores, taught.game_id.tolist(), weights)


def _value(
    connection: sa.Connection, model: Trained, game_ids: list[int], progress: Progress
) -> None:
    from touchline.systems.hockey.models import gim

    for table in (tables.values, tables.ratings):
        connection.execute(table.delete().where(table.c.game_id.in_(game_ids)))
    for start in range(0, len(game_ids), GAMES_AT_ONCE):
        progress("Valuing games", start, len(game_ids))
        events = read_events(connection, game_ids[start : start + GAMES_AT_ONCE])
        q = gim.q_values(model.weights, events)
        impact = impacts(events, q)
        values = dict(zip(("q_home", "q_away", "q_neither"), q.T, strict=True)) | {"impact": impact}
        copy_columns(
            connection, tables.values, values | {"game_id": events.game_id, "seq": events.seq}
        )
        keys = {"game_id": events.game_id, "player_number": events.player_number}
        sums = pd.DataFrame(keys | {"gim": impact}).groupby(list(keys), as_index=False).sum()
        copy_columns(
            connection, tables.ratings, {name: np.asarray(sums[name]) for name in [*keys, "gim"]}
        )
    connection.exec_driver_sql(
        "analyze store.hockey_games, store.hockey_players, store.hockey_ratings"
    )


SYSTEM = System(NAME, reader.FORMAT, tables.games, fit)
