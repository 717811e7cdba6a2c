import re

import pytest

from support.feeds.opta import build


@pytest.fixture(scope="module")
def match(league):
    return min(league[0].glob("f24-*")).read_text()


def checks(text):
    return {finding.check_name: finding.detail for finding in build(text.encode()).findings}


def test_simulated_matches_pass_every_check_with_their_true_scores(rated, league):
    assert rated.value("select count(*) from findings") == 0
    scores = rated.rows(
        "select provider_match_id, home_event_goals, away_event_goals, "
        "has_official_score from matches"
    )
    assert sorted(scores) == [
        (str(fixture.id), *score, True) for fixture, score in league[1].scores.items()
    ]


def test_a_score_that_the_events_do_not_give(match):
    found = checks(match.replace("<Game ", '<Game home_score="9" away_score="0" '))
    assert list(found) == ["score"] and "official score is 9-0" in found["score"]


def test_ten_starters(match):
    assert (
        checks(match.replace("10, 11, 0", "10, 0, 0", 1))["starters"]
        == "the home side has 10 starters"
    )


def test_a_substitute_for_nobody(match):
    assert list(checks(match.replace('type_id="18"', 'type_id="43"', 1))) == ["minutes"]


def test_a_half_turned_round(match):
    turned = re.sub(
        r'(period_id="2" .*? x=")([\d.]+)', lambda m: f"{m[1]}{100 - float(m[2])}", match
    )
    assert list(checks(turned)) == ["shot_end"]


def test_events_delivered_twice(match):
    line = re.search(r'<Event [^>]*type_id="49"[^>]*/>', match)[0]
    assert list(checks(match.replace(line, line * 2))) == ["repeated_event"]


def test_most_events_missing(match):
    assert "coverage" in checks(match.replace('type_id="1" ', 'type_id="43" '))
