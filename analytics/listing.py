"""Rankings and scores, as passes, hockey and basketball all give them."""

import logging
from collections.abc import Mapping, Sequence

import sqlalchemy as sa

from touchline.analytics.lookup import pick, pick_season
from touchline.sql.errors import TouchlineError
from touchline.sql.results import Table, fetch

log = logging.getLogger(__name__)


def listing(
    connection: sa.Connection,
    view: str,
    columns: str,
    measures: Sequence[str],
    by: str,
    floor: tuple[str, float],
    limit: int,
    within: Mapping[str, str | None],
    order: str = "desc",
) -> Table:
    """The best by one of `measures`. `within` names what the user wants of some columns."""
    by = by.lower().replace("-", "_")
    if by not in measures:
        raise TouchlineError(f"rank by one of {', '.join(measures)}")
    conditions, wanted = [f"{by} is not null", f"{floor[0]} >= :floor"], {}
    for column in ("competition", "season", "team", "position"):
        if text := within.get(column):
            query = f"select distinct {column} from {view} where {column} is not null"
            known = connection.scalars(sa.text(query)).all()
            wanted[column] = (
                pick_season(text, known) if column == "season" else [pick(column, text, known)]
            )
            conditions.append(f"{column} = any(:{column})")
    if unknown := within.keys() - {"competition", "season", "team", "position"}:
        raise TypeError(f"unexpected option {unknown.pop()!r}")
    query = f"""
        select {columns} from {view} where {" and ".join(conditions)}
        order by {by} {order}, player limit :limit
    """
    table = fetch(connection, query, floor=floor[1], limit=limit, **wanted)
    if not table.rows:
        if not connection.scalar(sa.text(f"select count({by}) from {view}")):
            raise TouchlineError(f"nobody is rated by {by} yet; see this system's `run` and `fit`")
        log.warning("Nobody has %g %s; try a lower floor.", floor[1], floor[0].replace("_", " "))
    return table


def scores(connection: sa.Connection, system: str) -> Table:
    query = """
        select model, measure, candidate, value, sample_size from model_scores
        where system = :system order by model, measure, value
    """
    return fetch(connection, query, system=system)
