"""MA3 files that have no matchInfo, and how their fixtures are found."""

import io
import random
import shutil
from datetime import UTC, datetime
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from support.feeds.opta import as_bare_ma3, as_ma1, event, f24, read
from touchline.etl.feed import Clues
from touchline.etl.loading.fixtures import find_fixtures

DAY = datetime(2030, 8, 17, tzinfo=UTC)
AWAY_GOAL, HOME_GOAL = event(209, 16, 90), event(109, 16, 90, period=2, at="50:00")


def clues_of(name="x", events=(), **scores):
    return read(as_bare_ma3(io.BytesIO(f24(*events)), scores), name)[0].clues


def meeting(home, away, **more):
    """Each team's id is its name in lower case."""
    return Clues("", sorted([home.lower(), away.lower()]), DAY, [home, away], **more)


@pytest.mark.parametrize(
    "name",
    [
        "2030-08-17_St. Ash - Elm-on-Sea.json",
        "20300817 St. Ash v Elm-on-Sea (1).json.gz",
        "St._Ash_vs_Elm-on-Sea_2030.08.17.JSON",
    ],
)
def test_a_files_name_gives_its_date_and_teams(name):
    clues = clues_of(name)
    assert (clues.kickoff_at, clues.team_names) == (DAY, ["St. Ash", "Elm-on-Sea"])


def test_the_score_shows_who_was_at_home_unless_it_was_always_level():
    assert clues_of(events=[AWAY_GOAL], total=(0, 1)).home_id == "x1z"
    assert clues_of(events=[event(105, 16, 2, q=[28])], total=(0, 1)).home_id == "x1z"
    assert clues_of(events=[AWAY_GOAL, HOME_GOAL], total=(1, 1), ht=(0, 1)).home_id == "x1z"
    assert clues_of(events=[AWAY_GOAL, HOME_GOAL], total=(1, 1)).home_id is None
    assert clues_of(events=[AWAY_GOAL], total=(0, 2)).home_id is None


def test_two_clubs_that_only_meet_each_other_cannot_be_told_apart():
    matches = {1: meeting("Ash", "Elm"), 2: meeting("Elm", "Ash")}
    assert find_fixtures(matches, {}, {}) == {1: None, 2: None}
    assert find_fixtures(matches, {}, {"ash": "Ash FC"})[2].home.team_id == "elm"
    assert find_fixtures(matches | {3: meeting("Oak", "Elm")}, {}, {})[1].home.team_id == "ash"


def test_the_score_outranks_a_name_that_has_the_away_side_first():
    fixture = find_fixtures({1: meeting("Ash", "Elm", home_id="elm")}, {}, {"ash": "Ash"})[1]
    assert (fixture.home.team_id, fixture.home.name) == ("elm", "Elm")


@given(st.lists(st.sampled_from(list(permutations("ABCDE", 2))), max_size=8))
def test_a_home_side_that_is_found_is_right(pairs):
    fixtures = find_fixtures({n: meeting(*pair) for n, pair in enumerate(pairs)}, {}, {})
    for number, fixture in fixtures.items():
        assert fixture is None or fixture.home.team_id == pairs[number][0].lower()


@pytest.mark.slow
def test_a_season_of_named_files_gives_the_f24s_ratings_in_any_order(db, rated, league, tmp_path):
    files = sorted(league[0].glob("f24-*"))
    random.Random(1).shuffle(files)
    for number, file in enumerate(files):
        game = etree.parse(file).getroot()[0].attrib
        name = f"{game['game_date'][:10]}_{game['home_team_name']} - {game['away_team_name']}.json"
        (tmp_path / name).write_bytes(as_bare_ma3(file))
        if number == 0:
            assert db.run(tmp_path, competition="Cup", season="2030").waiting
    assert not db.run(tmp_path, competition="Cup", season="2030").waiting
    played = "select home_team, away_team, home_goals, away_goals from matches order by 1, 2"
    assert db.rows(played) == rated.rows(played)
    assert db.rows("select distinct competition, season from matches") == [("Cup", "2030")]
    total = "select sum(abs(value)) from player_match_ratings where metric = 'rating'"
    assert db.value(total) == pytest.approx(rated.value(total))


def test_later_files_correct_a_fixture_and_a_worse_copy_spoils_nothing(db, league, tmp_path):
    source, folder = min(league[0].glob("f24-*")), tmp_path / "feeds"
    day = etree.parse(source).getroot()[0].get("game_date")[:10]
    folder.mkdir()
    (folder / f"{day}.json").write_bytes(as_bare_ma3(source))
    (folder / "ma1.json").write_bytes(as_ma1(source))
    db.ingest(folder)
    before = db.rows("select match_id, competition, home_team, is_held from matches")
    assert before[0][1] != "Unnamed competition" and not before[0][3]

    shutil.rmtree(folder)
    unfinished = as_bare_ma3(source).replace(b'"typeId": 37', b'"typeId": 24')
    (tmp_path / f"{day}.json").write_bytes(
        unfinished.replace(b'"qualifierId": 209', b'"qualifierId": 1')
    )
    assert db.ingest(tmp_path).loading.matches_loaded == 0
    assert db.rows("select match_id, competition, home_team, is_held from matches") == before
