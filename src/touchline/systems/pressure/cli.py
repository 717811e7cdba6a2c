"""Who performs under pressure."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.cli import common
from touchline.cli.common import (
    CompetitionOption,
    Limit,
    PlayerArgument,
    PoolOption,
    SeasonOption,
    log,
)
from touchline.cli.output import FormatOption, OutputFormat, show_frame
from touchline.cli.scouting import Age, Day, Money
from touchline.systems.shared.cli import Picture

commands = typer.Typer()


@commands.callback(invoke_without_command=True)
def pressure(
    context: typer.Context,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    pool: PoolOption = None,
    pairs: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Pairs of games that you have ranked."),
    ] = None,
    limit: Limit = 20,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Study a season, by default the latest, and list who changes most under pressure."""
    if context.invoked_subcommand:
        return
    rows = common.asking(context).pressure(
        competition=competition, season=season, pool=pool, pairs=pairs, limit=limit
    )
    show_frame(rows, format, "Under high pressure", ["competition", "season"])


@commands.command()
def player(
    context: typer.Context, name: PlayerArgument, format: FormatOption = OutputFormat.TABLE
) -> None:
    """One player's contribution, decisions and execution, by level and type."""
    shared = ["player", "team", "position", "competition", "season", "player_id"]
    show_frame(common.asking(context).pressure_player(name), format, "Under pressure", shared)


@commands.command()
def games(
    context: typer.Context, limit: Limit = 20, format: FormatOption = OutputFormat.TABLE
) -> None:
    """The games with most pressure before kick-off."""
    rows = common.asking(context).pressure_games(limit=limit)
    show_frame(rows, format, "Most at stake", ["competition", "season", "method"])


@commands.command()
def replace(
    context: typer.Context,
    name: PlayerArgument,
    position: common.Positions = None,
    competition: CompetitionOption = None,
    min_age: Age = None,
    max_age: Age = None,
    max_value: Money = None,
    max_wage: Money = None,
    contract_ends_by: Day = None,
    season: SeasonOption = None,
    limit: Limit = 10,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Players who play as he does, and bear pressure as he does."""
    rows = common.asking(context).replacements(
        name,
        position=position,
        competition=competition,
        min_age=min_age,
        max_age=max_age,
        max_value=max_value,
        max_wage=max_wage,
        contract_ends_by=contract_ends_by,
        season=season,
        limit=limit,
    )
    show_frame(rows, format, "Replacements", ["metric", "like_player", "competition", "season"])


@commands.command()
def chart(
    context: typer.Context,
    match_id: Annotated[
        int, typer.Argument(help="As `pressure games` and the matches view give it.")
    ],
    file: Picture,
) -> None:
    """Draw a match's win probability and pressure."""
    common.asking(context).pressure_chart(match_id, file)
    log.info("Wrote %s", file)
