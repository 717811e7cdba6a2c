import io
from itertools import islice

import numpy as np
import pandas as pd
import pytest

from support.feeds.hockey import GAME, event_table, play
from support.real_data import DATA
from tests.marks import needs_real_data
from touchline.core.errors import TouchlineError
from touchline.etl.documents import Document, open_documents
from touchline.etl.feed import FeedError
from touchline.systems.hockey.readers.files import read
from touchline.systems.hockey.readers.salaries import read_salaries
from touchline.systems.hockey.vocabulary import HockeyAction


def parsed(rows, **options):
    [game] = read(Document("game.csv", pd.DataFrame(rows).to_csv(**options).encode(), None))
    players, events = (pd.DataFrame(part) for part in game.parts.values())
    events["action"] = [HockeyAction(id).name.lower() for id in events.action_id]
    events["player"] = events.player_number.map(players.provider_player_id)
    return game, players.set_index("provider_player_id"), events


def test_a_game_is_read_with_the_nhls_quirks():
    game, players, events = parsed(GAME)
    assert (game.key.provider_match_id, game.header["home_goals"], game.header["away_goals"]) == (
        "2030020001",
        1,
        1,
    )
    columns = ["action", "player", "is_home", "x", "home_lead", "episode", "possession"]
    assert events[columns].astype(object).fillna(0).to_numpy().tolist() == [
        ["stoppage", 0, True, 0, 0, 1, 1],
        ["faceoff", "201", False, 0, 0, 1, 2],
        ["blocked_shot", "102", True, 60, 0, 1, 3],
        ["shot", "103", True, 70, 0, 1, 3],
        ["shot_against", "230", False, -70, 0, 1, 3],
        ["penalty", "206", False, 0, 0, 1, 4],
        ["shot", "107", True, 80, 0, 1, 5],
        ["goal", "107", True, 80, 0, 1, 5],
        ["shot", "201", False, 70, 1, 2, 6],
        ["goal", "201", False, 70, 1, 2, 6],
    ]
    assert (
        events.away_skaters[6] == 4 and events.home_skaters[8] == 6 and events.is_home_net_empty[8]
    )
    assert events.penalty_minutes.tolist() == [0, 0, 0, 0, 0, 2, 0, 0, 0, 0]
    assert players.loc[
        ["101", "107", "108"], ["goals", "assists", "plus_minus"]
    ].to_numpy().tolist() == [[0, 0, -1], [1, 0, 0], [0, 1, 0]]
    assert players.minutes[players.is_home].sum() == pytest.approx(6 * 3550 / 60)


def test_a_play_offs_fifth_period_is_no_shoot_out():
    game, _, _ = parsed(pd.DataFrame(GAME).assign(Game_Id=30111, Date="2031-05-01"))
    assert (game.header["home_goals"], game.header["competition"], game.header["season_year"]) == (
        2,
        "NHL play-offs",
        2030,
    )


def test_a_game_as_people_save_it():
    rows = play(1)
    saved = rows.rename(columns=str.lower).assign(date="5 Oct 2030", event=rows.Event.str.lower())
    for clean, other in zip(
        parsed(rows)[1:], parsed(saved, sep=";", decimal=",", index=False)[1:], strict=True
    ):
        pd.testing.assert_frame_equal(clean, other)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda rows: rows[:0], "has headings but no rows"),
        (lambda rows: rows.drop(index=4), "Home_Score '1' is not the count of the goals above it"),
        (lambda rows: pd.concat([rows, rows]), "is not the count of the goals"),
        (lambda rows: rows.assign(Ev_Team="XYZ"), "line 2: Ev_Team 'XYZ' is neither"),
        (lambda rows: rows.assign(Seconds_Elapsed=3000), "is not within a period"),
        (lambda rows: rows.assign(Seconds_Elapsed="1,089"), "can be read in two ways"),
        (lambda rows: rows.assign(Date="05/10/2030"), "can be read in two ways"),
    ],
)
def test_a_fault_is_named(spoil, message):
    with pytest.raises(FeedError, match=message):
        parsed(spoil(pd.DataFrame(GAME)))


def test_a_total_row_is_no_salary(tmp_path):
    (file := tmp_path / "pay.csv").write_text("id,season,salary\n8.0,2018.0,1.5m\n")
    assert [tuple(row.values()) for row in read_salaries(file, None)] == [("8", 2018, 1.5e6, None)]
    file.write_text("id,season,salary\n8,2018,1.5m\nTotal,4036,3m\n")
    with pytest.raises(TouchlineError, match="line 3: cannot tell when season '4036' began"):
        read_salaries(file, None)


def test_the_event_table_takes_the_papers_actions():
    rows = event_table()
    game, players, events = parsed(rows)
    assert sorted(events.action_id) == list(range(1, 14)) and game.header["is_finished"]
    assert events.possession.tolist() == [1] * 12 + [2]
    assert players[["goals", "assists", "plus_minus"]].to_numpy().tolist() == [
        [1, 0, 1],
        [0, 1, 1],
        [0, 0, -1],
    ]
    with pytest.raises(FeedError, match="towards the acting team's attack"):
        parsed(rows.assign(action="shot", x=np.resize([70, -70], 13)))


@needs_real_data
def test_real_shots_go_towards_the_goal():
    files = islice(open_documents(DATA / "hockey/nhl-pbp/nhl_pbp_20182019.tar.xz"), 12)
    events = pd.concat(parsed(pd.read_csv(io.BytesIO(file.data)))[2] for file in files)
    assert (events.query("action == 'shot'").x > 25).mean() > 0.94
    assert (events.query("action == 'blocked_shot'").x > 25).mean() > 0.94
