"""What the docs show must work."""

import os
import re
import shlex

import pytest
from typer.testing import CliRunner

from tests.feeds.outside import write_odds, write_players
from tests.real_data import ROOT
from touchline.cli.main import app
from touchline.etl.linking.aliases import read_aliases
from touchline.sql.dictionary import data_dictionary


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def filled(text, names):
    return re.sub("|".join(names), lambda found: names[found[0]], text)


def run_examples(db, page, names):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [shlex.split(filled(line, names), comments=True) for line in lines]
    # In this process, which spares each a second of imports. It finds `db` as a user's would.
    assert os.environ["TOUCHLINE_DATABASE_URL"] == db.url
    ours = [command[1:] for command in commands if command[0] == "touchline"]
    results = [CliRunner().invoke(app, command, catch_exceptions=False) for command in ours]
    assert {result.exit_code for result in results} == {0}, [result.stderr for result in results]
    for program in blocks(page, "python"):
        exec(program, {})


QUERIES = blocks("docs/queries.md", "sql")


@pytest.mark.parametrize("number", range(10))
def test_the_ten_example_queries_have_answers(rated, number):
    assert len(QUERIES) == 10
    assert len(rated.sql(QUERIES[number])) > 0


@pytest.mark.parametrize(
    "page", ["README.md", "docs/database.md", "docs/methods.md", "docs/operations.md"]
)
def test_commands_and_programs(db, feeds, page, monkeypatch):
    monkeypatch.chdir(feeds.parent)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", db.url)
    db.run(feeds)
    run_examples(db, page, {"NAME": db.top().player[0]})


def test_the_scouts_pages(db, two_seasons, tmp_path, monkeypatch):
    folder, truth = two_seasons
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", db.url)
    db.run(folder)
    winger = db.top("W", season="2026", min_minutes=900).iloc[3]
    other = next(club.name for club in truth.clubs if club.name != winger.team)
    names = {"NAME": winger.player, "HOME": winger.team, "AWAY": other, "TEAM": other}
    names["MATCH_ID"] = str(db.value("select min(match_id) from matches where season_year = 2026"))
    write_odds(tmp_path / "odds.csv", truth)
    write_players(tmp_path / "paper.csv", truth, rating=lambda player: player.skill)
    prices = dict.fromkeys(["value", "wage"], lambda player: 10_000 * player.shirt_number)
    write_players(tmp_path / "prices.csv", truth, **prices, contract=lambda player: 2028)
    [clubs] = blocks("docs/pressure.md", "csv")[:1]
    (tmp_path / "clubs.csv").write_text(filled(clubs, names), "utf-8")
    [aliases] = blocks("docs/imports.md", "csv")
    (tmp_path / "names.csv").write_text(filled(aliases, names), "utf-8")
    for page in (
        "docs/imports.md",
        "docs/scouting.md",
        "docs/validation.md",
        "docs/rating.md",
        "docs/pressure.md",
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
    [example] = blocks("docs/feeds.md", "csv")
    (tmp_path / "aliases.csv").write_text(example)
    assert len(read_aliases(tmp_path / "aliases.csv")) == 4


def test_the_dictionary_is_current(rated):
    with rated.engine.connect() as connection:
        generated = data_dictionary(connection) + "\n"
    assert (ROOT / "docs/dictionary.md").read_text("utf-8") == generated, "run `make dictionary`"
