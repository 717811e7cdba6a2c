"""The Python API: the command line's jobs and questions, answered in DataFrames."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from touchline.analytics import rankings
from touchline.jobs import nightly, status
from touchline.models.markov import MODELS
from touchline.models.metrics import DEFAULT_METRIC, models_behind
from touchline.settings import Settings
from touchline.sql.database import create_engine
from touchline.sql.results import Table, fetch_read_only
from touchline.sql.schema import reading


def connect(url: str | None = None, *, demo: bool = False) -> "Touchline":
    """Open `url`, or else TOUCHLINE_DATABASE_URL, or else the embedded server."""
    return Touchline(Settings.from_environment(url, demo))


class Touchline:
    def __init__(self, settings: Settings) -> None:
        self.engine = create_engine(settings.url())

    def run(self, *paths: str | PathLike[str]) -> nightly.RunReport:
        """Load what is new, then refit. A bad file raises nothing: see `.loading.rejections`."""
        return nightly.run(self.engine, "run", list(map(Path, paths)), MODELS)

    def ingest(self, *paths: str | PathLike[str]) -> nightly.RunReport:
        return nightly.run(self.engine, "ingest", list(map(Path, paths)), ())

    def fit(self, metric: str | None = None) -> nightly.RunReport:
        return nightly.run(self.engine, "fit", None, models_behind(metric))

    def top(
        self,
        position: str | None = None,
        *,
        metric: str = DEFAULT_METRIC,
        competition: str | None = None,
        season: str | None = None,
        min_minutes: float | None = None,
        limit: int = 10,
        overall: bool = False,
    ) -> pd.DataFrame:
        """The best outfield players per 90 minutes: `limit` in each position, or else overall."""
        with reading(self.engine) as connection:
            table = rankings.top(
                connection,
                metric,
                position=position,
                competition=competition,
                season=season,
                min_minutes=min_minutes,
                limit=limit,
                overall=overall,
            )
        return _frame(table)

    def player(
        self, name: str | int, *, metric: str = DEFAULT_METRIC, by: rankings.Detail = "season"
    ) -> pd.DataFrame:
        """One player's ratings, found by name or player_id."""
        with reading(self.engine) as connection:
            return _frame(rankings.player(connection, name, metric, by))

    def sql(self, query: str, **parameters: Any) -> pd.DataFrame:
        """A read-only query. Write a parameter as %(name)s."""
        with reading(self.engine) as connection:
            return _frame(fetch_read_only(connection, query, parameters))

    def status(self) -> dict[str, pd.DataFrame]:
        with reading(self.engine) as connection:
            return {name: _frame(table) for name, table in status.status(connection).items()}

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _frame(table: Table) -> pd.DataFrame:
    return pd.DataFrame(list(map(tuple, table.rows)), columns=table.columns)
