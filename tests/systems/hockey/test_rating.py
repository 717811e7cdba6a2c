"""From simulated files to rankings."""

import pandas as pd
import pytest

from support.docs import run_examples
from support.feeds.hockey import SNIPER, play, write_season
from touchline.core import extras
from touchline.core.errors import TouchlineError

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    return write_season(tmp_path_factory.mktemp("nhl"), 60)


@pytest.fixture(scope="module")
def league(new_database, season):
    with new_database() as database:
        database.hockey.ingest(season)
        database.hockey.fit(steps=150)
        yield database


def test_the_sniper_is_first_and_goalies_are_not_ranked(league):
    best = league.hockey.top("gim_per60", limit=100)
    assert best.player[0] == f"Skater {SNIPER}" and len(best) == 60


def test_the_parts_of_gim_add_up(league):
    total = league.hockey.player(SNIPER).iloc[0]
    assert league.hockey.player(SNIPER, "action").gim.sum() == pytest.approx(total.gim, abs=1e-4)
    games = league.hockey.player(f"skater {SNIPER}", "game")
    assert 60 * games.gim.sum() / games.minutes.sum() == pytest.approx(total.gim_per60)


def test_scores_are_from_games_left_out(league):
    events = league.value("""
        select count(*) from hockey_events, trained_models
        where game_id <> all(training_game_ids) and action <> 'goal'
    """)
    assert league.hockey.scores().sample_size.unique().tolist() == [events]


def test_a_new_game_is_valued_without_training_and_an_unfinished_one_waits(league, tmp_path):
    trained = league.sql("select trained_at from trained_models")
    play(100).to_csv(tmp_path / "whole.csv")
    play(101)[:-50].to_csv(tmp_path / "cut.csv")
    assert league.hockey.run(tmp_path).fitted and not league.hockey.run(tmp_path).fitted
    assert league.sql("select trained_at from trained_models").equals(trained)
    assert league.rows(
        "select is_finished, is_rated, count(*) from hockey_games group by 1, 2 order by 1"
    ) == [(False, False, 1), (True, True, 61)]
    league.execute("delete from store.hockey_games where provider_match_id > '2030020100'")


def test_a_later_file_that_stops_short_does_not_replace_a_finished_game(db, tmp_path):
    for name, rows in (("whole.csv", play(0)), ("live.csv", play(0)[:-50])):
        rows.to_csv(tmp_path / name)
        db.hockey.ingest(tmp_path / name)
    assert db.value("select is_finished from hockey_games")


def test_a_model_of_few_games_says_so(db, season, tmp_path, caplog):
    play(0).to_csv(tmp_path / "first.csv")
    assert not db.hockey.run(tmp_path).fitted and "it takes 5 finished games" in caplog.text
    assert db.hockey.run(write_season(tmp_path, 6)).fitted
    db.hockey.run(season)
    assert "learned from 5 of 60 games" in caplog.text


def test_without_pytorch_the_command_says_how_to_install_it(league, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(TouchlineError, match="the extra 'deep': pip install 'torch>="):
        league.hockey.fit()
    assert len(league.hockey.top()) == 20


def test_the_page(league, season, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", league.url)
    ids = [100 * team + shirt for team in range(1, 5) for shirt in range(1, 16)]
    pay = {
        "playerId": ids,
        "Season": "2030-31",
        "Cap Hit": [f"${id % 7 + 1}m" for id in ids],
        "Pos": "C",
    }
    pd.DataFrame(pay).to_csv("salaries.csv")
    names = {"nhl/": str(season), "NAME": str(SNIPER), "GAME_ID": "1", "2018": "2030"}
    run_examples(league, "docs/hockey.md", names | {"--retrain": "--steps 150"})
    cheap = league.hockey.bargains(min_games=1, limit=100)
    assert cheap.surplus.sum() == pytest.approx(0, abs=1) and cheap.salary[0] == 1e6
    assert (tmp_path / "rink.png").stat().st_size > 20_000 < (tmp_path / "game.png").stat().st_size
