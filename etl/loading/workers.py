"""Worker processes that parse, interpret and store matches side by side."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field

import psycopg2
import sqlalchemy as sa

from touchline.etl.documents import Document
from touchline.etl.feed import Content, FeedError
from touchline.etl.loading.deliveries import Key, Outcome, Storable
from touchline.etl.loading.matches import Loader
from touchline.etl.provider import FeedFormat
from touchline.sql.database import create_engine

# SQLSTATE classes that blame the data: bad values, broken constraints, exceeded limits.
_BAD_DATA = ("22", "23", "54")

AnyFormat = FeedFormat[Content | Storable]

_loader: Loader  # of this worker


@dataclass
class TaskResult:
    """What one task did: its matches by their outcome, and the error that stopped it, if any."""

    outcomes: Counter[Outcome] = field(default_factory=Counter)
    error: FeedError | None = None


def start_workers(url: sa.URL, count: int) -> ProcessPoolExecutor:
    """A pool of `count` processes, each with connections of its own to the database at `url`."""
    # Forking spares each worker half a second of imports, but is safe only on Linux.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    return ProcessPoolExecutor(count, context, _enter_worker, (url,))


def load(format: AnyFormat, document: Document, restore: bool) -> TaskResult:
    """In a worker, read the document and store what it holds. `restore` lets removed matches in."""
    with catching_file_errors() as result:
        # Read to the end first, so that a fault there leaves nothing of the file behind.
        for content in list(format.read(document)):
            if not isinstance(content, Content):
                result.outcomes[content.store(_loader.engine, document)] += 1
            elif outcome := _loader.store(content, document, restore):
                result.outcomes[outcome] += 1
    return result


def rebuild(key: Key, is_pinned: bool) -> TaskResult:
    """In a worker, build one match again from its stored events, as `Loader.rebuild` does."""
    with catching_file_errors() as result:
        _loader.rebuild(key, is_pinned)
        result.outcomes[Outcome.REBUILT] += 1
    return result


@contextmanager
def catching_file_errors() -> Iterator[TaskResult]:
    """Yield a result, and put into it any error that the block raises, so that the batch goes on.

    A database error is raised instead, unless the data caused it: a failing server stops the batch.
    """
    result = TaskResult()
    try:
        yield result
    except FeedError as error:
        result.error = error
    except (sa.exc.DBAPIError, psycopg2.Error) as error:
        cause = getattr(error, "orig", error)
        if not (getattr(cause, "pgcode", None) or "").startswith(_BAD_DATA):
            raise
        result.error = FeedError(
            f"holds a value that cannot be stored: {str(cause).splitlines()[0]}"
        )
    except Exception as error:
        result.error = FeedError(f"could not be read: {type(error).__name__}: {error}")


def _enter_worker(url: sa.URL) -> None:
    global _loader
    _loader = Loader(create_engine(url, may_idle=False))
    gc.freeze()  # or each collection walks every imported module
    gc.set_threshold(50_000)  # parsing makes many objects and few cycles, so collect seldom
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    threading.Thread(target=_die_with_parent, daemon=True).start()


def _die_with_parent() -> None:
    """An orphan would wait for work for ever, and keep the job's lock."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
