"""`db.database`: its address, its server and its backups."""

from pathlib import Path
from typing import Any, NamedTuple

from touchline.api.base import Api, File, Rows
from touchline.sql.address import plain_url
from touchline.sql.schema import migrate, reading
from touchline.sql.server.binaries import bin_folder


class Location(NamedTuple):
    """Where a connection has reached."""

    database: str
    host: str
    port: int


class Database(Api[Rows]):
    """The calls behind `touchline db`."""

    def url(self, *, read_only: bool = False) -> str:
        """The address, password included. The `read_only` login is made on first use."""
        if not read_only:
            return plain_url(self.engine.url)
        from touchline.catalogue import CATALOGUE
        from touchline.sql.reader_role import reader_url

        migrate(self.engine)
        return plain_url(reader_url(self.engine, CATALOGUE))

    def start(self) -> Location:
        """Reach the server, starting it if it is the embedded one, and upgrade the schema."""
        migrate(self.engine)
        with self.engine.connect() as connection:
            driver: Any = connection.connection.driver_connection
            return Location(driver.info.dbname, driver.info.host, driver.info.port)

    def stop(self) -> bool:
        """Stop the embedded server. Returns whether it was running."""
        return self._backend.settings.embedded.stop()

    def backup(self, file: File) -> list[str]:
        """Write everything to one file. Returns what of other people's had to be left out."""
        from touchline.sql.backup.archive import backup

        return backup(self.engine, self._programs, Path(file))

    def restore(self, file: File) -> list[str]:
        """Load a backup into an empty database. Returns what of other people's was refused."""
        from touchline.catalogue import CATALOGUE
        from touchline.sql.backup.archive import restore

        return restore(self.engine, self._programs, Path(file), CATALOGUE)

    def dictionary(self) -> str:
        """The meaning of every view and column, as Markdown."""
        from touchline.catalogue import CATALOGUE
        from touchline.sql.dictionary import data_dictionary

        with reading(self.engine) as connection:
            return data_dictionary(connection, CATALOGUE.glossary)

    def _programs(self, major_version: int) -> Path:
        settings = self._backend.settings
        return bin_folder(settings.home, major_version, settings.postgres_bin)
