"""Basketball games in; DeepHoops and the ghosts trained, and every game valued by them."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import Any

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
from touchline.systems.basketball.readers.pairing import cut_due_games
from touchline.systems.shared import judging, trained
from touchline.systems.shared.job import System, warn_if_outgrown
from touchline.systems.shared.learning import Trained

NAME = "basketball"
MODELS = "deephoops", "ghosts"
FEWEST_POSSESSIONS = 50
MAX_FRAMES = 2_000_000  # to learn from, of the latest games: about 150 whole ones, in 2 GB
_GAMES = """
    select game_id, provider || provider_match_id as name, is_selected, valued_by,
        sum(frames) as frames
    from store.basketball_games join store.basketball_possessions using (game_id)
    group by game_id
    order by season desc nulls last, provider_match_id desc, provider
"""

log = logging.getLogger(__name__)


def _cut_new_games(engine: sa.Engine) -> None:
    with writing(engine) as connection:
        cut_due_games(connection)


def fit(
    engine: sa.Engine,
    progress: Progress,
    model: str | None = None,
    retrain: bool = False,
    seed: int = 0,
    steps: int | None = None,
) -> list[str]:
    """Train whichever model is missing, then value the games that it has not valued."""
    if model not in (None, *MODELS):
        raise TouchlineError(f"the model is one of {', '.join(MODELS)}")
    require_extra("deep", "basketball")
    done = []
    for name in [model] if model else MODELS:
        with reading(engine) as connection:
            is_due = retrain or steps or not trained.find(connection, NAME, name)
        # Training takes minutes, and so holds no lock.
        fresh = _train(engine, name, progress, seed, steps) if is_due else {}
        with writing(engine) as connection:
            for part, learned in fresh.items():
                trained.save(connection, NAME, part, learned)
            games = _games(connection, name)
            due = [
                game for game in games.to_dict("records") if fresh or name not in game["valued_by"]
            ]
            if due and (stored := trained.find(connection, NAME, name)):
                warn_if_outgrown(NAME, stored, (games.frames.cumsum() <= MAX_FRAMES).sum())
                value = _valuer(connection, name, stored)
                for number, game in enumerate(due):
                    progress(f"Valuing games by {name}", number, len(due))
                    value(read_possessions(connection, [game["game_id"]]))
                    marks = {"valued_by": sorted({*game["valued_by"], name})}
                    connection.execute(
                        tables.games.update().filter_by(game_id=game["game_id"]), marks
                    )
                done.append(name)
    return done


def _games(connection: sa.Connection, model: str) -> pd.DataFrame:
    """A clip that was kept for its outcome gives that away by its length."""
    games = frame(connection, _GAMES)
    return games[~games.is_selected.astype(bool)] if model == "deephoops" else games


def _train(
    engine: sa.Engine, name: str, progress: Progress, seed: int, steps: int | None
) -> dict[str, Trained]:
    from touchline.systems.basketball.models import deephoops, ghosts
    from touchline.systems.shared import networks  # loads PyTorch

    with reading(engine) as connection:
        games = _games(connection, name)
        games = games[games.frames.cumsum() <= MAX_FRAMES]
        is_held_out = np.zeros(len(games), bool)
        for rows in games.groupby("is_selected").indices.values():
            is_held_out[rows] = judging.held_out(games.name.iloc[rows].tolist())
        taught = games.game_id[~is_held_out].tolist()
        lessons = read_possessions(connection, taught)
        unseen = read_possessions(connection, games.game_id[is_held_out].tolist())
    useful = [p for p in lessons if name == "ghosts" or (p.terminal and not np.isnan(p.points))]
    if len(useful) < FEWEST_POSSESSIONS or not unseen:
        needs = (
            ""
            if name == "ghosts"
            else " with their terminal actions and points, not selected by outcome"
        )
        log.warning(
            "Not training %s: it takes two games and %d possessions%s.",
            name,
            FEWEST_POSSESSIONS,
            needs,
        )
        return {}
    if name == "deephoops":
        hoops = deephoops.train(lessons, progress, seed, steps)
        return {
            name: Trained(
                hoops.learned, hoops.scores(unseen), taught, networks.weights_of(hoops.network)
            )
        }
    five = ghosts.train(lessons, progress, seed, steps)
    roles = {"roles": [[role.real, role.imag] for role in five.roles.tolist()]}
    shot_model = shots.learn(lessons) or {}
    return {
        name: Trained(roles, five.scores(unseen), taught, networks.weights_of(five.network)),
        "shots": Trained(
            shot_model, shots.scores(shot_model, unseen) if shot_model else (), taught
        ),
    }


def _valuer(
    connection: sa.Connection, name: str, stored: Trained
) -> Callable[[Sequence[Possession]], None]:
    """A function that stores what the model makes of one game's possessions."""
    from touchline.systems.basketball.models import deephoops, defending, ghosts

    if name == "ghosts":
        five, shot_model = (
            ghosts.Ghosts.of(stored),
            trained.load(connection, NAME, "shots").learned,
        )
        return lambda game: _replace(
            connection, tables.defence, game, defending.against_ghosts(five, shot_model, game)
        )
    hoops = deephoops.DeepHoops.of(stored)

    def value(game: Sequence[Possession]) -> None:
        points = hoops.expected_points(game)
        connection.execute(tables.values.delete().filter_by(game_id=game[0].game_id))
        values = {"game_id": game[0].game_id, "possession": np.array([p.number for p in game])}
        frames = np.array(list(map(len, game)))
        copy_columns(
            connection,
            tables.values,
            values | {"expected_points": Ragged(np.concatenate(points), frames)},
        )
        actions = (
            {
                "possession": possession.number,
                "frame": it.start + 1,
                "action": it.action,
                "player_number": possession.player_numbers[it.attacker],
                "value": own[it.end] - own[it.start],
            }
            for possession, own in zip(game, points, strict=True)
            for it in micro_actions(possession)
        )
        _replace(connection, tables.actions, game, actions)

    return value


def _replace(
    connection: sa.Connection,
    table: sa.Table,
    game: Sequence[Possession],
    rows: Iterable[dict[str, Any]],
) -> None:
    connection.execute(table.delete().filter_by(game_id=game[0].game_id))
    if len(found := pd.DataFrame(rows)):
        columns = {str(name): column.to_numpy() for name, column in found.items()}
        copy_columns(
            connection,
            table,
            columns | {"game_id": game[0].game_id, "seq": np.arange(1, len(found) + 1)},
        )


SYSTEM = System(NAME, files.FORMAT, tables.games, fit, _cut_new_games)
