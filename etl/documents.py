"""From the paths that a user names to the documents inside them, within stated limits."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from touchline.etl.feed import FeedError

MB = 1 << 20
MAX_DOCUMENT_BYTES = 400 * MB  # the largest Wyscout season is under 200 MB
MAX_NESTING = 3  # archives within archives; a .tar.gz is one
MAX_EXPANSION = 200  # real feeds unpack to between 5 and 30 times their packed size
MIN_UNPACKED_BYTES = 64 * MB  # which any archive may reach, however small it is

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    b"BZh": bz2.open,
}
_ZIP_MAGIC = b"PK\x03\x04"
_TAR_MAGIC, _TAR_MAGIC_OFFSET = b"ustar", 257
_READ_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,
    UnicodeError,
    zlib.error,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
)
# What file managers, publishers and transfer tools leave beside the feeds.
_CHECKSUM = r"(md5|sha\d*|b2|blake[23]b?|crc(32)?|ck|check)(sums?)?"
_CLUTTER = re.compile(
    r"\.[^.].*|__macosx|thumbs\.db|desktop\.ini|(readme|licen[cs]e)(\.\w+)?"
    rf"|.*\.({_CHECKSUM}|sfv|sig|asc)(\.txt)?|(.*[-_])?{_CHECKSUM}\.txt|(md5|sha\d*|b2|check)sums?",
    re.I,
)


@dataclass(frozen=True)
class Document:
    """The bytes of one file, or of one member of an archive, already unpacked."""

    path: str  # inside an archive: season.zip/round-1/f24.xml
    data: bytes
    saved_at: datetime  # inside an archive, the member's own time
    is_preferred: bool = False  # the user named this very file, so it counts as the latest saved
    # What the user says that it belongs to, in case it does not say so itself.
    competition: str | None = None
    season: str | None = None

    @property
    def stem(self) -> str:
        """The file's name up to its first dot: 3754058 for events/3754058.json.gz."""
        return PurePosixPath(self.path).name.partition(".")[0]


@dataclass(frozen=True)
class Rejection:
    """A file or a document that could not be loaded, and why."""

    path: str
    error: FeedError


def printable(path: str | Path) -> str:
    """The path as text that PostgreSQL can store. Bytes that are not UTF-8 are escaped."""
    return os.fsencode(path).decode(errors="backslashreplace")


def find_files(roots: Iterable[Path]) -> Iterator[Path | Rejection]:
    """Every file at or under `roots`, in no set order.

    Clutter inside a folder, such as checksums and hidden files, is left out. A folder that cannot
    be listed gives a Rejection.
    """
    seen: set[Path] = set()
    pending = [root.resolve() for root in roots]
    while pending:
        path = pending.pop()
        try:
            if not path.is_dir():
                yield path
            elif (real := path.resolve()) not in seen:  # links can form a loop
                seen.add(real)
                pending += [child for child in path.iterdir() if not _is_clutter(child)]
        except OSError as error:
            yield _rejection(printable(path), error)


def _is_clutter(path: Path) -> bool:
    """A browser saves the scripts and pictures of page.html in a folder called page_files."""
    if (page := path.name.removesuffix("_files")) != path.name:
        return any((path.parent / f"{page}.{suffix}").exists() for suffix in ("html", "htm"))
    return bool(_CLUTTER.fullmatch(path.name))


def open_documents(path: Path) -> Iterator[Document | Rejection]:
    """The file itself or, if its content says that it is an archive, what it holds."""
    name = printable(path)
    try:
        stat = path.stat()
        if not path.is_file():
            raise FeedError("is not a regular file")
        with path.open("rb") as stream:
            budget = max(stat.st_size * MAX_EXPANSION, MIN_UNPACKED_BYTES)
            yield from _Unpacker(budget).unpack(name, stream, stat.st_size, stat.st_mtime, depth=0)
    except (FeedError, *_READ_ERRORS) as error:
        yield _rejection(name, error)


class _ExpansionError(FeedError):
    """Stops the whole archive, not only the member that crossed the limit."""


@dataclass
class _Unpacker:
    """Opens one file and the archives inside it, until `bytes_left` have been unpacked."""

    bytes_left: int

    def unpack(
        self, name: str, stream: IO[bytes], size: int | None, mtime: float, depth: int
    ) -> Iterator[Document | Rejection]:
        """The documents in `stream`, which lies inside `depth` archives.

        `size` is in bytes, or None if unknown. `mtime` is in Unix seconds. A member has a time of
        its own, but it cannot be later than that of the archive that holds it.
        """
        head = _peek(stream)
        for magic, decompress in _DECOMPRESSORS.items():
            if head.startswith(magic):
                stream = decompress(stream)
                size = None
                head = _peek(stream)
                mtime = min(mtime, getattr(stream, "mtime", None) or mtime)  # gzip may say
                break
        is_zip = head.startswith(_ZIP_MAGIC)
        is_tar = head.startswith(_TAR_MAGIC, _TAR_MAGIC_OFFSET)
        if not (is_zip or is_tar):
            yield Document(name, self._read(stream, size), datetime.fromtimestamp(mtime, UTC))
            return
        if depth == MAX_NESTING:
            raise FeedError(f"archives are nested more than {MAX_NESTING} deep")
        if is_zip and size is None:  # a zip is read from its end
            stream = io.BytesIO(self._read(stream, size))
        for member in _zip_members(stream) if is_zip else _tar_members(stream):
            self._spend(member.size + tarfile.BLOCKSIZE)
            parts = [part for part in printable(member.name).split("/") if part not in ("", ".")]
            if member.open and not any(map(_CLUTTER.fullmatch, parts)):
                path = "/".join([name, *parts])
                member_mtime = min(max(member.mtime, 0), mtime)
                try:
                    # Read whole, since seeking back in a compressed tar starts it all again.
                    content = io.BytesIO(self._read(member.open(), member.size))
                    yield from self.unpack(path, content, member.size, member_mtime, depth + 1)
                except _ExpansionError:
                    raise
                except (FeedError, *_READ_ERRORS) as error:
                    yield _rejection(path, error)

    def _read(self, stream: IO[bytes], size: int | None) -> bytes:
        if size is None:  # only unpacking tells
            data = stream.read(min(MAX_DOCUMENT_BYTES, self.bytes_left) + 1)
            self._spend(len(data))
            _check_size(len(data))
            return data
        _check_size(size)
        return stream.read(size)

    def _spend(self, size: int) -> None:
        self.bytes_left -= size
        if self.bytes_left < 0:
            raise _ExpansionError(f"unpacks to more than {MAX_EXPANSION} times its size")


def _check_size(size: int) -> None:
    if size > MAX_DOCUMENT_BYTES:
        raise FeedError(f"is larger than the limit of {MAX_DOCUMENT_BYTES // MB} MB")


def _rejection(path: str, error: Exception) -> Rejection:
    if isinstance(error, FeedError):
        return Rejection(path, error)
    if isinstance(error, OSError) and error.strerror:
        return Rejection(path, FeedError(f"cannot be read: {error.strerror}"))
    return Rejection(path, FeedError(f"is a damaged or locked archive: {error}"))


def _peek(stream: IO[bytes]) -> bytes:
    head = stream.read(tarfile.BLOCKSIZE)
    stream.seek(0)
    return head


class _Member(NamedTuple):
    name: str
    size: int
    mtime: float
    open: Callable[[], Any] | None  # for a regular file


def _zip_members(stream: IO[bytes]) -> Iterator[_Member]:
    with zipfile.ZipFile(stream) as archive:
        for member in sorted(archive.infolist(), key=lambda member: member.file_size):
            opener = None if member.filename.endswith("/") else partial(archive.open, member)
            mtime = time.mktime((*member.date_time, 0, 0, -1))  # a zip's times are local
            yield _Member(member.filename, member.file_size, mtime, opener)


def _tar_members(stream: IO[bytes]) -> Iterator[_Member]:
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            opener = partial(archive.extractfile, member) if member.isfile() else None
            yield _Member(member.name, member.size, member.mtime, opener)
    stream.read(MB)  # a compressor's checksum comes after the last member
