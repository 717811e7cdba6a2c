"""A provider is one folder and one line. This adds the one in the docs to a copy of the package."""

import shutil

from support.database import cli
from support.docs import blocks
from support.real_data import ROOT

PAGE = "docs/extending.md"


def test_the_toy_provider_is_loaded_checked_and_rated(db, tmp_path):
    package = shutil.copytree(ROOT / "src" / "touchline", tmp_path / "touchline")
    providers = package / "etl" / "providers"
    [code], [change], [feed] = (blocks(PAGE, language) for language in ("python", "diff", "json"))
    (providers / "toy").mkdir()
    (providers / "toy" / "__init__.py").write_text(code)
    before, added = (line[1:] for line in change.splitlines())
    listing = providers / "__init__.py"
    listing.write_text(listing.read_text().replace(before, f"{before}\n{added}"))
    (tmp_path / "match.json").write_text(feed)

    assert "none of the feeds" in db.cli("run", tmp_path / "match.json", status=3).stderr
    with_toy = db.env | {"PYTHONPATH": str(tmp_path)}
    assert "Held back toy:1" in cli("run", tmp_path / "match.json", env=with_toy, status=3).stderr
    cli("accept", "toy:1", env=with_toy)

    assert db.rows("select pool, home_team, home_goals, away_goals from matches") == [
        ("toy", "Ash", 1, 0)
    ]
    types = db.column("select type from involvements order by seq")
    assert types == ["pass", "ball_received", "ball_carry", "shot", "shot"]
    assert db.rows("select provider_player_id, is_home, is_dismissal from cards") == [
        ("e1", False, False)
    ]
    rated = dict(db.rows("select player, value from player_match_ratings where metric = 'i21'"))
    assert rated["toy player a2"] > 0 == rated["toy player e1"]
