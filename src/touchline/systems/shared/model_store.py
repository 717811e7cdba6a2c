"""Storing trained models, so that new games are scored without training again."""

import msgspec
import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.sql.database import upsert
from touchline.systems.shared.tables import trained_models
from touchline.systems.shared.training import TrainedModel


def save(connection: sa.Connection, system: str, model: str, trained: TrainedModel) -> None:
    """Store `trained` under the name `model`, in place of any earlier one."""
    scores = [score._asdict() for score in trained.scores]
    row = vars(trained) | {
        "system": system,
        "model": model,
        # PostgreSQL's JSON has no NaN, and msgspec writes it as null.
        "scores": msgspec.json.decode(msgspec.json.encode(scores)),
        "training_game_ids": list(map(int, trained.training_game_ids)),
    }
    connection.execute(upsert(trained_models).values(trained_at=sa.func.now()), row)


def find(connection: sa.Connection, system: str, model: str) -> TrainedModel | None:
    """The stored model, without its scores, or None if it has not been trained."""
    query = sa.text("""
        select learned, training_game_ids, weights from trained_models
        where system = :system and model = :model
    """)
    row = connection.execute(query, {"system": system, "model": model}).one_or_none()
    if row is None:
        return None
    weights = None if row.weights is None else bytes(row.weights)
    return TrainedModel(row.learned, training_game_ids=row.training_game_ids, weights=weights)


def load(connection: sa.Connection, system: str, model: str) -> TrainedModel:
    """As `find`, but a missing model is an error that tells the user how to train it."""
    if trained := find(connection, system, model):
        return trained
    raise TouchlineError(f"the model {model!r} is not trained yet; run `touchline {system} fit`")


def forget(connection: sa.Connection, system: str) -> None:
    """Delete all of a system's models."""
    connection.execute(trained_models.delete().filter_by(system=system))
