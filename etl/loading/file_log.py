"""Which files have been loaded, and which were rejected.

The log is saved only at the end of a batch. After a batch is killed, the next one reads its
files again, and finds that the matches that it had stored are unchanged.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import sqlalchemy as sa

from touchline.etl.documents import Document, Rejection, printable
from touchline.sql.database import lock, upsert
from touchline.sql.tables.ledger import files, rejections


class FileLog:
    """One batch's view of store.files and store.rejections. Nothing is written until `save`."""

    def __init__(
        self, connection: sa.Connection, roots: Sequence[Path], forget: bool, kind: str = ""
    ) -> None:
        """Read the log, for a batch of the files under `roots`.

        With `forget`, every file counts as new. So does one that was loaded as another `kind`.
        """
        self._kind = kind
        self._roots = [printable(root.resolve()) for root in roots]
        self.rejections: list[Rejection] = []
        self._logged = (
            {} if forget else {row.path: row for row in connection.execute(files.select())}
        )
        self._seen: dict[str, dict[str, str | None]] = defaultdict(
            lambda: {"file_stat": None, "digest": None}
        )
        connection.commit()

    def is_new_file(self, file: Path) -> bool:
        """Whether the file's size or times differ from the log's. It notes the present ones."""
        try:
            stat = file.stat()
        except OSError:
            return True  # reading it will say why
        return self._is_new(
            printable(file), "file_stat", f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
        )

    def is_new_content(self, document: Document) -> bool:
        """Whether the document's bytes differ from those last loaded. It notes their digest."""
        return self._is_new(document.path, "digest", hashlib.sha256(document.data).hexdigest())

    def retry(self, path: str) -> None:
        """Note that a path outside `roots` is being tried again, so its old rejection can go."""
        self._roots.append(path)

    def reject(self, rejection: Rejection) -> None:
        """Note a failure. Its file will be tried again by the next run."""
        self.rejections.append(rejection)

    def save(self, connection: sa.Connection, run_id: int) -> None:
        """Store the files that were loaded, and replace the rejections under the batch's roots."""
        lock(connection, "ledger")
        self._save_files(connection)
        self._save_rejections(connection, run_id)

    def _save_files(self, connection: sa.Connection) -> None:
        # A rejected file, and any archive around it, is tried again on every run.
        paths = [PurePosixPath(rejection.path) for rejection in self.rejections]
        failed = {str(outer) for path in paths for outer in (path, *path.parents)}
        connection.execute(files.delete().where(files.c.path.in_(failed)))
        done = [row | {"path": path} for path, row in self._seen.items() if path not in failed]
        if done:
            connection.execute(upsert(files), done)

    def _save_rejections(self, connection: sa.Connection, run_id: int) -> None:
        # Whatever was rejected under these roots has just been tried again, or is gone.
        connection.execute(
            sa.text(
                "delete from store.rejections using unnest(cast(:roots as text[])) as root "
                "where starts_with(path || '/', rtrim(root, '/') || '/')"
            ),
            {"roots": self._roots},
        )
        rejected = {}  # by the table's key, since one statement cannot upsert a row twice
        for rejection in self.rejections:
            path, error = rejection.path, rejection.error
            rejected[path, error.place] = {"path": path, "place": error.place, "cause": error.cause}
        if rejected:
            # With RETURNING, SQLAlchemy sends many rows in one statement.
            statement = upsert(rejections).values(run_id=run_id).returning(rejections.c.run_id)
            connection.execute(statement, list(rejected.values()))

    def _is_new(self, path: str, column: str, value: str) -> bool:
        value += self._kind
        is_new = getattr(self._logged.get(path), column, None) != value
        if is_new or path in self._seen:
            self._seen[path][column] = value
        return is_new
