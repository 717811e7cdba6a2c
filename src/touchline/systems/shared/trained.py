"""Keeping what a system has learned, so that new games are scored without training again."""

import msgspec
import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.sql.database import upsert
from touchline.systems.shared.learning import Trained
from touchline.systems.shared.tables import trained_models


def save(connection: sa.Connection, system: str, model: str, trained: Trained) -> None:
    row = vars(trained) | {
        "system": system,
        "model": model,
        # By way of JSON, in which NaN is null.
        "scores": msgspec.json.decode(msgspec.json.encode([s._asdict() for s in trained.scores])),
        "training_game_ids": list(map(int, trained.training_game_ids)),
    }
    connection.execute(upsert(trained_models).values(trained_at=sa.func.now()), row)


def find(connection: sa.Connection, system: str, model: str) -> Trained | None:
    query = sa.text("""
        select learned, training_game_ids, weights from trained_models
        where system = :system and model = :model
    """)
    row = connection.execute(query, {"system": system, "model": model}).one_or_none()
    return (
        Trained(row.learned, (), row.training_game_ids, row.weights and bytes(row.weights))
        if row
        else None
    )


def load(connection: sa.Connection, system: str, model: str) -> Trained:
    if trained := find(connection, system, model):
        return trained
    raise TouchlineError(f"the model {model!r} is not trained yet; run `touchline {system} fit`")


def forget(connection: sa.Connection, system: str) -> None:
    connection.execute(trained_models.delete().filter_by(system=system))
