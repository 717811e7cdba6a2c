"""What `db.passes`, `db.hockey` and `db.basketball` share."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
import sqlalchemy as sa

from touchline.analytics import listing
from touchline.jobs import games
from touchline.jobs.runs import RunReport
from touchline.sql.frames import as_frame
from touchline.sql.results import Table
from touchline.sql.schema import reading

File = str | PathLike[str]


class System:
    name: ClassVar[str]

    def __init__(self, engine: sa.Engine) -> None:
        self.engine = engine

    def run(self, *paths: File) -> RunReport:
        """Load what is new, then rate it. A bad file raises nothing: see `.loading.rejections`."""
        return games.run(self.engine, self.name, list(map(Path, paths)), {})

    def ingest(self, *paths: File) -> RunReport:
        return games.run(self.engine, self.name, list(map(Path, paths)), None)

    def fit(self, **options: Any) -> RunReport:
        """With the options of the command."""
        return games.run(self.engine, self.name, None, options)

    def scores(self) -> pd.DataFrame:
        """Of the models and their baselines, on games that they did not train on."""
        return self._ask(listing.scores, self.name)

    def _ask(self, question: Callable[..., Table], *args: Any, **options: Any) -> pd.DataFrame:
        with reading(self.engine) as connection:
            return as_frame(question(connection, *args, **options))
