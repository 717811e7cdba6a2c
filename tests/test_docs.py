"""What the docs show must work."""

import re

import pytest

from support.docs import blocks, filled, run_examples
from support.feeds.opta import read
from support.feeds.outside import write_odds, write_players
from support.real_data import ROOT
from touchline.etl.linking.aliases import read_aliases

QUERIES = blocks("docs/queries.md", "sql")


@pytest.mark.parametrize("number", range(10))
def test_the_ten_example_queries_have_answers(rated, number):
    assert len(QUERIES) == 10
    assert len(rated.sql(QUERIES[number])) > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["README.md", "docs/database.md", "docs/methods.md", "docs/operations.md"]
)
def test_commands_and_programs(db, feeds, page, monkeypatch):
    monkeypatch.chdir(feeds.parent)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", db.url)
    db.run(feeds)
    run_examples(db, page, {"NAME": db.top().player[0], "TEAM": db.top().team[0]})


@pytest.mark.slow
def test_the_scouts_pages(db, two_seasons, tmp_path, monkeypatch):
    folder, truth = two_seasons
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", db.url)
    db.run(folder)
    winger = db.top("W", season="2026", min_minutes=900).iloc[3]
    other = next(club.name for club in truth.clubs if club.name != winger.team)
    names = {"NAME": winger.player, "HOME": winger.team, "AWAY": other, "TEAM": other}
    names["OTHER"] = db.top("ST", season="2026").player[0]
    write_odds(tmp_path / "odds.csv", truth)
    write_players(tmp_path / "paper.csv", truth, rating=lambda player: player.skill)
    prices = dict.fromkeys(["value", "wage"], lambda player: 10_000 * player.shirt_number)
    write_players(tmp_path / "prices.csv", truth, **prices, contract=lambda player: 2028)
    [aliases] = blocks("docs/imports.md", "csv")
    (tmp_path / "names.csv").write_text(filled(aliases, names), "utf-8")
    [positions] = blocks("docs/positions.md", "csv")
    (tmp_path / "positions.csv").write_text(filled(positions, names), "utf-8")
    for page in (
        "docs/positions.md",
        "docs/statistics.md",
        "docs/imports.md",
        "docs/scouting.md",
        "docs/validation.md",
        "docs/rating.md",
    ):
        run_examples(db, page, names)


def test_every_page_with_examples_is_run_by_some_test():
    tests = "".join(file.read_text("utf-8") for file in ROOT.glob("tests/**/test_*.py"))
    for page in ROOT.glob("docs/*.md"):
        if any(blocks(page, language) for language in ("sh", "python", "sql")):
            assert f'"docs/{page.name}"' in tests, page


def test_links_between_pages_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([\w/.]*)#?([\w-]*)\)", page.read_text("utf-8")):
            target = page.parent / file if file else page
            assert target.exists(), (page, file)
            headings = re.findall("^#+ (.*)", target.read_text("utf-8"), re.M) if anchor else [""]
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_example_aliases_can_be_read(tmp_path):
    [example] = blocks("docs/linking.md", "csv")
    (tmp_path / "aliases.csv").write_text(example)
    assert len(read_aliases(tmp_path / "aliases.csv")) == 4


def test_the_example_fixtures_sheet_can_be_read():
    [example] = blocks("docs/feeds.md", "csv")
    assert [given.sheet.away.name for given in read(example.encode())] == ["Elm City", "Oak United"]


@pytest.mark.parametrize("page", ["docs/involvements.md", "docs/statistics.md"])
def test_a_pages_query_has_answers(scouted, page):
    [query] = blocks(page, "sql")
    assert len(scouted.sql(query)) == 10


def test_the_dictionary_is_current(rated):
    generated = rated.database.dictionary() + "\n"
    assert (ROOT / "docs/dictionary.md").read_text("utf-8") == generated, "run `make dictionary`"
