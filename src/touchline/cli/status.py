"""`touchline status`."""

from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.output import FormatOption, OutputFormat, for_terminal, show, show_for_programs
from touchline.core.results import ResultSet

commands = typer.Typer()

Section = Literal["runs", "freshness", "fits", "rejected", "held", "findings"]


@commands.command()
def status(
    context: typer.Context,
    section: Annotated[
        Section | None, typer.Argument(help="By default all; as CSV, freshness.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Say only what needs a person, and exit 1 if any does.")
    ] = False,
    max_age: Annotated[
        str | None,
        typer.Option(
            metavar="AGE",
            help="With --check: the longest time without a new match, as 36h or 2w. By default 8d.",
        ),
    ] = None,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Recent runs, freshness, rejected files, held matches and findings."""
    if check:
        _show_problems(common.asking(context).check(max_age), format)
        return
    if max_age is not None:
        raise typer.BadParameter("it needs --check", param_hint="--max-age")
    tables = common.asking(context).status()
    if section or format != OutputFormat.TABLE:
        show_for_programs(tables, format, section, usual="freshness")
    else:
        for name, table in tables.items():
            show(table, format, name.title())


def _show_problems(problems: list[str], format: OutputFormat) -> None:
    if format == OutputFormat.TABLE:
        print(for_terminal("\n".join(problems)) or "Nothing needs a person.")
    else:
        show(ResultSet(["problem"], [[problem] for problem in problems]), format)
    if problems:
        raise typer.Exit(common.FAILED)
