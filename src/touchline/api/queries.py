"""Reading the ratings: rankings, one player, and a user's own SQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from touchline.analytics import rankings
from touchline.analytics.rankings import Detail
from touchline.api.base import Api, File, Rows
from touchline.api.options import Positions
from touchline.core.results import ResultSet
from touchline.models.metrics import DEFAULT_METRIC
from touchline.sql.results import fetch_read_only
from touchline.sql.schema import reading


class Queries(Api[Rows]):
    """Questions that SQL answers alone. A player is a name, part of one, or a player_id."""

    def top(
        self,
        position: Positions | None = None,
        *,
        metric: str = DEFAULT_METRIC,
        competition: str | None = None,
        season: str | None = None,
        min_minutes: float | None = None,
        limit: int = 10,
        overall: bool = False,
    ) -> Rows:
        """The best outfield players, in goals per 90: `limit` in each position, or else `overall`.

        `min_minutes` is by default 450, or half of the team's minutes if that is less.
        """
        return self._ask(
            rankings.top,
            metric,
            position=position,
            competition=competition,
            season=season,
            min_minutes=min_minutes,
            limit=limit,
            overall=overall,
        )

    def player(
        self,
        name: str | int,
        *,
        metric: str = DEFAULT_METRIC,
        by: Detail = "season",
        season: str | None = None,
    ) -> Rows:
        """One player's ratings `by` season, involvement type or match, or his statistics.

        "stats" gives the usual totals of each season, and "percentiles" a row for every statistic.
        """
        return self.player_tables(name, metric=metric, by=[by], season=season)[by]

    def player_tables(
        self,
        name: str | int,
        *,
        metric: str = DEFAULT_METRIC,
        by: Sequence[Detail],
        season: str | None = None,
    ) -> dict[str, Rows]:
        """Several of `player`'s tables. They agree, even if a run publishes meanwhile."""
        return self._ask_for_tables(rankings.player, name, metric, by, season)

    def explain(
        self,
        player: str | int,
        *,
        metric: str = DEFAULT_METRIC,
        competition: str | None = None,
        season: str | None = None,
        type: str | None = None,
        limit: int = 10,
    ) -> Rows:
        """The `limit` involvements that earned a player most, and as many that cost him most.

        `type` keeps to one involvement type, such as cross.
        """
        from touchline.analytics.explain import explain

        return self._ask(
            explain, player, metric, competition=competition, season=season, type=type, limit=limit
        )

    def sql(self, query: str, **parameters: Any) -> Rows:
        """The answer to one read-only query. Write a parameter in it as %(name)s."""
        return self._ask(fetch_read_only, query, parameters)

    @contextmanager
    def stream(self, query: str, **parameters: Any) -> Iterator[ResultSet]:
        """As `sql`, for an answer of any size. Read its `.rows` inside the `with` block."""
        with reading(self.engine) as connection:
            yield fetch_read_only(connection, query, parameters)

    def export(self, source: str, file: File) -> None:
        """Write a view, by its name, or a query to a file that ends in .csv or .parquet."""
        from touchline.core.export import export

        with self.stream(f"table {source}" if source.isidentifier() else source) as rows:
            export(rows, Path(file))
