"""One Markov model on one pool: trace, count and solve. Readers see none of it yet."""

from typing import Any, get_args

import msgspec
import sqlalchemy as sa

from touchline.core.arrays import Array
from touchline.core.vocabulary import PASSIVE, Ending
from touchline.jobs.fitting.drafts import add_draft
from touchline.jobs.fitting.plan import FitTask
from touchline.models.markov.encoding import Absorbing
from touchline.models.markov.settings import ModelSettings, Variable
from touchline.models.markov.solution import Solution, solve
from touchline.sql.database import bulk_transaction
from touchline.sql.markov_arrays import read_transitions
from touchline.sql.queries import query
from touchline.sql.tables.fits import fits, state_paths


def trace_paths(
    engine: sa.Engine, settings: ModelSettings, digest: str, match_ids: list[int]
) -> None:
    """Store each match's path through the model's states, under the settings' `digest`.

    Only the matches that lack one are traced, which on most nights is a handful.
    """
    with bulk_transaction(engine) as connection:
        traced = connection.scalars(
            sa.select(state_paths.c.match_id).filter_by(settings_digest=digest)
        )
        if pending := sorted(set(match_ids) - set(traced)):
            connection.execute(
                query("state_paths"),
                _path_parameters(settings) | {"settings_digest": digest, "match_ids": pending},
            )


def fit(engine: sa.Engine, task: FitTask, settings: ModelSettings) -> int:
    """Count the traced paths of the task's matches, and solve for V and Q. Returns the fit_id."""
    with bulk_transaction(engine) as connection:
        fit_id = add_draft(connection, task)
        counted: dict[str, object] = {
            "pool": task.pool,
            "model": task.model,
            "match_ids": task.match_ids,
        }
        counted |= {"settings_digest": task.settings_digest, "fit_id": fit_id}
        connection.execute(query("count_transitions"), counted)
        _store_solution(connection, fit_id, solve(read_transitions(connection, fit_id), settings))
    return fit_id


def _store_solution(connection: sa.Connection, fit_id: int, solution: Solution) -> None:
    exact, smoothed = solution.exact, solution.smoothed
    arrays: dict[str, Array] = {
        "state_ids": exact.states,
        "rewards": exact.reward,
        "values": exact.value,
        "pair_state_ids": exact.pair_states,
        "pair_type_ids": exact.pair_actions,
        "q_values": exact.q_value,
        "smoothed_values": smoothed.value,
        "smoothed_q_values": smoothed.q_value,
        "swings": smoothed.swing,
    }
    # The server reads one text such as '{1,2}' much faster than it parses array[1, 2].
    texts = {
        name: "{" + ",".join(map(repr, array.tolist())) + "}" for name, array in arrays.items()
    }
    connection.execute(query("store_values"), texts | {"fit_id": fit_id})
    convergence = {"iterations": exact.iterations, "residual": exact.residual}
    connection.execute(fits.update().filter_by(fit_id=fit_id), convergence)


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
    """The settings, as state_paths.sql takes them."""
    absorbing = _absorbing(settings)
    # SQL's arrays begin at 1, as the endings after PLAY_ON do.
    ends = [absorbing.get(ending) for ending in Ending if ending != Ending.PLAY_ON]
    return {
        "is_chain": settings.kind == "chain",
        "is_folded": settings.view == "actor",
        "is_shared": settings.is_shared,
        "has_directions": settings.directions,
        **{f"has_{variable}": variable in settings.context for variable in get_args(Variable)},
        **msgspec.structs.asdict(settings.zones),
        "period_starts": [60 * minute for minute in settings.periods],
        "absorbing_by_ending": [None if end is None else int(end) for end in ends],
        "passive": [int(type_id) for type_id in PASSIVE],
    }
