import bz2
import gzip
import io
import lzma
import os
import tarfile
import zipfile

import pytest

from touchline.etl import documents
from touchline.etl.documents import Document, find_files, open_documents


def zipped(**members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(**members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@pytest.fixture
def unpack(tmp_path):
    def unpack(data):
        (tmp_path / "in").write_bytes(data)
        return {
            found.path.removeprefix(f"{tmp_path}/"): found.data
            if isinstance(found, Document)
            else str(found.error)
            for found in open_documents(tmp_path / "in")
        }

    return unpack


@pytest.mark.parametrize("compress", [bytes, gzip.compress, lzma.compress, bz2.compress])
def test_archives_are_told_by_content(unpack, compress):
    assert unpack(compress(b"<a/>")) == {"in": b"<a/>"}
    assert unpack(compress(tarred(a=b"1", b=gzip.compress(b"2")))) == {"in/a": b"1", "in/b": b"2"}
    assert unpack(compress(zipped(a=tarred(b=b"3")))) == {"in/a/b": b"3"}


def test_clutter_is_passed_over(unpack):
    members = {"__MACOSX/._a": b"0", "./x/.DS_Store": b"0", "README.md": b"0", "./x/a": b"1"}
    assert unpack(tarred(**members)) == {"in/x/a": b"1"}


def test_a_damaged_member_spares_the_others(unpack):
    found = unpack(zipped(bad=gzip.compress(os.urandom(2000))[:-100], good=b"1"))
    assert found["in/good"] == b"1" and "damaged" in found["in/bad"]


def test_a_cut_archive_gives_what_it_has_and_says_so(unpack):
    found = unpack(gzip.compress(tarred(a=b"1", b=os.urandom(400_000)))[:-5000])
    assert found["in/a"] == b"1" and "damaged" in found["in/b"]


def test_a_zip_with_a_broken_name_stops_nothing_else(unpack):
    archive = zipped(é=b"1")
    assert "damaged" in unpack(archive.replace("é".encode(), b"\xef\xef"))["in"]
    assert list(unpack(archive.replace("é".encode(), b"\0a")).values()) == [b"1"]


def test_limits(unpack, monkeypatch):
    assert unpack(zipped(a=zipped(b=zipped(c=zipped(d=b"1"))))) == {
        "in/a/b/c": "archives are nested more than 3 deep"
    }
    for bomb in (zipped(a=bytes(70 << 20)), gzip.compress(bytes(70 << 20), 6)):
        assert unpack(bomb) == {"in": "unpacks to more than 200 times its size"}
    monkeypatch.setattr(documents, "MAX_DOCUMENT_BYTES", 1 << 20)
    too_large = "is larger than the limit of 1 MB"
    assert unpack(bytes(2 << 20)) == unpack(gzip.compress(bytes(2 << 20))) == {"in": too_large}
    assert unpack(zipped(a=bytes(2 << 20), b=b"1")) == {"in/a": too_large, "in/b": b"1"}


def test_loops_pipes_and_dead_links_neither_hang_nor_pass_unnoticed(tmp_path):
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "dead").symlink_to(tmp_path / "nothing")
    os.mkfifo(tmp_path / "pipe")
    causes = sorted(
        str(found.error) for file in find_files([tmp_path]) for found in open_documents(file)
    )
    assert causes == ["cannot be read: No such file or directory", "is not a regular file"]
