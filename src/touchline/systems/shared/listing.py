"""Rankings and scores, as passes, hockey and basketball all give them."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.names import pick, pick_season
from touchline.core.results import ResultSet
from touchline.sql.results import fetch

log = logging.getLogger(__name__)


class Selection(NamedTuple):
    """Whom to list. Each is a name or part of one, and None leaves it open."""

    competition: str | None = None
    season: str | None = None
    team: str | None = None
    position: str | None = None


class Minimum(NamedTuple):
    """A player is listed only if his `column` is at least `value`."""

    column: str
    value: float


@dataclass(frozen=True)
class Ranking:
    """A list of players: where it comes from, what it shows, and what it can be ordered by."""

    view: str
    columns: str
    measures: Sequence[str]
    is_lowest_first: bool = False

    def rows(
        self, connection: sa.Connection, by: str, selection: Selection, minimum: Minimum, limit: int
    ) -> ResultSet:
        """The best `limit` players by the measure `by`, among those selected."""
        by = by.lower().replace("-", "_")
        if by not in self.measures:
            raise TouchlineError(f"rank by one of {', '.join(self.measures)}")
        conditions = [f"{by} is not null", f"{minimum.column} >= :minimum"]
        wanted = {}
        for column, text in selection._asdict().items():
            if text:
                wanted[column] = self._matching_values(connection, column, text)
                conditions.append(f"{column} = any(:{column})")
        query = f"""
            select {self.columns} from {self.view} where {" and ".join(conditions)}
            order by {by} {"asc" if self.is_lowest_first else "desc"}, player limit :limit
        """
        found = fetch(connection, query, minimum=minimum.value, limit=limit, **wanted)
        if found.rows:
            return found
        if not connection.scalar(sa.text(f"select count({by}) from {self.view}")):
            raise TouchlineError(f"nobody is rated by {by} yet; see this system's `run` and `fit`")
        unit = minimum.column.replace("_", " ")
        log.warning("Nobody has %g %s; try a lower floor.", minimum.value, unit)
        return found

    def _matching_values(self, connection: sa.Connection, column: str, text: str) -> list[str]:
        """The values of the column that the user's text stands for."""
        query = f"select distinct {column} from {self.view} where {column} is not null"
        known = connection.scalars(sa.text(query)).all()
        return pick_season(str(text), known) if column == "season" else [pick(column, text, known)]


def scores(connection: sa.Connection, system: str) -> ResultSet:
    """The held-out scores of a system's models, with a row for each candidate and measure."""
    query = """
        select model, measure, candidate, value, sample_size from model_scores
        where system = :system order by model, measure, value
    """
    return fetch(connection, query, system=system)
