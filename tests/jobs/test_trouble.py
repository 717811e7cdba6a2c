"""Whoever runs the job hears of trouble, and only of trouble."""

from datetime import timedelta

from support.feeds.opta import f24
from touchline.jobs.runs import recorded


def test_the_check_finds_stale_data_and_failed_runs(db, league, tmp_path):
    assert "no match has ever been loaded" in db.check()[0]
    db.run(league[0])
    check = "status", "--check", "--max-age", "8d"
    assert db.cli(*check).stdout == "Nothing needs a person.\n"

    assert "does not exist" in db.cli("run", tmp_path / "unmounted", status=1).stderr
    assert "unmounted does not exist" in db.value("select max(error) from runs")
    db.fit()  # which does not make up for it
    assert "Run 2 (run) did not succeed" in db.check()[0]

    db.run(tmp_path)  # an empty mount
    assert db.check() == []
    db.execute("update store.deliveries set loaded_at = now() - interval '9 days'")
    assert "stale" in db.cli(*check, status=1).stdout
    assert db.check(timedelta(days=10)) == []


def test_a_killed_run_is_told_from_a_running_one(db):
    with recorded(db.engine, "run", None):
        db.execute("insert into store.runs (command) values ('ingest')")
        assert list(db.status()["runs"].result) == ["killed", "running"]
        assert [p for p in db.check() if "Run" in p] == ["Run 2 (ingest) did not succeed; killed"]


def test_a_match_that_stays_unfinished_needs_a_person(db, league, tmp_path):
    (tmp_path / "live.xml").write_bytes(f24(end=[]))
    db.ingest(tmp_path, min(league[0].glob("f24-*")))
    assert db.check() == []
    db.execute("update store.deliveries set loaded_at = '2020-01-01' where provider_match_id = '1'")
    assert "held back as incomplete: 1, such as opta:1" in db.check()[0]


def test_checksums_are_passed_over_and_many_rejections_are_summed_up(db, tmp_path):
    for name in ("f24.xml.md5", "f24.xml.SHA256", "MD5SUMS", "sha256sums.txt", "day-checksums.txt"):
        (tmp_path / name).write_text("d41d8cd98f00b204e9800998ecf8427e  f24.xml\n")
    for number in range(500):
        (tmp_path / f"{number}.xml").touch()
    lines = db.cli("ingest", tmp_path, status=3).stderr.splitlines()
    assert len(lines) < 25 and "Rejections: 500. The commonest causes: is empty (500)." in lines
    assert db.value("select count(*) from rejected_files") == 500
    assert "Files rejected: 500" in db.check()[-1]
