import csv
import io
from dataclasses import replace

import pytest

from support.feeds.outside import players_of, write_odds, write_players
from touchline.core.errors import TouchlineError

pytestmark = pytest.mark.slow

PRICED = "select count(distinct match_id) from odds"


def test_imports_may_come_before_the_matches(db, league, tmp_path):
    folder, truth = league
    assert db.import_odds(write_odds(tmp_path / "odds.csv", truth)).matched == 0
    ratings = write_players(tmp_path / "paper.csv", truth, rating=lambda player: player.skill)
    with pytest.raises(TouchlineError, match="give --season"):
        db.import_ratings(ratings)
    assert db.import_ratings(ratings, season="2025/26").matched == 0
    db.run(folder)
    assert db.value(PRICED) == 12
    assert db.rows("select distinct round(cast(draw as numeric), 3) from odds") == [(0.24,)]
    skills = {player.name: player.skill for player in players_of(truth)}
    found = dict(db.rows("select player, rating from outside_ratings where source = 'paper'"))
    assert found == {name: skills[name] for name in db.column("select player from appearances")}

    db.cli("remove", db.value("select min(match_id) from odds"))
    assert db.value(PRICED) == 11
    db.cli("import", "forget", "s1")
    assert db.value(PRICED) == 0


def test_a_clubs_fixtures_give_it_away_whatever_its_name(scouted, two_seasons, tmp_path):
    file = write_odds(tmp_path / "odds.csv", two_seasons[1], lambda club: f"No. {club.id}")
    file.write_text(file.read_text().replace("S1,", "Coded,"))
    assert scouted.import_odds(file).matched == 112
    scouted.cli("import", "forget", "Coded")


def test_namesakes_who_play_on_the_same_days_get_no_odds(db, league, tmp_path):
    folder, truth = league
    db.run(folder)
    others = replace(
        truth, scores={m: (away + 1, home) for m, (home, away) in truth.scores.items()}
    )
    assert db.import_odds(write_odds(tmp_path / "reserves.csv", others)).matched == 0


def test_the_unmatched_list_is_the_draft_of_an_alias_file(db, league, tmp_path):
    folder, truth = league
    db.run(folder)
    club, someone = truth.clubs[0], db.top().player[0]
    odds = write_odds(tmp_path / "odds.csv", truth, lambda c: "Reds" if c is club else c.name)
    (tmp_path / "notes.csv").write_text("nothing of use")
    done = db.cli("import", "odds", odds, tmp_path / "notes.csv", status=3)
    assert "6 of 12 matches have odds" in done.stderr and "notes.csv: no row" in done.stderr
    (tmp_path / "prices.csv").write_text("name,value\n=The Magician,2m\nA Stranger,1m\n")
    assert "Magician" in db.cli("import", "prices", tmp_path / "prices.csv").stdout

    draft = list(csv.DictReader(io.StringIO(db.cli("import", "unmatched", "--format=csv").stdout)))
    assert {row["alias"] for row in draft} == {"Reds", "'=The Magician", "A Stranger"}
    with (tmp_path / "aliases.csv").open("w", encoding="utf-8") as stream:
        writer = csv.DictWriter(stream, draft[0])
        writer.writeheader()
        answers = {"Reds": club.name.lower(), "'=The Magician": someone}
        writer.writerows(row | {"same_as": answers.get(row["alias"])} for row in draft)
    db.cli("import", "aliases", tmp_path / "aliases.csv")
    assert db.value(PRICED) == 12
    assert db.rows("select player, market_value from player_prices") == [(someone, 2e6)]
    assert db.column("select alias from unmatched") == ["A Stranger"]

    (tmp_path / "aliases.csv").write_text(
        "alias,same_as\nthe magician,none\nA Stranger,Nobody Known"
    )
    assert (
        "line 3: same_as" in db.cli("import", "aliases", tmp_path / "aliases.csv", status=1).stderr
    )
    assert db.value("select count(*) from player_prices") == 1
    (tmp_path / "aliases.csv").write_text("alias,same_as\nthe magician,none")
    db.import_aliases(tmp_path / "aliases.csv")
    assert db.value("select count(*) from player_prices") == 0


def test_a_source_replaces_itself_and_a_bad_file_loses_nothing(db, league, tmp_path):
    folder, truth = league
    db.run(folder)
    file, prices = tmp_path / "agent.csv", "select distinct market_value, wage from player_prices"
    db.import_prices(write_players(file, truth, value=lambda player: "1m"))
    db.import_prices(write_players(tmp_path / "payroll.csv", truth, wage=lambda player: 900))
    db.import_prices(write_players(file, truth, value=lambda player: "2m"))
    assert db.rows(prices) == [(2e6, 900)]
    db.cli("import", "prices", write_players(file, truth, value=lambda player: "dear"), status=1)
    assert db.rows(prices) == [(2e6, 900)]


def test_a_file_replaces_its_own_rows_and_not_its_namesakes(db, tmp_path):
    def imported(folder, *names, **options):
        file = tmp_path / folder / "prices.csv"
        file.parent.mkdir(exist_ok=True)
        file.write_text("player,value\n" + "".join(f"{name},5\n" for name in names))
        db.import_prices(file, season="2025", **options)
        return db.rows("select source, alias from unmatched order by 2")

    imported("a", "Al")
    assert imported("b", "Bo") == [("prices", "Al"), ("b/prices", "Bo")]
    assert imported("b", "Cy") == [("prices", "Al"), ("b/prices", "Cy")]
    assert imported("c", "Al", "Di", source="prices")[::2] == [("prices", "Al"), ("prices", "Di")]
    db.execute("update store.outside_figures set path = null")  # as after an upgrade
    assert [name for _, name in imported("c", "Al", "Di", "Ed")] == ["Al", "Cy", "Di", "Ed"]
