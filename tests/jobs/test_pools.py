"""Which matches share a fit, and which share a name."""

import json

import pytest

from support.feeds.damage import rewrite_f24
from support.feeds.opta import as_ma3, event, f24
from support.feeds.statsbomb import MATCHES, events_file
from touchline.core.errors import TouchlineError

pytestmark = pytest.mark.slow

POOLS = "select competition, pool from matches order by 1, 2"


def write_statsbomb(folder, *competitions):
    """A match in each competition, which is a name, a country and a gender."""
    matches = []
    for id, (name, country, gender) in enumerate(competitions, 1):
        (folder / f"{id}.json").write_bytes(events_file())
        competition = {"competition_id": id, "competition_name": name, "country_name": country}
        home = MATCHES[0]["home_team"] | {"home_team_gender": gender}
        day = {"match_id": id, "match_date": f"2016-0{id}-02"}
        matches.append(MATCHES[0] | day | {"competition": competition, "home_team": home})
    (folder / "matches.json").write_text(json.dumps(matches))


def test_womens_matches_have_a_pool_of_their_own_in_every_feed(db, league, tmp_path):
    write_statsbomb(tmp_path, ("Cup", "Spain", "female"), ("Shield", "Spain", "male"))
    ma3 = json.loads(as_ma3(min(league[0].glob("f24-*"))))
    ma3["matchInfo"]["ruleset"] = {"name": "Women"}
    (tmp_path / "ma3.json").write_text(json.dumps(ma3))
    # On the day, and under the names, of StatsBomb's men.
    game = {"competition_name": "Division 1 Féminine", "game_date": "2016-02-02T15:00:00"}
    (tmp_path / "f24.xml").write_bytes(f24(event(101, 1), **game))
    db.ingest(tmp_path)
    assert db.rows(POOLS) == [
        ("Cup", "statsbomb_women"),
        ("Division 1 Féminine", "opta_women"),
        ("Shield", "statsbomb"),
        ("Simulated League", "statsperform_women"),
    ]


def test_leagues_of_one_name_stay_apart(db, tmp_path):
    write_statsbomb(
        tmp_path,
        ("Premier League", "England", "male"),
        ("Premier League", "Russia", "male"),
        ("World Cup", None, "male"),
        ("World Cup", None, "female"),
        ("Serie A", None, None),
        ("Serie A", None, None),
    )
    db.ingest(tmp_path)
    assert db.column("select competition from matches order by 1") == [
        "Premier League (England)",
        "Premier League (Russia)",
        "Serie A (statsbomb 5)",
        "Serie A (statsbomb 6)",
        "World Cup",
        "World Cup (women)",
    ]


def test_a_pinned_competition_is_not_moved(db, league):
    db.run(league[0])
    db.cli("pin")
    for choice in ("--competition=simulated", "--provider=opta"):
        assert "unpin --pool opta" in db.cli("pool", "other", choice, status=1).stderr
    assert db.rows("select distinct pool, is_pinned from fits") == [("opta", True)]


def test_a_pool_of_one_match_has_too_little_to_rank_by(db, feeds):
    lone = rewrite_f24(min(feeds.glob("f24-*")), competition_id="2", competition_name="Ladies Cup")
    db.run(lone)
    someone = db.value("select min(player_id) from outfield_ratings")
    for question in (db.top, db.similar, lambda: db.similar(someone)):
        with pytest.raises(TouchlineError, match="too little to rank by"):
            question()
    assert len(db.player(someone)) == 1

    # Nor does one match stand among the seasons of a large pool.
    rewrite_f24(max(feeds.glob("f24-*")), competition_id="3", competition_name="Super Cup")
    # Nor does a stray match from another feed take its whole season out of the ranking.
    stray = sorted(feeds.glob("f24-*"))[1]
    stray.write_bytes(as_ma3(stray))
    db.run(feeds)
    assert set(db.top(limit=99).competition) == {"Simulated League"}
    assert set(db.similar().competition) == {"Simulated League"}
    assert len(db.top(competition="Super Cup")) > 0
