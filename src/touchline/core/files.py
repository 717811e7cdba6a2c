"""Writing a file so that nobody finds half of it, and nobody new can read it."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(file: Path, *, is_private: bool = False) -> Iterator[Path]:
    """A hidden, empty draft to write to, which takes the file's place only if nothing goes wrong.

    It has the permissions of the file that it replaces. With `is_private`, only its owner has any.
    """
    file = file.resolve()  # a link stays a link
    draft = file.with_name(f".{file.name}.{os.getpid()}.part")
    old = file.stat() if file.exists() else None
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600 if old or is_private else 0o666)
        yield draft
        if old and not is_private:
            _take_permissions(draft, old)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def _take_permissions(draft: Path, old: os.stat_result) -> None:
    with suppress(PermissionError):
        os.chown(draft, -1, old.st_gid)
        os.chown(draft, old.st_uid, -1)
    # What the old group was allowed must not pass to another group.
    withheld = 0 if draft.stat().st_gid == old.st_gid else stat.S_IRWXG
    draft.chmod(stat.S_IMODE(old.st_mode) & ~withheld)
