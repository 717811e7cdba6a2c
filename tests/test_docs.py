"""What the docs show must work."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.real_data import ROOT
from touchline.etl.linking.aliases import read_aliases
from touchline.sql.dictionary import data_dictionary


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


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
    someone = db.top().player[0]
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [shlex.split(line.replace("NAME", someone), comments=True) for line in lines]
    assert [db.cli(*command[1:]) for command in commands if command[0] == "touchline"]
    for program in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", program], check=True)


def test_the_example_aliases_can_be_read(tmp_path):
    [example] = blocks("docs/feeds.md", "csv")
    (tmp_path / "aliases.csv").write_text(example)
    assert len(read_aliases(tmp_path / "aliases.csv")) == 4


def test_the_dictionary_is_current(rated):
    with rated.engine.connect() as connection:
        generated = data_dictionary(connection) + "\n"
    assert (ROOT / "docs/dictionary.md").read_text("utf-8") == generated, "run `make dictionary`"
