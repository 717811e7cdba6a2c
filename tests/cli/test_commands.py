import csv
import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from support.database import cli
from support.feeds.opta import event, f24
from touchline import TouchlineError
from touchline.core.names import pick, pick_season


def test_top_ranks_each_outfield_position(rated):
    top = pd.DataFrame(json.loads(rated.cli("top", "--limit", "3", "--format", "json").stdout))
    assert list(top.position) == [
        position for position in ("CD", "FB", "CM", "W", "ST") for _ in range(3)
    ]
    assert all(group.is_monotonic_decreasing for _, group in top.groupby("position").per90)
    assert top.minutes.min() >= 270  # half of six matches
    pd.testing.assert_frame_equal(top, rated.top(limit=3))


def test_top_filters(rated):
    everyone = rated.top(overall=True, min_minutes=0, limit=999)
    assert everyone.per90.is_monotonic_decreasing and "GK" not in set(everyone.position)
    assert len(everyone) == rated.value(
        "select count(distinct player_id) from appearances where position <> 'GK'"
    )
    options = [
        "--position",
        "w",
        "--competition",
        "simulated",
        "--season",
        "2025/26",
        "--min-minutes",
        "400",
    ]
    rows = list(csv.DictReader(io.StringIO(rated.cli("top", *options, "--format", "csv").stdout)))
    assert [row["player"] for row in rows] == list(
        everyone.query("position == 'W' and minutes >= 400").player
    )
    assert "there are: 2025/2026" in rated.cli("top", "--season", "1999", status=1).stderr
    rated.cli("top", "--position", "GK", status=2)


def test_a_player_is_found_without_case_or_accents_and_never_guessed(rated, league):
    players = [player for club in league[1].clubs for player in club.squad]
    accented = next(player for player in players if player.last_name.startswith("Ør"))
    assert accented.name in rated.cli("player", accented.last_name.replace("Ø", "o").upper()).stdout
    by_type = rated.player(accented.name, by="type")
    assert by_type.per90.sum() == pytest.approx(rated.player(accented.name).per90[0])

    listed = rated.cli("player", players[0].first_name, status=1).stderr
    first_id = listed.splitlines()[1].split()[0]
    assert players[0].first_name in rated.player(int(first_id)).player[0]
    with pytest.raises(TouchlineError, match="no rated player"):
        rated.player("'; drop table players; --")


def test_an_exact_name_beats_a_longer_one():
    leagues = ["Premier League", "English Premier League", "Ligue 1"]
    assert pick("competition", "premier league", leagues) == "Premier League"
    with pytest.raises(TouchlineError, match="more than one"):
        pick("competition", "premier", leagues)
    seasons = ["2016", "2016/2017", "2017/2018"]
    assert [pick_season(text, seasons) for text in ("2016-17", "2017", "2016")] == [
        seasons[1:2],
        seasons[2:],
        seasons[:2],
    ]


def test_text_from_a_feed_stays_text(db, tmp_path):
    name = "=cmd|' /C calc'!A0 [bold]'); --"
    (tmp_path / "f24").write_bytes(f24(event(104, 1), home_team_name=name))
    db.run(tmp_path)
    query = "select home_team, -1.5 as number, E'\\e[2J' as escape from matches"
    assert name in db.cli("sql", query).stdout
    assert json.loads(db.cli("sql", query, "--format", "json").stdout)[0]["home_team"] == name
    assert f"\n'{name},-1.5," in db.cli("sql", query, "--format", "csv").stdout
    assert "\x1b" not in db.cli("sql", "select chr(27) || '[2J'").stdout


@pytest.mark.parametrize(
    "source", ["player_match_ratings", "select * from events order by match_id, event_seq"]
)
def test_export(rated, tmp_path, source):
    for name in ("out.csv", "out.parquet"):
        rated.cli("export", source, tmp_path / name)
    expected = rated.sql(f"table {source}" if source.isidentifier() else source)
    for exported in (pd.read_csv(tmp_path / "out.csv"), pd.read_parquet(tmp_path / "out.parquet")):
        assert list(exported.columns) == list(expected.columns)
        numbers = expected.select_dtypes("number").columns
        assert list(exported[numbers].sum()) == pytest.approx(list(expected[numbers].sum()))

    before = (tmp_path / "out.csv").read_bytes()
    rated.cli(
        "export",
        "select 1 / (30000 - n) from generate_series(1, 30000) as n",
        tmp_path / "out.csv",
        status=1,
    )
    assert (tmp_path / "out.csv").read_bytes() == before and len(list(tmp_path.iterdir())) == 2


def test_status_in_every_format(rated):
    assert "up to date" in rated.cli("status").stdout
    sections = json.loads(rated.cli("status", "--format", "json").stdout)
    assert sections["runs"][0]["matches_loaded"] == 12 and sections["rejected"] == []
    assert rated.cli("status", "fits", "--format", "csv").stdout.count("\n") == 5


def test_wrong_usage_and_failure_have_their_own_status(rated):
    assert "as in 8d" in rated.cli("status", "--check", "--max-age=soon", status=2).stderr
    assert (
        'column "nope" does not exist'
        in rated.cli("sql", "select nope from matches", status=1).stderr
    )


def test_help_loads_nothing_heavy():
    assert "nightly job" in cli("--help").stdout
    script = (
        "import sys, touchline.cli.main; print({'numpy', 'pandas', 'sqlalchemy'} & "
        "set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
