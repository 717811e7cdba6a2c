"""Load many files: skip what is known, spread the matches over workers, record what fails."""

import os
from collections import Counter, deque
from collections.abc import Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import sqlalchemy as sa

from touchline.core.progress import Progress, no_progress
from touchline.etl.documents import MB, Document, Rejection, find_files, open_documents, printable
from touchline.etl.loading import workers
from touchline.etl.loading.deliveries import Key, Outcome
from touchline.etl.loading.file_log import FileLog
from touchline.etl.loading.recognising import recognise
from touchline.sql.database import job_lock
from touchline.sql.tables.matches import deliveries

MAX_WORKERS = 4  # each takes two connections
LARGE_BYTES = 32 * MB  # too large to queue up


@dataclass
class LoadReport:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    files_skipped: int = 0
    rejections: list[Rejection] = field(default_factory=list)

    @property
    def matches_loaded(self) -> int:
        return self.outcomes[Outcome.NEW] + self.outcomes[Outcome.REPLACED]


def load_paths(
    engine: sa.Engine,
    roots: Sequence[Path],
    run_id: int,
    *,
    again: bool = False,
    jobs: int | None = None,
    format: workers.AnyFormat | None = None,
    progress: Progress = no_progress,
) -> LoadReport:
    """`again` reads files that the file log knows, and brings back removed matches. If `roots` is
    one file, it also wins over a stored delivery that only has a later file time.

    Without a `format` for every file, each is one of football's event feeds.
    """
    jobs = jobs or min(os.cpu_count() or 1, MAX_WORKERS)
    with (
        job_lock(engine, shared=True) as connection,
        workers.start_workers(engine.url, jobs) as pool,
    ):
        file_log = FileLog(connection, roots, forget=again, kind=format.name if format else "")
        batch = _Batch(engine, pool, file_log, format, again, 4 * jobs, progress)
        batch.preferred = printable(roots[0].resolve()) if again and len(roots) == 1 else None
        if not format:
            batch.rebuild_stale()  # so that a delivery is compared with a freshly checked match
        batch.load(list(find_files(roots)))
        if not format:
            batch.rebuild_stale()  # those whose sheets have just come
        batch.file_log.save(connection, run_id)
    batch.report.rejections = batch.file_log.rejections
    return batch.report


@dataclass
class _Batch:
    engine: sa.Engine
    pool: Executor
    file_log: FileLog
    format: workers.AnyFormat | None
    restore: bool
    queue_length: int
    progress: Progress
    report: LoadReport = field(default_factory=LoadReport)
    queue: deque[tuple[str, Future[workers.TaskResult]]] = field(default_factory=deque)
    sheets: list[Future[workers.TaskResult]] = field(default_factory=list)
    preferred: str | None = None
    files_done: int = 0
    files: int = 0

    def load(self, found: list[Path | Rejection]) -> None:
        self.files = len(found)
        # Smallest first puts sheets before their events, which saves building a match twice.
        for file in sorted(set(found), key=_size):
            if isinstance(file, Rejection):
                self.file_log.reject(file)
            elif self.file_log.is_new_file(file):
                for document in open_documents(file):
                    self._load_document(document)
            else:
                self.report.files_skipped += 1
            self.files_done += 1
        self._wait_until(0)

    def rebuild_stale(self) -> None:
        with self.engine.connect() as connection:
            stale = connection.execute(
                sa.select(*deliveries.c["path", *Key._fields]).filter_by(
                    is_stale=True, is_removed=False
                )
            ).all()
        failed = {rejection.path for rejection in self.file_log.rejections}
        for path, provider, match_id in stale:
            # Like a member of its file, so that the file's own rejections stand.
            member = f"{path}/match {match_id}"
            if member not in failed:
                self.file_log.retry(member)
                self._enqueue(member, self.pool.submit(workers.rebuild, Key(provider, match_id)))
        self._wait_until(0)

    def _load_document(self, document: Document | Rejection) -> None:
        if isinstance(document, Rejection):
            self.file_log.reject(document)
        elif not self.file_log.is_new_content(document):
            self.report.files_skipped += 1
        else:
            document = replace(document, is_preferred=document.path == self.preferred)
            with workers.blaming_the_file() as recognising:
                format, parts = (self.format, [document]) if self.format else recognise(document)
            self._note(document.path, recognising)
            for part in [] if recognising.error else parts:
                if format.has_events and self.sheets:
                    wait(self.sheets)
                    self.sheets.clear()
                task = self.pool.submit(workers.load, format, part, self.restore)
                self.sheets += [] if format.has_events else [task]
                self._enqueue(part.path, task, len(part.data))

    def _enqueue(self, path: str, task: Future[workers.TaskResult], size: int = 0) -> None:
        self.queue.append((path, task))
        self._wait_until(1 if size > LARGE_BYTES else self.queue_length)

    def _wait_until(self, length: int) -> None:
        while len(self.queue) > length:
            path, task = self.queue.popleft()
            self._note(path, task.result())

    def _note(self, path: str, result: workers.TaskResult) -> None:
        self.report.outcomes += result.outcomes
        if result.error:
            self.file_log.reject(Rejection(path, result.error))
        label = f"Loading ({self.report.outcomes.total()} matches)"
        self.progress(label, self.files_done, self.files)


def _size(file: Path | Rejection) -> tuple[int, str]:
    with suppress(OSError):  # reading it will say why
        if isinstance(file, Path):
            return file.stat().st_size, str(file)
    return 0, str(file)
