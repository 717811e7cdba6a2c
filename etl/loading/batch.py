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
from touchline.etl.loading.placing import place_matches
from touchline.etl.loading.recognising import recognise
from touchline.sql.database import job_lock
from touchline.sql.queries import query

MAX_WORKERS = 4  # each takes two connections
QUEUED_PER_WORKER = 4
LARGE_BYTES = 32 * MB  # a document this large takes too much memory to wait in the queue


@dataclass
class LoadReport:
    """What a load did: matches by their outcome, files that it already knew, and rejections."""

    outcomes: Counter[Outcome] = field(default_factory=Counter)
    files_skipped: int = 0
    rejections: list[Rejection] = field(default_factory=list)

    @property
    def matches_loaded(self) -> int:
        """How many matches were stored, whether they were new or replaced an earlier delivery."""
        return self.outcomes[Outcome.NEW] + self.outcomes[Outcome.REPLACED]


def load_paths(
    engine: sa.Engine,
    roots: Sequence[Path],
    run_id: int,
    *,
    again: bool = False,
    jobs: int | None = None,
    competition: str | None = None,
    season: str | None = None,
    format: workers.AnyFormat | None = None,
    progress: Progress = no_progress,
) -> LoadReport:
    """Load every new or changed file at or under `roots`, with `jobs` worker processes.

    With `again`, files that were loaded before are read too, and removed matches come back. If
    `roots` is then a single file, it also beats a stored delivery that was only saved later.

    `competition` and `season` are those of the files that do not name their own. Together with
    `again`, they correct what an earlier load said.

    `format` is the format of every file. Without it, each file is recognised as one of football's
    event feeds. A bad file is recorded under `run_id`, and does not stop the others.
    """
    jobs = jobs or min(os.cpu_count() or 1, MAX_WORKERS)
    with (
        job_lock(engine, shared=True) as connection,
        workers.start_workers(engine.url, jobs) as pool,
    ):
        file_log = FileLog(connection, roots, forget=again, kind=format.name if format else "")
        batch = _Batch(engine, pool, file_log, format, again, QUEUED_PER_WORKER * jobs, progress)
        batch.competition, batch.season = competition, season
        if again and len(roots) == 1:
            batch.preferred_path = printable(roots[0].resolve())
        if not format:
            batch.rebuild_stale()  # so that a delivery is compared with a freshly checked match
        batch.load(list(find_files(roots)))
        if not format:
            place_matches(engine)
            batch.rebuild_stale()  # those whose sheets have just come
        batch.file_log.save(connection, run_id)
    batch.report.rejections = batch.file_log.rejections
    return batch.report


@dataclass
class _Batch:
    """One call of `load_paths`: it hands documents to the workers, and collects their results."""

    engine: sa.Engine
    pool: Executor
    file_log: FileLog
    format: workers.AnyFormat | None
    restore: bool
    queue_length: int
    progress: Progress
    report: LoadReport = field(default_factory=LoadReport)
    queue: deque[tuple[str, Future[workers.TaskResult]]] = field(default_factory=deque)
    # The tasks for files without events, which files with events must wait for.
    sheet_tasks: list[Future[workers.TaskResult]] = field(default_factory=list)
    preferred_path: str | None = None
    competition: str | None = None
    season: str | None = None
    files_done: int = 0
    files_found: int = 0

    def load(self, found: list[Path | Rejection]) -> None:
        """Load these files, and wait until all are done."""
        self.files_found = len(found)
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
        self._drain_to(0)

    def rebuild_stale(self) -> None:
        """Build again, from its stored events, each match that is marked as out of date."""
        with self.engine.connect() as connection:
            stale = connection.execute(query("to_rebuild")).all()
        failed = {rejection.path for rejection in self.file_log.rejections}
        for path, provider, match_id, is_pinned in stale:
            # Named like a member of its file, so that retrying it keeps the file's own rejections.
            member = f"{path}/match {match_id}"
            if member not in failed:
                self.file_log.retry(member)
                task = self.pool.submit(workers.rebuild, Key(provider, match_id), is_pinned)
                self._enqueue(member, task)
        self._drain_to(0)

    def _load_document(self, document: Document | Rejection) -> None:
        if isinstance(document, Rejection):
            self.file_log.reject(document)
        elif not self.file_log.is_new_content(document):
            self.report.files_skipped += 1
        else:
            is_correction = self.restore and bool(self.competition or self.season)
            is_preferred = is_correction or document.path == self.preferred_path
            document = replace(document, competition=self.competition, season=self.season)
            self._submit(replace(document, is_preferred=is_preferred))

    def _submit(self, document: Document) -> None:
        """Give the workers a task for the document, or for each match if it holds a season."""
        with workers.catching_file_errors() as recognition:
            format, parts = (self.format, [document]) if self.format else recognise(document)
        self._record(document.path, recognition)
        if recognition.error:
            return
        for part in parts:
            if format.has_events and self.sheet_tasks:
                wait(self.sheet_tasks)
                self.sheet_tasks.clear()
            task = self.pool.submit(workers.load, format, part, self.restore)
            if not format.has_events:
                self.sheet_tasks.append(task)
            self._enqueue(part.path, task, len(part.data))

    def _enqueue(self, path: str, task: Future[workers.TaskResult], size: int = 0) -> None:
        self.queue.append((path, task))
        self._drain_to(1 if size > LARGE_BYTES else self.queue_length)

    def _drain_to(self, length: int) -> None:
        """Collect results, oldest first, until at most `length` tasks are left in the queue."""
        while len(self.queue) > length:
            path, task = self.queue.popleft()
            self._record(path, task.result())

    def _record(self, path: str, result: workers.TaskResult) -> None:
        self.report.outcomes += result.outcomes
        if result.error:
            self.file_log.reject(Rejection(path, result.error))
        label = f"Loading ({self.report.outcomes.total()} matches)"
        self.progress(label, self.files_done, self.files_found)


def _size(file: Path | Rejection) -> tuple[int, str]:
    with suppress(OSError):  # reading it will say why
        if isinstance(file, Path):
            return file.stat().st_size, str(file)
    return 0, str(file)
