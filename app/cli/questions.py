"""Commands that read."""

import re
import sys
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, MetricOption, PlayerArgument, SeasonOption, log
from touchline.cli.output import Format, FormatOption, for_terminal, show

commands = typer.Typer()


class Outfield(StrEnum):
    CD = "CD"
    FB = "FB"
    CM = "CM"
    W = "W"
    ST = "ST"


By = Literal["season", "type", "match"]
Section = Literal["runs", "freshness", "fits", "rejected", "held", "findings"]


@commands.command()
def top(
    context: typer.Context,
    position: Annotated[
        Outfield | None, typer.Option(case_sensitive=False, help="Goalkeepers are not ranked.")
    ] = None,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    min_minutes: Annotated[
        float | None,
        typer.Option(min=0, help="By default 450, or half of the team's minutes if that is less."),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many players, in each position.")] = 10,
    overall: Annotated[bool, typer.Option("--overall", help="One list across positions.")] = False,
    metric: MetricOption = "rating",
    format: FormatOption = Format.TABLE,
) -> None:
    """The best outfield players in each position, per 90 minutes."""
    from touchline.analytics import rankings

    with common.reading(context) as connection:
        table = rankings.top(
            connection,
            metric,
            position=position,
            competition=competition,
            season=season,
            min_minutes=min_minutes,
            limit=limit,
            overall=overall,
        )
    if not table.rows:
        log.warning("Nobody has played enough; try a lower --min-minutes.")
    show(table, format, f"Best by {metric}", shared=["competition", "season"])


@commands.command()
def player(
    context: typer.Context,
    name: PlayerArgument,
    by: Annotated[
        By | None,
        typer.Option(help="A row for each. By default seasons, and in a table types too."),
    ] = None,
    metric: MetricOption = "rating",
    format: FormatOption = Format.TABLE,
) -> None:
    """One player's ratings."""
    from touchline.analytics import rankings

    usual: list[By] = ["season", "type"] if format == Format.TABLE else ["season"]
    with common.reading(context) as connection:
        for detail in [by] if by else usual:
            table = rankings.player(connection, name, metric, detail)
            shared = ["player", "team", "competition", "season", "metric"]
            show(table, format, f"By {detail}", shared)


@commands.command()
def sql(context: typer.Context, query: str, format: FormatOption = Format.TABLE) -> None:
    """Run one read-only query."""
    from touchline.sql.results import fetch_read_only

    with common.reading(context) as connection:
        show(fetch_read_only(connection, query), format)


@commands.command()
def export(
    context: typer.Context,
    source: Annotated[str, typer.Argument(help="A view's name, or a query.")],
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Ending in .csv or .parquet.")],
) -> None:
    """Write a view or a query to a CSV or Parquet file."""
    from touchline.analytics.export import export
    from touchline.sql.results import fetch_read_only

    with common.reading(context) as connection:
        export(
            fetch_read_only(connection, f"table {source}" if source.isidentifier() else source),
            file,
        )
    log.info("Wrote %s", file)


def _duration(text: str) -> timedelta:
    units = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
    if not (found := re.fullmatch(r"(\d{1,4}(?:\.\d+)?) *([smhdw])", text.strip().lower())):
        raise typer.BadParameter("write a number and one of s, m, h, d and w, as in 8d")
    return timedelta(**{units[found[2]]: float(found[1])})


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
        timedelta | None,
        typer.Option(
            parser=_duration,
            metavar="AGE",
            help="With --check: the longest time without a new match, as 36h or 2w. By default 8d.",
        ),
    ] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Recent runs, freshness, rejected files, held matches and findings."""
    from touchline.analytics.export import write_json
    from touchline.jobs.status import status

    if check:
        _check(context, max_age, format)
        return
    if max_age is not None:
        raise typer.BadParameter("it needs --check", param_hint="--max-age")
    with common.reading(context) as connection:
        tables = status(connection)
    if section or format == Format.CSV:
        show(tables[section or "freshness"], format)
    elif format == Format.JSON:
        for number, (name, table) in enumerate(tables.items()):
            sys.stdout.write(f'{"," if number else "{"}"{name}": ')
            write_json(table, sys.stdout)
        print("}")
    else:
        for name, table in tables.items():
            show(table, format, name.title())


def _check(context: typer.Context, max_age: timedelta | None, format: Format) -> None:
    from touchline.jobs import health
    from touchline.sql.results import Table

    with common.reading(context) as connection:
        problems = health.problems(connection, health.MAX_AGE if max_age is None else max_age)
    if format == Format.TABLE:
        print(for_terminal("\n".join(problems)) or "Nothing needs a person.")
    else:
        show(Table(["problem"], [[problem] for problem in problems]), format)
    if problems:
        raise typer.Exit(common.FAILED)
