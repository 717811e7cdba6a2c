"""PostgreSQL's programs, installed from conda-forge on first use."""

import asyncio
import logging
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import platformdirs
from filelock import FileLock

from touchline.core.errors import TouchlineError

MAJOR_VERSION = 17

log = logging.getLogger(__name__)


def is_root() -> bool:
    """Whether this process is root, as whom PostgreSQL refuses to run."""
    return os.geteuid() == 0


def bin_folder(home: Path, major: int, given: Path | None) -> Path:
    """The folder that holds initdb, pg_ctl and pg_dump of this major version."""
    if given:
        if not (given / "pg_dump").exists():
            raise TouchlineError(f"TOUCHLINE_POSTGRES_BIN: {given} holds no PostgreSQL programs")
        return given
    # Root's server runs as another user, who cannot run programs from under root's home.
    parent = platformdirs.site_cache_path("touchline") if is_root() else home
    prefix = parent / f"postgresql-{major}"
    if not (prefix / "installed").exists():
        umask = os.umask(0o022)
        try:
            with FileLock(parent / "install.lock"):
                if not (prefix / "installed").exists():
                    _install(prefix, major)
                    (prefix / "installed").touch()
        finally:
            os.umask(umask)
    return prefix / "bin"


def _install(prefix: Path, major: int) -> None:
    import rattler

    async def install(cache: Path) -> None:
        packages = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {major}.*"],
            gateway=rattler.Gateway(cache_dir=cache),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(packages, prefix, cache_dir=cache, show_progress=False)

    log.info("Installing PostgreSQL %d into %s (once, about 160 MB)", major, prefix)
    try:
        with tempfile.TemporaryDirectory(dir=prefix.parent) as cache:
            # A thread of its own, since a notebook already runs an event loop in this one.
            ThreadPoolExecutor(1).submit(asyncio.run, install(Path(cache))).result()
    except Exception as error:  # rattler's errors share no base class
        raise TouchlineError(
            f"could not install PostgreSQL {major} from conda-forge: {error}\n"
            "Without a network, set TOUCHLINE_POSTGRES_BIN to a folder of PostgreSQL programs, "
            "or TOUCHLINE_DATABASE_URL to a server."
        ) from error
