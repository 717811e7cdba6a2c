"""Data to try Touchline on, for whoever has no feed yet. Neither call uses your database."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from touchline.api.base import File
from touchline.core.errors import OptionError
from touchline.core.progress import Progress, no_progress

if TYPE_CHECKING:
    from touchline.demo.run import Demo


def demo(
    *,
    seed: int = 1,
    teams: int = 12,
    seasons: int = 1,
    files: File | None = None,
    progress: Progress = no_progress,
) -> Demo:
    """Simulate a league as Opta files, and rate it in the database that `connect(demo=True)` opens.

    `files` is a new or empty folder in which to keep the files.
    """
    from touchline.demo.run import run_demo

    folder = Path(files) if files else None
    if folder and folder.exists() and any(folder.iterdir()):
        raise OptionError("--files", f"{folder} is not empty")
    return run_demo(seed, teams, seasons, folder, progress)


def download_wyscout(
    folder: File = "wyscout", *, url: str | None = None, progress: Progress = no_progress
) -> str:
    """Fetch the public Wyscout set, or with `url` a mirror of it. Returns its credit line."""
    from touchline.etl.providers.wyscout import download

    download.download_wyscout(Path(folder), url or download.WYSCOUT_URL, progress)
    return download.WYSCOUT_CREDIT
