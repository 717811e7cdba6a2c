"""Which files are done with, and which were rejected.

It is saved only at the end of a batch. A killed batch reads its files again, and finds the
matches that it had stored unchanged.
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
    def __init__(
        self, connection: sa.Connection, roots: Sequence[Path], forget: bool, kind: str = ""
    ) -> None:
        """A file that was done with as one `kind` is new as another."""
        self._kind = kind
        self._roots = [printable(root.resolve()) for root in roots]
        self.rejections: list[Rejection] = []
        self._known = (
            {} if forget else {row.path: row for row in connection.execute(files.select())}
        )
        self._seen: dict[str, dict[str, str | None]] = defaultdict(
            lambda: {"file_stat": None, "digest": None}
        )
        connection.commit()

    def is_new_file(self, file: Path) -> bool:
        """Whether the file system says that it may have changed."""
        try:
            stat = file.stat()
        except OSError:
            return True  # reading it will say why
        return self._is_new(
            printable(file), "file_stat", f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
        )

    def is_new_content(self, document: Document) -> bool:
        return self._is_new(document.path, "digest", hashlib.sha256(document.data).hexdigest())

    def retry(self, path: str) -> None:
        """Something outside the batch's paths is being tried again."""
        self._roots.append(path)

    def reject(self, rejection: Rejection) -> None:
        self.rejections.append(rejection)

    def save(self, connection: sa.Connection, run_id: int) -> None:
        lock(connection, "ledger")
        # A rejected file, and any archive around it, is tried again on every run.
        paths = [PurePosixPath(rejection.path) for rejection in self.rejections]
        failed = {str(outer) for path in paths for outer in (path, *path.parents)}
        connection.execute(files.delete().where(files.c.path.in_(failed)))
        if done := [row | {"path": path} for path, row in self._seen.items() if path not in failed]:
            connection.execute(upsert(files), done)

        # Whatever was rejected under these roots has just been tried again, or is gone.
        connection.execute(
            sa.text(
                "delete from store.rejections using unnest(cast(:roots as text[])) as root "
                "where starts_with(path || '/', rtrim(root, '/') || '/')"
            ),
            {"roots": self._roots},
        )
        rejected = {
            (r.path, r.error.place): {
                "path": r.path,
                "place": r.error.place,
                "cause": r.error.cause,
            }
            for r in self.rejections
        }
        if rejected:
            # With RETURNING, SQLAlchemy sends many rows in one statement.
            statement = upsert(rejections).values(run_id=run_id).returning(rejections.c.run_id)
            connection.execute(statement, list(rejected.values()))

    def _is_new(self, path: str, column: str, value: str) -> bool:
        value += self._kind
        is_new = getattr(self._known.get(path), column, None) != value
        if is_new or path in self._seen:
            self._seen[path][column] = value
        return is_new
