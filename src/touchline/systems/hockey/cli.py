"""Ice hockey."""

from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, Limit, PlayerArgument, SeasonOption, log
from touchline.cli.imports import Decimal, File
from touchline.cli.output import FormatOption, OutputFormat, show
from touchline.systems.shared.cli import (
    GameArgument,
    Picture,
    Retrain,
    Seed,
    Steps,
    TeamOption,
    conclude,
    system_commands,
)

commands = system_commands("Ice hockey: the Goal Impact Metric.", lambda db: db.hockey)
MinGames = Annotated[int, typer.Option(help="Leave out those with fewer.")]
Position = Annotated[str | None, typer.Option(help="forward or defence, as the salaries give it.")]
_SHARED = ["competition", "season"]


@commands.command()
def fit(
    context: typer.Context,
    retrain: Retrain = False,
    season: Annotated[str | None, typer.Option(help="Train afresh, on this season only.")] = None,
    seed: Seed = 0,
    steps: Steps = None,
) -> None:
    """Train the network if there is none, and rate the games that are not yet rated."""
    with common.working(context) as db:
        report = db.hockey.fit(retrain=retrain, season=season, seed=seed, steps=steps)
    conclude(report)


@commands.command()
def top(
    context: typer.Context,
    by: Annotated[str, typer.Option(help="gim, gim_per_game or gim_per60.")] = "gim",
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    team: TeamOption = None,
    position: Position = None,
    min_games: MinGames = 10,
    limit: Limit = 20,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """The best skaters."""
    rows = common.asking(context).hockey.top(
        by,
        competition=competition,
        season=season,
        team=team,
        position=position,
        min_games=min_games,
        limit=limit,
    )
    show(rows, format, f"Best by {by}", _SHARED)


@commands.command()
def player(
    context: typer.Context,
    name: PlayerArgument,
    by: Annotated[
        Literal["season", "game", "action"], typer.Option(help="A row for each.")
    ] = "season",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """One player's GIM."""
    rows = common.asking(context).hockey.player(name, by)
    show(rows, format, "GIM", ["player", "team", *_SHARED])


@commands.command()
def salaries(context: typer.Context, file: File, decimal: Decimal = None) -> None:
    """Import salaries: player_id, season, salary and, if you have it, position."""
    log.info("Imported %d salaries.", common.connect(context).hockey.import_salaries(file, decimal))


@commands.command()
def bargains(
    context: typer.Context,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    team: TeamOption = None,
    position: Position = None,
    min_games: MinGames = 40,
    limit: Limit = 20,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Skaters who are paid least for their GIM."""
    rows = common.asking(context).hockey.bargains(
        competition=competition,
        season=season,
        team=team,
        position=position,
        min_games=min_games,
        limit=limit,
    )
    show(rows, format, "Undervalued", _SHARED)


@commands.command()
def rink(
    context: typer.Context,
    file: Picture,
    action: Annotated[str, typer.Option(help="Such as shot, giveaway or faceoff.")] = "shot",
) -> None:
    """Draw an action's Q over the rink."""
    common.asking(context).hockey.rink(file, action)
    log.info("Wrote %s", file)


@commands.command()
def chart(context: typer.Context, game_id: GameArgument, file: Picture) -> None:
    """Draw each side's chance of the next goal through a game."""
    common.asking(context).hockey.chart(game_id, file)
    log.info("Wrote %s", file)
