"""The ledger of runs: every job leaves a row that says how it ended."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from touchline.core.errors import TouchlineError
from touchline.etl.documents import printable
from touchline.etl.loading.batch import LoadReport
from touchline.sql.database import RUN_LOCKS, holding
from touchline.sql.schema import migrate
from touchline.sql.tables.ledger import runs


class HeldMatch(NamedTuple):
    """A match that is stored, but kept out of the ratings."""

    match: str  # provider:id, as `accept` takes it
    teams: str
    reason: str


class Totals(NamedTuple):
    """How football's matches stand when a run ends."""

    counted: int = 0  # those that are rated
    held: int = 0
    suspect: int = 0  # those that fail a check, and are rated
    outgrown: str | None = None  # the trained models that learned from half the matches or fewer


class Waiting(NamedTuple):
    """One provider's matches whose events are stored, but whose fixture is not known."""

    matches: int
    example: str  # the path of one of them
    remedy: str


@dataclass
class RunReport:
    """What a run did."""

    loading: LoadReport = field(default_factory=LoadReport)
    # The (pool, model) of each fit that was published.
    fitted: list[tuple[str, str]] = field(default_factory=list)
    # The damaged or unfinished matches that no earlier run has reported.
    held: list[HeldMatch] = field(default_factory=list)
    waiting: list[Waiting] = field(default_factory=list)
    totals: Totals = field(default_factory=Totals)


@contextmanager
def recorded(
    engine: sa.Engine, command: str, paths: Sequence[Path] | None
) -> Iterator[tuple[int, RunReport]]:
    """Upgrade the database, and record how the block ends as a run of `command`.

    Gives the run's id, and a report for the block to fill in. Raises if one of `paths` is missing.
    """
    migrate(engine)
    report = RunReport()
    with holding(engine) as connection:
        run_id = connection.execute(
            runs.insert().returning(runs.c.run_id), {"command": command}
        ).scalar_one()
        connection.execute(sa.select(sa.func.pg_advisory_lock(RUN_LOCKS, run_id)))
        connection.commit()
        try:
            if missing := [path for path in paths or [] if not path.exists()]:
                raise TouchlineError(f"{missing[0]} does not exist")
            yield run_id, report
        except BaseException as error:
            with suppress(sa.exc.DBAPIError):  # the server may be what failed
                _finish(engine, run_id, report, f"{type(error).__name__}: {error}"[:500])
            raise
        _finish(engine, run_id, report, None)


def _finish(engine: sa.Engine, run_id: int, report: RunReport, error: str | None) -> None:
    with engine.begin() as connection:
        connection.execute(
            runs.update().filter_by(run_id=run_id).values(finished_at=sa.func.now()),
            {
                "matches_loaded": report.loading.matches_loaded,
                "files_rejected": len({rejection.path for rejection in report.loading.rejections}),
                "fits_published": len(report.fitted),
                "error": error and printable(error),
            },
        )
