"""Ice hockey."""

from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import CompetitionOption, Limit, PlayerArgument, SeasonOption, log
from touchline.cli.games import (
    GameArgument,
    Picture,
    Retrain,
    Seed,
    Steps,
    TeamOption,
    run_job,
    system_commands,
)
from touchline.cli.imports import Decimal, File
from touchline.cli.output import Format, FormatOption, show

commands = system_commands("hockey", "Ice hockey: the Goal Impact Metric.", "hockey_games")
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
    run_job(
        context,
        "hockey",
        None,
        {"retrain": retrain, "season": season, "seed": seed, "steps": steps},
    )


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
    format: FormatOption = Format.TABLE,
) -> None:
    """The best skaters."""
    from touchline.analytics.hockey import questions

    within = {"competition": competition, "season": season, "team": team, "position": position}
    with common.reading(context) as connection:
        rows = questions.top(connection, by, min_games=min_games, limit=limit, **within)
    show(rows, format, f"Best by {by}", _SHARED)


@commands.command()
def player(
    context: typer.Context,
    name: PlayerArgument,
    by: Annotated[
        Literal["season", "game", "action"], typer.Option(help="A row for each.")
    ] = "season",
    format: FormatOption = Format.TABLE,
) -> None:
    """One player's GIM."""
    from touchline.analytics.hockey import questions

    with common.reading(context) as connection:
        show(questions.player(connection, name, by), format, "GIM", ["player", "team", *_SHARED])


@commands.command()
def salaries(context: typer.Context, file: File, decimal: Decimal = None) -> None:
    """Import salaries: player_id, season, salary and, if you have it, position."""
    from touchline.jobs.hockey import import_salaries

    log.info("Imported %d salaries.", import_salaries(common.engine(context), file, decimal))


@commands.command()
def bargains(
    context: typer.Context,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    position: Position = None,
    min_games: MinGames = 40,
    limit: Limit = 20,
    format: FormatOption = Format.TABLE,
) -> None:
    """Skaters who are paid least for their GIM."""
    from touchline.analytics.hockey import questions

    within = {"competition": competition, "season": season, "position": position}
    with common.reading(context) as connection:
        rows = questions.bargains(connection, min_games=min_games, limit=limit, **within)
    show(rows, format, "Undervalued", _SHARED)


@commands.command()
def rink(
    context: typer.Context,
    file: Picture,
    action: Annotated[str, typer.Option(help="Such as shot, giveaway or faceoff.")] = "shot",
) -> None:
    """Draw an action's Q over the rink."""
    from touchline.analytics.hockey.plots import plot_rink

    with common.reading(context) as connection:
        plot_rink(connection, action, file)
    log.info("Wrote %s", file)


@commands.command()
def chart(context: typer.Context, game_id: GameArgument, file: Picture) -> None:
    """Draw each side's chance of the next goal through a game."""
    from touchline.analytics.hockey.plots import plot_game

    with common.reading(context) as connection:
        plot_game(connection, game_id, file)
    log.info("Wrote %s", file)
