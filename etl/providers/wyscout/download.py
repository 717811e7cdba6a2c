"""Fetch the public Wyscout set: Pappalardo and Massucco (2019), CC BY 4.0."""

import http.client
import zipfile
from pathlib import Path
from urllib.request import urlopen

from touchline.core.errors import TouchlineError
from touchline.core.files import replacing
from touchline.core.progress import Progress

WYSCOUT_URL = "https://ndownloader.figshare.com/files"
WYSCOUT_FILES = {
    "competitions.json": 15073685,
    "teams.json": 15073697,
    "players.json": 15073721,
    "matches.zip": 14464622,
    "events.zip": 14464685,
}
WYSCOUT_CREDIT = (
    "Wyscout data: Pappalardo and Massucco, Soccer match event dataset (2019), CC BY 4.0."
)
TIMEOUT_SECONDS = 60
CHUNK_BYTES = 256 * 1024


def download_wyscout(folder: Path, base_url: str, progress: Progress) -> None:
    """Download into `folder` whichever of WYSCOUT_FILES it lacks.

    A file gets its name only once it is whole, so a second try fetches just what is missing.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for name, number in WYSCOUT_FILES.items():
        if (folder / name).exists():
            continue
        url = f"{base_url.rstrip('/')}/{number}"
        try:
            with replacing(folder / name) as draft:
                with urlopen(url, timeout=TIMEOUT_SECONDS) as response, draft.open("wb") as file:
                    size = response.length
                    while chunk := response.read(CHUNK_BYTES):
                        file.write(chunk)
                        progress(name, file.tell(), size)
                _check(draft, size, is_zip=name.endswith(".zip"))
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise TouchlineError(f"could not download {name} from {url}: {error}") from error


def _check(draft: Path, size: int | None, is_zip: bool) -> None:
    if size not in (None, draft.stat().st_size):
        raise ValueError("the connection closed early")
    looks_right = zipfile.is_zipfile(draft) if is_zip else draft.read_bytes().lstrip()[:1] == b"["
    if not looks_right:
        raise ValueError("the server sent something else, perhaps an error page")
