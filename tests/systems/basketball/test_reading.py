import re
from itertools import islice

import numpy as np
import pandas as pd
import pytest

from support.feeds import nba, sportvu
from support.feeds.basketball import frame_table
from tests.marks import needs_real_data
from touchline.etl.documents import Document, open_documents
from touchline.etl.feed import FeedError
from touchline.systems.basketball.readers.files import read
from touchline.systems.basketball.readers.possessions import Tape
from touchline.systems.basketball.readers.segmentation import segment_game
from touchline.systems.basketball.vocabulary import HOOP, Terminal

POSSESSIONS = "select * from basketball_possessions order by possession"


def parsed(data):
    [game] = read(Document("game", data if isinstance(data, bytes) else data.encode(), None))
    return game


def test_a_game_is_cut_whichever_file_comes_first(db, tmp_path, caplog):
    truth = sportvu.write_games(tmp_path, 1)
    db.basketball.ingest(tmp_path / "0.json")
    assert "waits for its play-by-play" in caplog.text and db.sql(POSSESSIONS).empty
    db.basketball.ingest(tmp_path / "0.csv")
    found = db.sql(POSSESSIONS)
    assert found.terminal_action.tolist() == truth.ending.tolist()
    assert found.points.tolist() == truth.points.tolist()
    assert abs(found.game_clock - found.seconds + 0.2 - truth.clock).max() < 0.65
    swing = truth.points * (1 - 2 * truth.side)
    assert found.lead.tolist() == ((swing.cumsum() - swing) * (1 - 2 * truth.side)).tolist()
    assert db.value("select min(x) from basketball_frames") > 47

    # A corrected log, as a spreadsheet saves it.
    plays = pd.read_csv(tmp_path / "0.csv")
    plays[plays.PERIOD < 4].assign(PCTIMESTRING=plays.PCTIMESTRING + ":00").to_csv(
        tmp_path / "0.csv", sep=";"
    )
    db.basketball.ingest(tmp_path)
    assert len(db.sql(POSSESSIONS)) == 45


def test_one_tape_holds_a_miss_a_put_back_with_a_foul_and_a_turnover():
    positions = np.tile(
        HOOP + np.array([-20, -20, -5j, 15j, -15j, -9, -24, -9j, 11j, -11j, -13]), (100, 1)
    )
    heights = np.full(100, 4.0)
    for flight, then in ((slice(21, 27), 2), (slice(41, 47), 6)):
        positions[flight.start :, 0] = positions[0, then]
        positions[flight, 0] = HOOP
        heights[flight] = 11
    positions[80:, 0] = 50
    players = pd.DataFrame({"player_number": range(10), "side": np.repeat([0, 1], 5)})
    players = players.assign(
        provider_player_id=players.index.astype(str), provider_team_id=players.side.astype(str)
    )
    rows = [
        (694, 1, "0", "0", 0),
        (690, 1, "1", "0", 2),
        (690, 2, "7", "1", 0),
        (690, 0, "1", "0", 1),
        (683, 4, "5", "1", 0),
    ]
    plays = pd.DataFrame(
        rows,
        columns=["game_clock", "terminal_id", "provider_player_id", "provider_team_id", "points"],
    )
    plays = plays.assign(period=1, is_foul=plays.terminal_id == 2)
    segments = list(
        segment_game([Tape(1, 700, np.arange(10), positions, heights, heights)], plays, players)
    )
    assert [
        (
            s.side,
            s.terminal_id,
            s.points,
            s.lead,
            round(700 - s.tape.game_clock, 1),
            len(s.tape.positions),
        )
        for s in segments
    ] == [
        (0, Terminal.FIELD_GOAL_ATTEMPT, 3, 0, 0, 21),
        (0, Terminal.FIELD_GOAL_ATTEMPT, 3, 0, 5.4, 14),
        (1, Terminal.TURNOVER, 0, -3, 9.4, 33),
    ]
    assert segments[2].fouls.tolist() == [0, 0, 1] + [0] * 7


def test_a_frame_table_is_turned_and_brought_to_five_frames_a_second():
    table = frame_table()
    possessions = list(parsed(table.sample(frac=1, random_state=0).to_csv()).parts.values())[1]
    assert possessions["terminal_id"].tolist() == [Terminal.TURNOVER]
    assert possessions["xs"].items[::11] == pytest.approx(64 + 19 / 8 - np.arange(12)[::-1] / 5)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda t: t.drop(index=40), "each frame needs the ball and the same five a side"),
        (lambda t: t.assign(seconds=t.seconds * 8), "seconds skips"),
        (lambda t: t.assign(x=t.x / 94), "x is not in feet"),
        (lambda t: t.assign(y=t.y - 25), "y is not in feet"),
        (lambda t: t.assign(offence="C"), "offence 'C' is neither"),
        (lambda t: t.assign(terminal_action="dunk"), "'dunk' is none of field_goal_attempt"),
    ],
)
def test_a_fault_in_a_table_is_named(spoil, message):
    with pytest.raises(FeedError, match=message):
        parsed(spoil(frame_table()).to_csv())


def test_a_fault_in_sportvu_is_named():
    tracking = sportvu.simulate(0, 2)[0]
    with pytest.raises(FeedError, match="cut short"):
        parsed(tracking[:-99])
    with pytest.raises(FeedError, match=r"events\[0\].moments\[0\]\[2\]"):
        parsed(tracking.replace(b"720.0", b'"soon"', 1))


@needs_real_data
def test_real_play_by_play_adds_up_to_its_score():
    for log in islice(open_documents(nba.NBA / "pbp-2015-16" / "events.tar.xz"), 5):
        [plays] = parsed(log.data).parts.values()
        final = re.findall(r",(\d+) - (\d+),", log.data.decode())
        assert plays["points"].sum() == max(int(one) + int(other) for one, other in final)
