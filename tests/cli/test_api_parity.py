"""Whatever a command can do, Python can, under the same names and with the same defaults."""

import inspect
import subprocess
import sys
import time
from operator import attrgetter

import pytest
from typer.main import get_command

from touchline.api import samples
from touchline.cli.help import SECTIONS
from touchline.cli.main import app
from touchline.core.errors import OptionError

# Where the call is not simply the command's words, with dots between them.
CALLS = {
    "db": "database",
    "import odds": "import_odds",
    "import kloppy": "import_kloppy",
    "import ratings": "import_ratings",
    "import prices": "import_prices",
    "import positions": "import_positions",
    "import clubs": "import_clubs",
    "import aliases": "import_aliases",
    "import unmatched": "unmatched",
    "import forget": "forget",
    "pressure player": "pressure_player",
    "pressure games": "pressure_games",
    "pressure replace": "replacements",
    "pressure chart": "pressure_chart",
    "hockey salaries": "hockey.import_salaries",
    "basketball sketch": "basketball.sketch_server",
}
WITHOUT_A_DATABASE = {"demo": samples.demo, "download wyscout": samples.download_wyscout}
# Options that choose what to print, and those that Python spells otherwise.
PRINTING = {"format", "section", "check"}
SPELLINGS = {
    ("similar", "weight"): "weights",
    ("model", "variables"): "context",
    ("import ratings", "column"): "columns",
    ("import prices", "column"): "columns",
    ("import positions", "column"): "columns",
    ("validate", "metric"): "metrics",
    ("tune", "name"): "model",
    ("pressure replace", "name"): "player",
}


def commands(group, words=()):
    for name, command in group.commands.items():
        if command.callback:
            yield " ".join([*words, name]), command
        if hasattr(command, "commands"):
            yield from commands(command, [*words, name])


COMMANDS = dict(commands(get_command(app)))


def parameters_behind(db, name):
    if name in WITHOUT_A_DATABASE:
        return inspect.signature(WITHOUT_A_DATABASE[name]).parameters
    words = CALLS.get(name) or ".".join(CALLS.get(word, word) for word in name.split())
    call = db.check if name == "status" else attrgetter(words.replace("-", "_"))(db)
    if name == "link":  # which then lists what is left
        return {**inspect.signature(call).parameters, **inspect.signature(db.unlinked).parameters}
    return inspect.signature(call).parameters


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_a_parameter_with_the_same_default(rated, name):
    parameters = parameters_behind(rated, name)
    assert name == "sql" or all(p.kind != p.VAR_KEYWORD for p in parameters.values())
    for option in COMMANDS[name].params:
        if option.name in PRINTING:
            continue
        default = parameters[SPELLINGS.get((name, option.name), option.name)].default
        # A terminal shows the first rows where Python gives all, and `player` shows two tables.
        may_differ = (option.name == "limit" and default is None) or (name, option.name) == (
            "player",
            "by",
        )
        if default is not inspect.Parameter.empty and not may_differ:
            assert str(option.default) == str(default), option.name


def test_help_lists_every_command_once():
    listed = [name for names in SECTIONS.values() for name in names]
    assert sorted(listed) == sorted(get_command(app).commands)


def test_options_may_be_written_as_on_the_command_line(rated):
    time.sleep(1)  # in case its matches have only just been loaded
    assert rated.check(max_age="1s") != rated.check(max_age="2w") == []
    with pytest.raises(OptionError, match="--max-value: 'lots' is not a number"):
        rated.bargains(max_value="lots")
    assert "--zones: give three" in rated.cli("model", "game", "--zones", "6,3", status=2).stderr


@pytest.mark.parametrize(
    "command",
    [
        "top",
        "status",
        "hockey games",
        "search --at-least goals=1",
        "match 1",
        "team 1",
    ],
)
def test_a_quick_command_loads_neither_pandas_nor_scipy(rated, command, monkeypatch):
    monkeypatch.setenv("TOUCHLINE_DATABASE_URL", rated.url)
    timed = [sys.executable, "-X", "importtime", "-m", "touchline", *command.split()]
    imports = subprocess.run(timed, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "sqlalchemy" in loaded and not loaded & {"pandas", "scipy"}
