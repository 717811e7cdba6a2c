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
from touchline.cli.output import Format, FormatOption, show_frame
from touchline.cli.scouting import Age, Day, Money, Positions, filters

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
    format: FormatOption = Format.TABLE,
) -> None:
    """Study a season, by default the latest, and list who changes most under pressure."""
    if context.invoked_subcommand:
        return
    from touchline.analytics.pressure.questions import standouts
    from touchline.analytics.scope import Scope
    from touchline.jobs.pressure import study_pressure

    engine = common.engine(context, says_if_simulated=True)
    rows = standouts(study_pressure(engine, Scope(competition, season, pool), pairs).rows)
    log.info(
        "Of %d differences, %d are within noise.", len(rows), (rows.verdict == "within noise").sum()
    )
    show_frame(rows.head(limit), format, "Under high pressure", ["competition", "season"])


@commands.command()
def player(
    context: typer.Context, name: PlayerArgument, format: FormatOption = Format.TABLE
) -> None:
    """One player's contribution, decisions and execution, by level and type."""
    from touchline.analytics.pressure import questions

    with common.reading(context) as connection:
        shared = ["player", "team", "position", "competition", "season", "player_id"]
        show_frame(questions.player(connection, name), format, "Under pressure", shared)


@commands.command()
def games(context: typer.Context, limit: Limit = 20, format: FormatOption = Format.TABLE) -> None:
    """The games with most pressure before kick-off."""
    from touchline.analytics.pressure import questions

    with common.reading(context) as connection:
        shared = ["competition", "season", "method"]
        show_frame(questions.games(connection).head(limit), format, "Most at stake", shared)


@commands.command()
def replace(
    context: typer.Context,
    name: PlayerArgument,
    position: Positions = None,
    competition: CompetitionOption = None,
    min_age: Age = None,
    max_age: Age = None,
    max_value: Money = None,
    max_wage: Money = None,
    contract_ends_by: Day = None,
    season: SeasonOption = None,
    limit: Limit = 10,
    format: FormatOption = Format.TABLE,
) -> None:
    """Players who play as he does, and bear pressure as he does."""
    from touchline.analytics.pressure.questions import replacements

    with common.reading(context) as connection:
        rows = replacements(connection, name, filters(context), season, limit)
    show_frame(rows, format, "Replacements", ["metric", "like_player", "competition", "season"])


@commands.command()
def chart(
    context: typer.Context,
    match_id: Annotated[
        int, typer.Argument(help="As `pressure games` and the matches view give it.")
    ],
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Ending in .png, .svg or .pdf.")],
) -> None:
    """Draw a match's win probability and pressure."""
    from touchline.analytics.pressure.chart import write_chart

    with common.reading(context) as connection:
        write_chart(connection, match_id, file)
    log.info("Wrote %s", file)
