"""Damaged matches stay out of the ratings, and somebody is told."""

import re

import pytest

from support.database import assert_same_ratings
from support.feeds import damage
from support.feeds.damage import rewrite_f24
from touchline.core.errors import TouchlineError

RATED = "select count(distinct match_id) from player_match_ratings"


def test_a_damaged_match_is_held_until_a_good_delivery_comes(db, rated, feeds):
    file = min(feeds.glob("f24-*"))
    good = file.read_bytes()
    rewrite_f24(file, damage.second_half_lost, issued=2040)
    assert "Held back opta:9900001" in db.cli("run", feeds, status=3).stderr
    assert "missing from the second half" in db.value("select reason from held_matches")
    assert db.value(RATED) == db.value("select max(matches) from fits") == 11
    assert db.run(feeds).held == []  # it is news only once
    assert "held back as damaged: 1" in db.cli("status", "--check", status=1).stdout

    file.write_bytes(good)  # although it was issued earlier
    db.run(feeds)
    assert_same_ratings(db, rated)
    assert db.check() == []


@pytest.mark.slow
def test_accepting_rates_that_delivery_and_no_later_one(db, feeds):
    file = rewrite_f24(min(feeds.glob("f24-*")), damage.HELD["abandoned after 60 minutes"])
    [held] = db.run(feeds).held
    assert "ends after 6" in held.reason
    with pytest.raises(TouchlineError, match="not held back"):
        db.accept("9900002")
    db.cli("accept", held.match)
    db.cli("rebuild")
    assert db.value(RATED) == 12 and db.check() == []

    rewrite_f24(file, damage.thinned, issued=2040)
    assert len(db.run(feeds).held) == 1 and db.value(RATED) == 11


def test_repeats_and_a_fixture_under_two_ids_count_once(db, rated, feeds):
    first, second, third, *_ = sorted(feeds.glob("f24-*"))
    rewrite_f24(first, damage.doubled)
    rewrite_f24(second, to=feeds / "copy.xml", id="77", issued=2000)
    rewrite_f24(third, damage.thinned, to=feeds / "damaged-copy.xml", id="78", issued=2040)
    assert db.run(feeds).held == []
    assert_same_ratings(db, rated)
    for view in ("matches", "involvements"):
        assert db.value(f"select count(*) from {view}") == rated.value(
            f"select count(*) from {view}"
        )
    assert db.rows("select provider_match_id, reason from held_matches order by 1") == [
        ("77", "counted under the id 9900002"),
        ("78", "counted under the id 9900003"),
    ]
    assert db.check() == []
    db.cli("remove", "opta:77")
    assert_same_ratings(db, rated)


def test_a_later_but_worse_delivery_replaces_nothing(db, rated, feeds):
    db.run(feeds)
    first, second, *_ = sorted(feeds.glob("f24-*"))
    rewrite_f24(first, lambda _, events: events[:500], issued=2040)
    rewrite_f24(second, damage.mirrored, issued=2040)
    sheet = min(feeds.glob("*matchresults.xml"))
    live = sheet.read_text().replace('"Result"', '"Latest"').replace("FullTime", "FirstHalf")
    sheet.write_text(live.replace('TimeStamp="2025', 'TimeStamp="2040'))

    loading = db.run(feeds).loading
    assert_same_ratings(db, rated)
    assert db.value("select count(*) from matches where has_official_score") == 12
    assert loading.outcomes == {"less complete than the stored one": 1}
    [rejection] = loading.rejections
    assert "is damaged, so the stored delivery stays" in rejection.error.cause


def test_an_older_delivery_of_a_whole_match_is_not_even_built(db, feeds):
    db.ingest(feeds)
    file = min(feeds.glob("f24-*"))
    rewrite_f24(file, issued=2000)
    file.write_text(re.sub(r' x="[\d.]+"', "", file.read_text()))
    loading = db.ingest(feeds).loading
    assert (loading.outcomes, loading.rejections) == ({"older than the stored one": 1}, [])
