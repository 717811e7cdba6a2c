import codecs
import os
import random
import re
import resource
import shutil

import pytest

from support.database import assert_same_ratings
from support.feeds.opta import as_ma3
from tests.etl.test_documents import zipped

pytestmark = pytest.mark.slow

GOALS = "select sum(home_event_goals + away_event_goals) from matches"


def with_a_goal(feeds):
    return next(file for file in sorted(feeds.glob("f24-*")) if 'type_id="16"' in file.read_text())


def reissue(text, year):
    """With the first goal struck out."""
    return re.sub(r'<Games timestamp="\d{4}', f'<Games timestamp="{year}', text).replace(
        'type_id="16"', 'type_id="43"', 1
    )


def test_any_order_any_batches_and_twice(db, rated, feeds):
    files = sorted(feeds.iterdir()) * 2
    random.Random(3).shuffle(files)
    while files:
        batch, files = files[:7], files[7:]
        (db.run if len(files) % 2 else db.ingest)(*batch)
    db.fit()
    assert_same_ratings(db, rated)


def test_unchanged_files_are_not_parsed_and_nothing_is_refitted(db, feeds, tmp_path):
    (feeds / "old.zip").write_bytes(zipped(squads=next(feeds.glob("*squads*")).read_bytes()))
    db.run(feeds)
    for touch in (False, True):
        for file in feeds.iterdir() if touch else []:
            file.touch()
        report = db.run(feeds)
        assert (report.loading.files_skipped, report.loading.outcomes, report.fitted) == (
            26,
            {},
            [],
        )
    moved = db.run(shutil.copytree(feeds, tmp_path / "moved"))
    assert (moved.loading.outcomes, moved.fitted) == ({"unchanged": 12}, [])


def test_names_arrive_whenever_their_file_does(db, feeds):
    db.run(*feeds.glob("f24-*"))
    assert db.top().player.str.startswith("opta player").all()
    db.ingest(*feeds.glob("*squads*"))
    assert not db.top().player.str.startswith("opta player").any()


def test_a_reissue_replaces_the_match_whole_and_an_older_delivery_never_does(
    db, new_database, rated, feeds, tmp_path
):
    db.run(feeds)
    file = with_a_goal(feeds)
    original, ids = (
        file.read_text(),
        db.rows("select match_id, provider_match_id from matches order by 1"),
    )
    file.write_text(reissue(original, 2030))
    assert db.ingest(feeds).loading.outcomes == {"replaced": 1}
    assert_same_ratings(db, rated)  # until the fit
    assert list(db.status()["freshness"].ratings) == ["behind"]

    file.write_text(original)
    assert db.run(feeds).loading.outcomes == {"older than the stored one": 1}
    assert db.value(GOALS) == rated.value(GOALS) - 1
    assert db.rows("select match_id, provider_match_id from matches order by 1") == ids
    assert db.column("select check_name from findings") == ["score"]  # the F7 still has the goal

    file.write_text(reissue(original, 2030))
    clean = new_database()
    clean.run(feeds)
    assert_same_ratings(db, clean)
    assert db.value("select count(*) from events") == clean.value("select count(*) from events")


def test_deliveries_with_one_date_go_by_the_files_time(db, rated, feeds, tmp_path):
    edited = tmp_path / "edited.xml"
    edited.write_text(with_a_goal(feeds).read_text().replace('type_id="16"', 'type_id="43"', 1))
    os.utime(edited, (0, 0))
    db.run(feeds, edited)
    assert db.value(GOALS) == rated.value(GOALS)
    db.run(shutil.copyfile(edited, tmp_path / "edited-today.xml"))
    assert db.value(GOALS) == rated.value(GOALS) - 1


def test_an_unfinished_match_is_held_back_until_it_is_complete(db, rated, feeds):
    file = min(feeds.glob("f24-*"))
    whole = file.read_text()
    file.write_text(whole[: whole.index("<Event", len(whole) // 2)] + "</Game></Games>")
    assert "held back" in db.cli("run", feeds, status=3).stderr
    assert db.rows(
        "select count(distinct match_id) "
        "from player_match_ratings union all select min(matches) from fits where model <> 'xg'"
    ) == [(11,), (11,)]
    assert db.column("select distinct team_matches from player_season_ratings order by 1") == [5, 6]
    file.write_text(whole)
    db.run(feeds)
    assert_same_ratings(db, rated)


def test_a_removed_match_stays_out_until_it_is_asked_for(db, rated, feeds):
    db.run(feeds)
    assert "no stored match" in db.cli("remove", "9900002", "404", status=1).stderr
    db.cli("remove", "opta:9900001")
    file = min(feeds.glob("f24-*"))
    file.write_text(file.read_text() + "\n")
    assert db.run(feeds).loading.outcomes == {"removed earlier": 1}
    for view in ("matches", "events", "involvements", "appearances", "player_match_ratings"):
        assert db.value(f"select count(distinct match_id) from {view}") == 11
    db.cli("run", "--again", feeds)
    assert_same_ratings(db, rated)


def test_removing_the_last_match_leaves_no_ratings(db, feeds):
    db.run(min(feeds.glob("f24-*")))
    db.cli("remove", "9900001")
    assert db.rows(
        "select count(*) from fits union select count(*) from player_season_ratings"
    ) == [(0,)]


def test_involvements_are_rebuilt_without_the_files(db, rated, feeds):
    db.run(feeds)
    shutil.rmtree(feeds)
    db.execute("update store.involvements set x = 1, ball_x = 1")
    assert "12 rebuilt" in db.cli("rebuild").stderr
    assert_same_ratings(db, rated)


def test_files_as_people_save_them_give_the_same_ratings(db, rated, feeds):
    folder = feeds.rename(feeds.with_name("journée d'été"))
    for number, file in enumerate(sorted(folder.iterdir())):
        encoding = ["UTF-8", "ISO-8859-1", "UTF-16"][number % 3]
        data = (
            file.read_text("utf-8")
            .replace("UTF-8", encoding)
            .replace("\n", "\r\n")
            .encode(encoding)
        )
        file.unlink()
        (folder / os.fsdecode(b"re\xe7u %d.TXT" % number)).write_bytes(
            codecs.BOM_UTF8 * (number % 3 == 0) + data
        )
    db.cli("run", folder)
    assert_same_ratings(db, rated)


def test_bad_files_are_named_and_the_rest_load_within_two_gigabytes(db, rated, feeds):
    good = min(feeds.glob("f24-*"))
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
    bad = {
        "truncated.xml": (good.read_bytes()[:200_000], "cut short"),
        "empty.xml": (b"", "is empty"),
        "error.xml": (b"<!DOCTYPE html><html><body>502 Bad Gateway<br></body></html>", "web page"),
        "bomb.xml": (
            f'<!DOCTYPE Games [<!ENTITY e0 "ha">{entities}]><Games a="&e12;"/>'.encode(),
            "DOCTYPE",
        ),
        "report.pdf": (b"%PDF-1.7\n\xe2\xe3\xcf\xd3", "a PDF"),
        "nul.json": (
            as_ma3(good).replace(b'"value": null', b'"value": "\\u0000"', 1),
            "cannot be stored",
        ),
        "huge.xml": (b"<Games><Game>" + b"<a/>" * (9 << 20), "limit of 32 MB"),
    }
    for name, (data, _) in bad.items():
        (feeds / name).write_bytes(data)

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    for _ in range(2):  # they stay rejected
        stderr = db.cli("run", feeds, status=3, preexec_fn=cap_memory).stderr
        recorded = {
            path.rpartition("/")[2]: cause
            for path, cause in db.rows("select path, cause from rejected_files")
        }
        assert recorded.keys() == bad.keys()
        assert all(
            cause in recorded[name] and f"{name}: " in stderr for name, (_, cause) in bad.items()
        )
    assert_same_ratings(db, rated)
    assert db.value("select count(*) from store.deliveries") == 12
    assert "truncated.xml" in db.cli("status").stdout

    for name in bad:
        (feeds / name).unlink()
    db.cli("run", feeds)
    assert db.value("select count(*) from rejected_files") == 0


def test_a_bad_reissue_loses_nothing(db, rated, feeds):
    db.run(feeds)
    file = with_a_goal(feeds)
    file.write_text(reissue(file.read_text(), 2030).replace('value="5', 'value="five'))
    assert len(db.run(feeds).loading.rejections) == 1
    assert db.value(GOALS) == rated.value(GOALS)
    assert_same_ratings(db, rated)


def test_a_rebuild_forgets_no_rejection(db, feeds):
    db.run(feeds)
    min(feeds.glob("f24-*")).write_text("")
    db.run(feeds)
    db.cli("rebuild")
    assert db.column("select cause from rejected_files") == ["is empty"]


def test_a_match_that_cannot_be_rebuilt_is_rejected_until_it_can(db, rated, feeds):
    db.run(feeds)
    db.execute("update store.events set x = x + 1000 where match_id = 1")
    assert "x is far off the pitch" in db.cli("rebuild", status=3).stderr
    assert "f24-" in db.value("select path from rejected_files")
    assert_same_ratings(db, rated)
    db.execute("update store.events set x = x - 1000 where match_id = 1")
    db.cli("rebuild")
    assert db.value("select count(*) from rejected_files") == 0


def test_a_night_counts_only_the_matches_that_came_changed_or_went(db, new_database, feeds):
    files = sorted(feeds.glob("f24-*"))
    counts = """
        select model, from_state_id, action, to_state_id, next_sign, occurrences from transitions
        order by 1, 2, 3, 4, 5
    """
    db.run(*files[:10])
    # Were the paths of an unchanged match read for counting, this would show.
    db.execute("""
        update store.state_paths set moves = moves[:9], actors = actors[:9]
        where match_id = (select match_id from matches order by provider_match_id offset 5 limit 1)
    """)
    for kind in ("43", "61"):  # re-issued twice between two fits
        files[0].write_text(files[0].read_text().replace('type_id="49"', f'type_id="{kind}"', 9))
        db.ingest(*files)
    db.cli("remove", f"opta:{files[1].name.split('-')[3]}")
    with new_database() as clean:
        clean.run(files[0], *files[2:])
        assert db.rows(counts) == clean.rows(counts)
    assert db.value("select count(*) from store.retired_paths") == 0
