"""Results on standard output: a table for people, or CSV or JSON for programs."""

import logging
import sys
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from touchline.core import export
from touchline.core.results import ResultSet

if TYPE_CHECKING:
    import pandas as pd

MAX_PRINTED_ROWS = 1000
PIPE_WIDTH = 10_000  # so that nothing wraps in a log or a pipe
_DECIMALS = {"seconds": 1, "level": 2, "rating": 3} | dict.fromkeys(
    [
        "minutes",
        "risk_minutes",
        "market_value",
        "wage",
        "salary",
        "expected_salary",
        "surplus",
        "coach_days",
        "recent_points",
    ],
    0,
)
_SUBJECT_COLUMNS = ["like_player_id", "to_team_id", "home_team_id", "away_team_id", "pool"]

log = logging.getLogger(__name__)


class OutputFormat(StrEnum):
    """What --format takes."""

    TABLE = "table"
    CSV = "csv"
    JSON = "json"


FormatOption = Annotated[
    OutputFormat, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]


def for_terminal(text: str) -> str:
    """With a space for each control character but the newline, since one could drive a terminal."""
    return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)


class MessageFormatter(logging.Formatter):
    """Messages quote names and paths from other people's files."""

    def format(self, record: logging.LogRecord) -> str:
        """The message, with nothing in it that could drive a terminal."""
        return for_terminal(super().format(record))


def show(
    table: ResultSet, format: OutputFormat, title: str = "", shared: Sequence[str] = ()
) -> None:
    """Print a table. For people, a `shared` column that has one value goes into the `title`."""
    if format != OutputFormat.TABLE and sys.stdout.isatty():
        rows = ([for_terminal(v) if isinstance(v, str) else v for v in row] for row in table.rows)
        table = replace(table, rows=rows)
    if format == OutputFormat.CSV:
        export.write_csv(table, sys.stdout)
    elif format == OutputFormat.JSON:
        export.write_json(table, sys.stdout)
    else:
        _print_table(table, title, shared, decimals=4)


def show_stats(
    table: ResultSet, format: OutputFormat, title: str, shared: Sequence[str] = ()
) -> None:
    """As `show`. People get two decimals, the finer of two positions, and no empty column."""
    if format != OutputFormat.TABLE:
        show(table, format)
        return
    rows = table.records()
    for row in rows:
        if detailed := row.pop("detailed_position", None):
            row["position"] = detailed
    known = [name for name in table.columns if any(row.get(name) is not None for row in rows)]
    columns = [name for name in known if name != "stat"]  # its label is beside it
    _print_table(ResultSet(columns, [[row[c] for c in columns] for row in rows]), title, shared, 2)


def turned(table: ResultSet, heading: str) -> ResultSet:
    """For people, a wide table on its side. The values of the column `heading` head the columns."""
    rows = table.records()
    lines = [
        [name, *(_readable(row[name], name, 2) for row in rows)]
        for name in table.columns
        if name != heading and any(row[name] is not None for row in rows)
    ]
    return ResultSet(["", *(row[heading] for row in rows)], lines)


def show_for_programs(
    tables: dict[str, ResultSet], format: OutputFormat, section: str | None, usual: str
) -> None:
    """Print the table named `section`. Without one, CSV has the `usual` table, and JSON has all."""
    if section or format == OutputFormat.CSV:
        show(tables[section or usual], format)
        return
    before = "{"
    for name, table in tables.items():
        sys.stdout.write(f'{before}"{name}": ')
        show(table, format)
        before = ","
    print("}")


def _print_table(table: ResultSet, title: str, shared: Sequence[str], decimals: int) -> None:
    from rich import box, console, text
    from rich import table as rich_table

    rows = list(islice(table.rows, MAX_PRINTED_ROWS + 1))
    printed = rich_table.Table(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0)
    )
    columns, in_title = [], []
    for index, name in enumerate(table.columns):
        values = [row[index] for row in rows[:MAX_PRINTED_ROWS]]
        cells = [_readable(value, name, decimals) for value in values]
        if name in shared and len(set(cells)) == 1:
            in_title.append(cells[0])
            continue
        is_number = any(type(value) in (int, float) for value in values)
        # As Text, so that brackets in a name are not read as markup.
        printed.add_column(
            text.Text(for_terminal(name)), justify="right" if is_number else "left", overflow="fold"
        )
        columns.append(map(text.Text, cells))
    for row in zip(*columns, strict=True):
        printed.add_row(*row)

    output = console.Console(width=None if sys.stdout.isatty() else PIPE_WIDTH)
    if title:
        heading = ": ".join(filter(None, [title, ", ".join(in_title)]))
        output.print(text.Text(for_terminal(heading), "bold"))
    output.print(printed if rows or not title else "none", "")
    if len(rows) > MAX_PRINTED_ROWS:
        log.warning("Only the first %d rows are shown; --format csv gives all.", MAX_PRINTED_ROWS)


def _readable(value: Any, column: str, decimals: int) -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return f"{value.astimezone():%Y-%m-%d %H:%M}"
    if isinstance(value, float):
        decimals = 0 if column.endswith("percentile") else _DECIMALS.get(column, decimals)
        return f"{value:.2g}" if 0 < abs(value) < 5e-5 else f"{value:.{decimals}f}"
    return for_terminal(export.as_text(value)).replace("\n", " ")


def show_frame(rows: "pd.DataFrame", format: OutputFormat, title: str, shared: list[str]) -> None:
    """As `show`. People are spared empty columns, and the ids that tie a row to its subject."""
    from touchline.core.frames import as_result_set

    if format == OutputFormat.TABLE:
        hidden = [column for column in _SUBJECT_COLUMNS if column not in shared]
        rows = rows.drop(columns=hidden, errors="ignore").dropna(axis=1, how="all")
    show(as_result_set(rows), format, title, shared)
