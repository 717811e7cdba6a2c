"""Of two deliveries that the feed dates alike, the one that was saved later counts."""

import gzip
import os
import shutil
import tarfile
import zipfile

import pytest

from support.feeds.opta import event, f24

TYPE = "select provider_type_id from events where provider_player_id = '101'"


@pytest.fixture
def deliveries(tmp_path):
    old, new = tmp_path / "old.xml", tmp_path / "new.xml"
    for file, type, mtime in ((old, 49, 1.6e9), (new, 61, 1.7e9)):
        file.write_bytes(f24(event(101, type)))
        os.utime(file, (mtime, mtime))
    return old, new


def test_an_archive_made_today_does_not_make_its_members_new(db, deliveries, tmp_path):
    old, new = deliveries
    with tarfile.open(tmp_path / "today.tar.gz", "w:gz") as archive:
        archive.add(old, old.name)
    with zipfile.ZipFile(tmp_path / "today.zip", "w") as archive:
        archive.write(old, old.name)
    (tmp_path / "today.gz").write_bytes(gzip.compress(old.read_bytes(), mtime=1.6e9))
    db.ingest(new)
    outcomes = db.ingest(*tmp_path.glob("today.*")).loading.outcomes
    assert outcomes == {"older than the stored one": 3} and db.value(TYPE) == 61


def test_again_on_one_file_brings_it_back_for_good(db, deliveries, tmp_path):
    old, new = deliveries
    shutil.copyfile(old, tmp_path / "copied-today.xml")
    db.ingest(tmp_path)
    assert db.value(TYPE) == 49
    db.cli("ingest", "--again", new, status=3)  # so short a match is held back
    assert db.value(TYPE) == 61
    db.cli("ingest", "--again", tmp_path)
    assert db.value(TYPE) == 61
