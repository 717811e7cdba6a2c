"""Store the parts of a built match: its involvements, appearances, shots, cards and the rest."""

from typing import Any

import numpy as np
import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from touchline.etl.loading.register import RecordIds
from touchline.etl.match.building import BuiltMatch
from touchline.sql.copy import Ragged, copy_columns
from touchline.sql.tables import matches as tables

# A card that was delivered twice is stored once. With RETURNING, all rows go in one statement.
_ADD_CARDS = insert(tables.cards).on_conflict_do_nothing().returning(tables.cards.c.match_id)
_ADD_FINDINGS = insert(tables.findings).on_conflict_do_nothing()


def write_parts(
    connection: sa.Connection,
    match_id: int,
    built: BuiltMatch,
    records: RecordIds,
) -> None:
    """Store all that belongs to a match whose own row is stored."""
    # NOBODY is -1, and so finds the None at the end.
    record_ids = np.array([*map(records.get, built.actor_ids), None], float)
    involvements, keeper_actions = built.involvements, built.keeper_actions
    parts: dict[sa.Table, dict[str, Any]] = {
        tables.involvements: involvements
        | {
            "seq": np.arange(1, len(involvements["player"]) + 1),
            "player_record_id": record_ids[involvements["player"]],
            "receiver_record_id": record_ids[involvements["receiver"]],
        },
        tables.appearances: built.appearances
        | {
            "player_record_id": [records[id] for id in built.player_ids],
            "position_minutes": Ragged.whole(built.appearances["position_minutes"]),
        },
        tables.keeper_actions: keeper_actions
        | {"player_record_id": record_ids[keeper_actions["player"]]},
        tables.possessions: built.possessions,
        tables.shots: built.shots,
    }
    for table, columns in parts.items():
        copy_columns(connection, table, columns | {"match_id": match_id})

    if built.cards:
        connection.execute(_ADD_CARDS, [card | {"match_id": match_id} for card in built.cards])
    _add_findings(connection, match_id, built)


def result_columns(built: BuiltMatch) -> dict[str, Any]:
    """The columns of store.matches that say how the match ended, and whether it is sound."""
    return {
        "home_goals": built.goals[0],
        "away_goals": built.goals[1],
        "home_event_goals": built.event_goals[0],
        "away_event_goals": built.event_goals[1],
        "has_official_score": built.has_official_score,
        "minutes": built.minutes,
        "is_finished": built.is_finished,
        "damage": built.damage,
    }


def replace_result(connection: sa.Connection, match_id: int, built: BuiltMatch) -> None:
    """Replace a stored match's `result_columns` and findings, and leave its other parts alone."""
    connection.execute(tables.matches.update().filter_by(match_id=match_id), result_columns(built))
    connection.execute(tables.findings.delete().filter_by(match_id=match_id))
    _add_findings(connection, match_id, built)


def _add_findings(connection: sa.Connection, match_id: int, built: BuiltMatch) -> None:
    if rows := [finding._asdict() | {"match_id": match_id} for finding in built.findings]:
        connection.execute(_ADD_FINDINGS, rows)
