"""One Markov model on one pool: trace, count and solve. Readers see none of it yet."""

from typing import Any

import msgspec
import numpy as np
import sqlalchemy as sa

from touchline.models.markov import ACTION_TYPES, SHARED, Absorbing, ModelSettings
from touchline.models.solution import solve
from touchline.models.value_iteration import Transitions
from touchline.sql.database import bulk_transaction
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits, state_paths, transitions
from touchline.sql.vocabulary import PASSIVE, Ending, Possession, Restart, Result, Type


def trace_paths(
    engine: sa.Engine, settings: ModelSettings, digest: str, match_ids: list[int]
) -> None:
    """Only for the matches that lack one, which on most nights is a handful."""
    with bulk_transaction(engine) as connection:
        traced = connection.scalars(
            sa.select(state_paths.c.match_id).filter_by(settings_digest=digest)
        )
        if pending := sorted(set(match_ids) - set(traced)):
            connection.execute(
                query("state_paths"),
                _path_parameters(settings) | {"settings_digest": digest, "match_ids": pending},
            )


def fit_model(
    engine: sa.Engine, pool: str, model: str, settings: ModelSettings, match_ids: list[int]
) -> int:
    row = {
        "pool": pool,
        "model": model,
        "settings": msgspec.to_builtins(settings),
        "settings_digest": settings.digest,
        "match_ids": match_ids,
    }
    with bulk_transaction(engine) as connection:
        digest = connection.scalar(sa.select(sa.func.store.matches_digest(match_ids)))
        draft = row | {"matches_digest": digest, "iterations": 0, "residual": 0}
        fit_id: int = connection.execute(fits.insert().returning(fits.c.fit_id), draft).scalar_one()
        connection.execute(query("count_transitions"), row | {"fit_id": fit_id, "shared": SHARED})
        solution = solve(_counts(connection, fit_id), settings)
        found = solution.exact
        arrays = {
            "state_ids": found.states,
            "rewards": found.reward,
            "values": found.value,
            "pair_state_ids": found.pair_states,
            "pair_type_ids": found.pair_actions,
            "q_values": found.q_value,
            "smoothed_values": solution.worth.value,
            "smoothed_q_values": solution.worth.q_value,
            "swings": solution.worth.swing,
        }
        literals = {
            name: f"{{{','.join(map(repr, array.tolist()))}}}" for name, array in arrays.items()
        }
        connection.execute(query("store_values"), literals | {"fit_id": fit_id})
        connection.execute(
            fits.update().filter_by(fit_id=fit_id),
            {"iterations": found.iterations, "residual": found.residual},
        )
    return fit_id


def _counts(connection: sa.Connection, fit_id: int) -> Transitions:
    columns = transitions.c["from_state_id", "type_id", "to_state_id", "next_sign", "occurrences"]
    arrays = connection.execute(
        sa.select(*map(sa.func.array_agg, columns)).where(transitions.c.fit_id == fit_id)
    ).one()
    return Transitions(*(np.array(array or [], np.int64) for array in arrays))


def _absorbing(settings: ModelSettings) -> dict[Ending, Absorbing | None]:
    """Where each stoppage leads. A goal kick is both the keeper's ball and a ball out of play."""
    keeper = Absorbing.KEEPER_CONTROL if "keeper_control" in settings.absorbing else None
    out = Absorbing.BALL_OUT if "ball_out" in settings.absorbing else None
    return {
        Ending.PERIOD_END: Absorbing.PERIOD_END,
        Ending.KEEPER_CONTROL: keeper,
        Ending.GOAL_KICK: keeper or out,
        Ending.BALL_OUT: out,
    }


def _path_parameters(settings: ModelSettings) -> dict[str, Any]:
    absorbing = _absorbing(settings)
    return {
        "is_shared": settings.is_shared,
        "has_directions": settings.directions,
        "action_types": ACTION_TYPES,
        "shared": SHARED,
        "penalty_kick": int(Restart.PENALTY),
        "is_chain": settings.kind == "chain",
        "is_folded": settings.view == "actor",
        **{
            f"has_{name}": name in settings.context
            for name in ("team", "match_status", "period", "zone", "restart")
        },
        **msgspec.structs.asdict(settings.zones),
        "period_starts": [60 * minute for minute in settings.periods],
        "absorbing_by_ending": [
            state and int(state) for state in map(absorbing.get, list(Ending)[1:])
        ],
        "passive": list(map(int, PASSIVE)),
        **{word.name.lower(): int(word) for word in (*Possession, *Ending, *Result, *Type)},
    }
