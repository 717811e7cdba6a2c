"""What every part of the API stands on: the database, and the form that answers take."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from typing import Concatenate, Generic, ParamSpec, TypeVar

import sqlalchemy as sa

from touchline.core.progress import Progress, no_progress
from touchline.core.results import ResultSet
from touchline.settings import Settings
from touchline.sql.database import create_engine
from touchline.sql.schema import reading

File = str | PathLike[str]
# A query's answer: a DataFrame in Python. The command line takes a ResultSet, and so does not
# wait for pandas to load.
Rows = TypeVar("Rows")
P = ParamSpec("P")


@dataclass
class Backend(Generic[Rows]):
    """Which database to use, how to hand over its answers, and whom to tell of progress."""

    settings: Settings
    as_rows: Callable[[ResultSet], Rows]
    progress: Progress = no_progress

    @cached_property
    def engine(self) -> sa.Engine:
        """Its first use starts the embedded server, if that is the database."""
        return create_engine(self.settings.url())


class Api(Generic[Rows]):
    """The base of each group of methods."""

    def __init__(self, backend: Backend[Rows]) -> None:
        self._backend = backend

    @property
    def engine(self) -> sa.Engine:
        """SQLAlchemy's engine for the database."""
        return self._backend.engine

    def _ask(
        self,
        question: Callable[Concatenate[sa.Connection, P], ResultSet],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> Rows:
        """The answer to `question`, from one read-only snapshot."""
        with reading(self.engine) as connection:
            return self._backend.as_rows(question(connection, *args, **kwargs))

    def _ask_for_tables(
        self,
        question: Callable[Concatenate[sa.Connection, P], dict[str, ResultSet]],
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> dict[str, Rows]:
        """As `_ask`, for an answer of several tables."""
        with reading(self.engine) as connection:
            tables = question(connection, *args, **kwargs)
        return {name: self._backend.as_rows(table) for name, table in tables.items()}
