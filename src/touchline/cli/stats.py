"""Commands that read the statistics."""

from dataclasses import replace
from typing import Annotated, Any, Literal

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, Limit, MetricOption, SeasonOption, log
from touchline.cli.output import FormatOption, OutputFormat, show, show_for_programs, show_stats
from touchline.cli.scouting import Age, Day, MinMinutes, Money
from touchline.core.results import ResultSet

BEST_PLAYERS = 6  # of a match, unless all are asked for

commands = typer.Typer()

Bounds = Annotated[
    list[str] | None,
    typer.Option(metavar="FIGURE=N", help="As in goals=10, xa_per90=0.2 or tackles_percentile=75."),
]


@commands.command()
def search(
    context: typer.Context,
    position: common.Positions = None,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    min_age: Age = None,
    max_age: Age = None,
    max_value: Money = None,
    max_wage: Money = None,
    contract_ends_by: Day = None,
    foot: Annotated[
        Literal["left", "right", "both"] | None,
        typer.Option(case_sensitive=False, help="A two-footed player has either."),
    ] = None,
    min_minutes: MinMinutes = None,
    at_least: Bounds = None,
    at_most: Bounds = None,
    sort: Annotated[
        str | None, typer.Option(metavar="FIGURE", help="The best come first. By default, rating.")
    ] = None,
    show: Annotated[
        str | None, typer.Option(metavar="FIGURES", help="More columns, with commas between.")
    ] = None,
    limit: Limit = 20,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Players by position, age, price, foot, league, minutes and any statistic."""
    table = common.asking(context).search(
        position,
        competition=competition,
        season=season,
        min_age=min_age,
        max_age=max_age,
        max_value=max_value,
        max_wage=max_wage,
        contract_ends_by=contract_ends_by,
        foot=foot,
        min_minutes=min_minutes,
        at_least=common.pairs(at_least, "--at-least"),
        at_most=common.pairs(at_most, "--at-most"),
        sort=sort,
        show=show,
        limit=limit,
        metric=metric,
    )
    if not table.rows:
        log.warning("Nobody passes every filter.")
    show_stats(table, format, "Search", ["competition", "season"])


@commands.command()
def compare(
    context: typer.Context,
    players: Annotated[
        list[str], typer.Argument(metavar="NAME NAME...", help="Names, parts of them, or ids.")
    ],
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    stats: Annotated[
        str | None,
        typer.Option(help="Statistics or families, as in xa,defending; or all. By default a few."),
    ] = None,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Players side by side."""
    table = common.asking(context).compare(
        *players, competition=competition, season=season, stats=stats, metric=metric
    )
    if format == OutputFormat.TABLE:
        table = _side_by_side(table)
    show(table, format, "Per 90 minutes, with the total and the percentile in his position")


def _side_by_side(table: ResultSet) -> ResultSet:
    """The rows of `compare` with a column for each player, and a line for each statistic."""
    columns: dict[tuple[Any, ...], dict[str, str]] = {}
    for row in table.records():
        spell = (row["player"], row["player_id"], row["team"], row["competition"], row["season"])
        about = {
            "Team": row["team"],
            "Competition": row["competition"],
            "Season": row["season"],
            "Position": row["detailed_position"] or row["position"],
            "Minutes": f"{row['minutes']:.0f}",
        }
        columns.setdefault(spell, about)[row["label"]] = _figures(row)
    labels = dict.fromkeys(label for cells in columns.values() for label in cells)
    rows = [[label, *(cells.get(label) for cells in columns.values())] for label in labels]
    return ResultSet(["", *(spell[0] for spell in columns)], rows)


def _figures(row: dict[str, Any]) -> str:
    """Such as "0.45 (12, p88)". A rate has no total."""
    if row["per90"] is None:
        return ""
    notes = [f"{round(row['total'], 1):g}"] if row["total"] != row["per90"] else []
    if row["percentile"] is not None:
        notes.append(f"p{row['percentile']:.0f}")
    return f"{row['per90']:.2f}" + (f" ({', '.join(notes)})" if notes else "")


@commands.command()
def match(
    context: typer.Context,
    match: Annotated[
        str, typer.Argument(help="A match's id, a team for its latest match, or the home team.")
    ],
    away: Annotated[str | None, typer.Argument(help="The away team.")] = None,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    section: Annotated[
        Literal["score", "teams", "players", "moments"] | None,
        typer.Option(help="Only this table, whole. As CSV, by default players."),
    ] = None,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """A match's score, xG, best players and key moments."""
    tables = common.asking(context).match(
        match, away, competition=competition, season=season, metric=metric
    )
    if format != OutputFormat.TABLE:
        show_for_programs(tables, format, section, usual="players")
        return
    [score] = tables["score"].records()
    title = "{home_team} {home_goals}-{away_goals} {away_team}: {competition}, {date}"
    sides = ["stat", "", score["home_team"], score["away_team"]]
    if section in (None, "score", "teams"):
        show_stats(replace(tables["teams"], columns=sides), format, title.format_map(score))
    if section in (None, "players"):
        players = list(tables["players"].rows)[: None if section else BEST_PLAYERS]
        show_stats(replace(tables["players"], rows=players), format, f"Best players by {metric}")
    if section in (None, "moments"):
        show_stats(tables["moments"], format, "Key moments")


@commands.command()
def team(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A name or part of one, or a team_id.")],
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    section: Annotated[
        Literal["season", "form", "style", "squad", "table"] | None,
        typer.Option(help="Only this table, such as the league's. As CSV, by default squad."),
    ] = None,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """A team's season, form, style and squad."""
    tables = common.asking(context).team(
        name, competition=competition, season=season, metric=metric
    )
    if format != OutputFormat.TABLE:
        show_for_programs(tables, format, section, usual="squad")
        return
    for title in [section] if section else ["season", "form", "style", "squad"]:
        show_stats(tables[title], format, title.title(), ["team", "competition", "season"])
