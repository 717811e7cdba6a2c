"""Which database Touchline works in."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import platformdirs
import sqlalchemy as sa

from touchline.sql.address import parse_url
from touchline.sql.server.embedded import EmbeddedServer

DATABASE = "touchline"
DEMO_DATABASE = "touchline_demo"


@dataclass(frozen=True)
class Settings:
    """`home` holds the embedded server, which is used unless there is a `database_url`."""

    home: Path
    database_url: str | None = field(default=None, repr=False)
    postgres_bin: Path | None = None
    is_demo: bool = False

    @classmethod
    def from_environment(cls, url: str | None = None, is_demo: bool = False) -> "Settings":
        """From the TOUCHLINE_ variables. A given `url` wins over TOUCHLINE_DATABASE_URL."""
        home, bin = os.environ.get("TOUCHLINE_HOME"), os.environ.get("TOUCHLINE_POSTGRES_BIN")
        return cls(
            Path(home).expanduser().absolute()
            if home
            else platformdirs.user_data_path("touchline"),
            url or os.environ.get("TOUCHLINE_DATABASE_URL"),
            Path(bin).expanduser().absolute() if bin else None,
            is_demo,
        )

    @property
    def embedded(self) -> EmbeddedServer:
        """The embedded server, whether or not it is the one in use."""
        return EmbeddedServer(self.home, self.postgres_bin)

    def url(self) -> sa.URL:
        """The address, with the embedded server started if that is the one.

        The demo always uses the embedded server, so that it cannot touch a club's own.
        """
        if self.is_demo:
            return self.embedded.start(DEMO_DATABASE)
        return parse_url(self.database_url) if self.database_url else self.embedded.start(DATABASE)
