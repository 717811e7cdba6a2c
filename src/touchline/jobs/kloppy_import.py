"""Load one match by way of kloppy, and refit."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.core.progress import Progress
from touchline.etl.documents import Document, printable
from touchline.etl.feed import FeedError
from touchline.etl.loading.batch import load_paths
from touchline.etl.loading.matches import Loader
from touchline.etl.loading.recognising import HEAD_BYTES
from touchline.etl.provider import check_match_size
from touchline.etl.providers.via_kloppy import LOADERS
from touchline.etl.providers.via_kloppy.reader import read_dataset
from touchline.etl.syntax.json_syntax import as_utf8
from touchline.etl.syntax.kloppy_files import load_with_kloppy
from touchline.etl.syntax.xml_syntax import xml_marks
from touchline.jobs.fitting.plan import FitRequest
from touchline.jobs.nightly import finish
from touchline.jobs.runs import RunReport, recorded
from touchline.sql.database import job_lock


def import_kloppy(
    engine: sa.Engine,
    source: Any,
    files: Sequence[Path],
    competition: str,
    season: str,
    day: date | None,
    progress: Progress,
) -> RunReport:
    """`source` is a kloppy EventDataset, or the name of the provider whose `files` make one."""
    path = ", ".join(printable(file.resolve()) for file in files) or "a kloppy dataset"
    with recorded(engine, "import kloppy", files) as (run_id, report):
        report.loading = load_paths(engine, [], run_id)  # which builds any stale matches
        try:
            dataset = _load(source.lower(), files) if isinstance(source, str) else source
            contents = read_dataset(dataset, competition, season, day)
            document = Document(path, b"", datetime.now(UTC))
            with job_lock(engine, shared=True):
                loader = Loader(engine)
                outcomes = [loader.store(content, document, restore=True) for content in contents]
        except FeedError as error:
            raise TouchlineError(f"{path}: {error}") from None
        report.loading.outcomes.update(filter(None, outcomes))
        finish(engine, report, FitRequest(), progress)
    return report


def _load(provider: str, files: Sequence[Path]) -> Any:
    """Hold the files to our own limits before kloppy sees them."""
    for file in files:
        if not file.is_file():
            raise FeedError(f"{file.name} is not a file")
        check_match_size(file.stat().st_size)
        head = file.read_bytes()[:HEAD_BYTES]
        if as_utf8(head, errors="ignore").lstrip().startswith(b"<"):
            xml_marks(head)  # which refuses a DOCTYPE
    return load_with_kloppy(LOADERS, provider, files)
