"""The connection that has every call on it."""

from typing import TYPE_CHECKING, Self

from touchline.api.base import Backend, Rows
from touchline.api.curation import Curation
from touchline.api.database import Database
from touchline.api.evidence import Evidence
from touchline.api.imports import Imports
from touchline.api.queries import Queries
from touchline.api.scouting import Scouting
from touchline.api.stats import Stats
from touchline.settings import Settings
from touchline.systems.basketball.api import Basketball
from touchline.systems.hockey.api import Hockey
from touchline.systems.passes.api import Passes
from touchline.systems.pressure.api import Pressure

if TYPE_CHECKING:
    import pandas as pd  # noqa: F401 (Touchline's base names it in quotes)


class Client(
    Curation[Rows],
    Imports[Rows],
    Queries[Rows],
    Stats[Rows],
    Scouting[Rows],
    Evidence[Rows],
    Pressure[Rows],
):
    """Football's calls, with the database's and the other sports' under names of their own."""

    def __init__(self, backend: Backend[Rows]) -> None:
        super().__init__(backend)
        self.database = Database(backend)
        self.passes = Passes(backend)
        self.hockey = Hockey(backend)
        self.basketball = Basketball(backend)


class Touchline(Client["pd.DataFrame"]):
    """What `connect` returns. Every table that it answers with is a DataFrame."""

    def __init__(self, settings: Settings) -> None:
        from touchline.core.frames import as_frame

        backend = Backend(settings, as_frame)
        backend.engine  # noqa: B018 (so that a bad address is refused here, not at the first call)
        super().__init__(backend)

    def close(self) -> None:
        """Close the connections. The embedded server keeps running."""
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def connect(url: str | None = None, *, demo: bool = False) -> Touchline:
    """Open `url`, or else TOUCHLINE_DATABASE_URL, or else the embedded server.

    `demo` opens the database that `touchline demo` filled.
    """
    return Touchline(Settings.from_environment(url, demo))
