"""Basketball."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import Limit, PlayerArgument, SeasonOption, log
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

commands = system_commands(
    "Basketball: DeepHoops, and ghosts that defend.", lambda db: db.basketball
)
MinPossessions = Annotated[int, typer.Option(help="Leave out those with fewer.")]


@commands.command()
def fit(
    context: typer.Context,
    model: Annotated[
        Literal["deephoops", "ghosts"] | None, typer.Option(help="Only this one.")
    ] = None,
    retrain: Retrain = False,
    seed: Seed = 0,
    steps: Steps = None,
) -> None:
    """Train the models that are missing, and value the games that are not yet valued."""
    with common.working(context) as db:
        report = db.basketball.fit(model=model, retrain=retrain, seed=seed, steps=steps)
    conclude(report)


@commands.command()
def top(
    context: typer.Context,
    by: Annotated[str, typer.Option(help="Or by_passes, by_screens or by_cuts.")] = "points_added",
    season: SeasonOption = None,
    team: TeamOption = None,
    min_possessions: MinPossessions = 100,
    limit: Limit = 20,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Who adds most by passes, screens and cuts, per 100 possessions."""
    rows = common.asking(context).basketball.top(
        by, season=season, team=team, min_possessions=min_possessions, limit=limit
    )
    show(rows, format, f"Best by {by}", ["season"])


@commands.command()
def defenders(
    context: typer.Context,
    by: Annotated[str, typer.Option(help="Or points_above_ghost.")] = "ghost_distance",
    season: SeasonOption = None,
    team: TeamOption = None,
    min_possessions: MinPossessions = 100,
    limit: Limit = 20,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Defenders beside their ghosts, the lowest first."""
    rows = common.asking(context).basketball.defenders(
        by, season=season, team=team, min_possessions=min_possessions, limit=limit
    )
    show(rows, format, f"Least {by}", ["season"])


@commands.command()
def similar(
    context: typer.Context,
    name: PlayerArgument,
    limit: Limit = 10,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Players whom DeepHoops treats as it treats him."""
    show(common.asking(context).basketball.similar(name, limit), format, "Nearest by embedding")


@commands.command()
def what_if(
    context: typer.Context,
    name: PlayerArgument,
    instead: Annotated[str, typer.Argument(help="Who takes his place.")],
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """How his team's possessions would end with another player making the same runs."""
    show(common.asking(context).basketball.what_if(name, instead), format, "What if")


@commands.command()
def chart(
    context: typer.Context,
    game_id: GameArgument,
    possession: Annotated[int, typer.Argument(help="From 1 within the game.")],
    file: Picture,
) -> None:
    """Draw expected points through a possession, with its passes, screens and cuts."""
    common.asking(context).basketball.chart(game_id, possession, file)
    log.info("Wrote %s", file)


@commands.command()
def sketch(
    context: typer.Context,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any that is free.")] = 8765,
) -> None:
    """Serve a page, to this machine only, on which to draw plays against the ghosts."""
    with common.asking(context).basketball.sketch_server(port) as server:
        log.info("Sketch at http://127.0.0.1:%d/ and stop with Ctrl-C.", server.server_port)
        server.serve_forever()


@commands.command()
def animate(
    context: typer.Context,
    play: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A sketch, as JSON.")],
    file: Annotated[Path, typer.Argument(dir_okay=False, help="Ending in .gif.")],
) -> None:
    """Play a sketch against the ghosts, as an animation."""
    points = common.asking(context).basketball.animate(play, file)
    shot = "" if points is None else f". The shot is worth {points:.2f} points."
    log.info("Wrote %s%s", file, shot)
