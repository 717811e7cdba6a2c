"""Providers' real files, which may not be redistributed and so live outside the repository."""

import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock

from touchline.etl.documents import open_documents
from touchline.etl.feed import MatchEvents, SeparateSheet
from touchline.etl.loading.recognising import recognise
from touchline.etl.providers import PROVIDERS

ROOT = Path(__file__).parents[1]
DATA = Path(os.environ.get("TOUCHLINE_TEST_DATA", ROOT.parent / "shared" / "data"))
CACHE = Path(tempfile.gettempdir()) / f"touchline-test-data-{os.getuid()}"


def unpacked(archive):
    """The archive's one top folder, unpacked once."""
    folder = CACHE / archive
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            draft = tempfile.mkdtemp(dir=CACHE)
            shutil.unpack_archive(DATA / archive, draft)
            Path(draft).rename(folder)
    [top] = folder.iterdir()
    return top


def wyscout_league(name, folder):
    """One competition's files, as they are after unzipping the published set."""
    for kind in ("events", "matches"):
        with zipfile.ZipFile(DATA / "wyscout" / f"{kind}.zip") as archive:
            archive.extract(f"{kind}_{name}.json", folder)
    for file in ("players.json", "teams.json"):
        shutil.copyfile(DATA / "wyscout" / file, folder / file)
    return folder


def matches_in(*paths):
    """Each match in these files and archives, as its interpreter, its events and its sheet."""
    sheets = {}
    for path in sorted(paths, key=lambda path: path.stat().st_size):  # sheets before their events
        waiting = []
        for document in open_documents(path):
            format, parts = recognise(document)
            for content in (content for part in parts for content in format.read(part)):
                if isinstance(content, SeparateSheet):
                    sheets[content.provider_match_id] = content.sheet
                elif isinstance(content, MatchEvents):
                    waiting.append(content)
            for match in list(waiting):
                if sheet := match.header or sheets.get(match.provider_match_id):
                    waiting.remove(match)
                    yield PROVIDERS[match.provider].interpret, match.events, sheet
