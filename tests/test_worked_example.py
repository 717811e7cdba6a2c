"""The worked example's own file, commands and queries must give the tables that it shows."""

import re
import shlex

from typer.testing import CliRunner

from support.docs import blocks
from support.real_data import ROOT
from touchline.cli.main import app

PAGE = "docs/example.md"


def tables_after_queries():
    """The table under each query, as rows of cells. The first row has the headings."""
    text = (ROOT / PAGE).read_text("utf-8")
    for table in re.findall(r"```sql\n[^`]*```\n\n((?:\|.*\n)+)", text):
        headings, _rule, *rows = table.splitlines()
        yield [[cell.strip() for cell in row.strip("|").split("|")] for row in [headings, *rows]]


def written_like(value, cell):
    """The value as text, rounded to as many places as the page's cell has."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        places = len(cell.partition(".")[2])
        return f"{value:z.{places}f}"
    return str(value)


def test_the_tables_are_what_the_queries_return(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", db.url)
    [feed], [script] = blocks(PAGE, "xml"), blocks(PAGE, "sh")
    (tmp_path / "example.xml").write_text(feed, "utf-8")

    commands = [shlex.split(line, comments=True)[1:] for line in script.splitlines()]
    results = [CliRunner().invoke(app, command, catch_exceptions=False) for command in commands]
    assert [result.exit_code for result in results] == [3, 0]  # held back, and then accepted

    for query, (headings, *rows) in zip(blocks(PAGE, "sql"), tables_after_queries(), strict=True):
        answer = db.sql(query)
        assert list(answer.columns) == headings
        for found, shown in zip(answer.itertuples(index=False), rows, strict=True):
            assert list(map(written_like, found, shown)) == shown
