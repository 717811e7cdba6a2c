"""`import positions` has the last word."""

import pytest

from support.database import assert_same_ratings
from touchline.core.errors import TouchlineError

VIEWS = ["appearances", "player_match_ratings", "outfield_ratings", "player_season_percentiles"]


def positions_of(db, player):
    query = "select position, detailed_position from {} where player = %(player)s"
    return {row for view in VIEWS for row in db.rows(query.format(view), player=player)}


def test_an_import_reaches_every_view_at_once_and_can_be_forgotten(db, rated, league, tmp_path):
    striker, winger = rated.search("ST").player[0], rated.search("LW").player[0]
    file = tmp_path / "ours.csv"
    file.write_text(
        f"Name;Position\n{striker};Centre-Back\n{winger};w\nA Stranger;10\nB;Attack", "utf-8"
    )
    db.import_positions(file)  # before his matches
    db.run(league[0])
    assert positions_of(db, striker) == {("CD", "CD")}
    assert positions_of(db, winger) == {("W", "LW")}
    assert db.column("select alias from unmatched") == ["A Stranger"]

    file.write_text(f"player,position,season\n{striker},RB,2025/26\n{winger},GK,2019\n", "utf-8")
    db.cli("import", "positions", file)
    assert positions_of(db, striker) == {("FB", "RB")}
    assert striker in set(db.top("RB").player)

    file.write_text(f"player,position\n{striker},Libero\n", "utf-8")
    with pytest.raises(TouchlineError, match=r"ours\.csv.*line 2.*position cannot be 'Libero'"):
        db.import_positions(file)
    assert positions_of(db, striker) == {("FB", "RB")}

    db.forget("ours")
    assert_same_ratings(db, rated)


def test_a_no_6_is_not_ranked_against_a_no_10(db, league, tmp_path):
    db.run(league[0])
    regulars = db.search("CD,FB,CM,W,ST").player
    roles = dict(zip(regulars, ["DM", "AM"] * 6, strict=False))
    file = tmp_path / "roles.csv"
    file.write_text("player,position\n" + "".join(f"{p},{r}\n" for p, r in roles.items()), "utf-8")
    db.import_positions(file)
    groups = dict(db.rows("select distinct player, peer_group from player_season_percentiles"))
    assert {player: groups[player] for player in roles} == roles
