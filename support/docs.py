"""The examples in the docs, and running them."""

import os
import re
import shlex

from typer.testing import CliRunner

from support.real_data import ROOT
from touchline.cli.main import app


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def filled(text, names):
    return re.sub("|".join(names), lambda found: names[found[0]], text)


def run_examples(db, page, names, already_run=()):
    """`names` fills the placeholders. Commands that were `already_run` on `db` are not repeated."""
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    commands = [shlex.split(filled(line, names), comments=True) for line in lines]
    # In this process, which spares each a second of imports. It finds `db` as a user's would.
    assert os.environ["TOUCHLINE_DATABASE_URL"] == db.url
    ours = [command[1:] for command in commands if command[0] == "touchline"]
    assert all(command in ours for command in already_run)
    ours = [command for command in ours if command not in already_run]
    results = [CliRunner().invoke(app, command, catch_exceptions=False) for command in ours]
    assert {result.exit_code for result in results} == {0}, [result.stderr for result in results]
    for program in blocks(page, "python"):
        exec(program, {})
