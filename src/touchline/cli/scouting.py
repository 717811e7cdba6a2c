"""A scout's questions."""

from datetime import datetime
from typing import Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import (
    CompetitionOption,
    Limit,
    MetricOption,
    PlayerArgument,
    PoolOption,
    Positions,
    SeasonOption,
)
from touchline.cli.output import FormatOption, OutputFormat, show_frame

commands = typer.Typer()


Age = Annotated[int | None, typer.Option(help="In whole years, at the season's last match.")]
Money = Annotated[str | None, typer.Option(metavar="AMOUNT", help="As in 7.5m.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="A date.")]
MinMinutes = Annotated[
    float | None, typer.Option(min=0, help="By default 900, or less while a season is young.")
]
LineUp = Annotated[
    str | None, typer.Option(help="The starters, with commas between. By default, recent ones.")
]


@commands.command()
def similar(
    context: typer.Context,
    player: Annotated[
        str | None, typer.Argument(help="A name or a player_id. Without one, every regular.")
    ] = None,
    better: Annotated[bool, typer.Option("--better", help="The same style, rated higher.")] = False,
    team_adjusted: Annotated[
        bool, typer.Option("--team-adjusted", help="As if all had average teammates.")
    ] = False,
    passes: Annotated[
        bool, typer.Option("--passes", help="Compare passes' zones and directions too.")
    ] = False,
    physique: Annotated[
        bool, typer.Option("--physique", help="Compare age, height, weight and foot too.")
    ] = False,
    weight: Annotated[
        list[str] | None,
        typer.Option(metavar="FEATURE=N", help="As in shot=2, corner=0, pass_zones=1 or foot=3."),
    ] = None,
    position: Positions = None,
    competition: CompetitionOption = None,
    min_age: Age = None,
    max_age: Age = None,
    max_value: Money = None,
    max_wage: Money = None,
    contract_ends_by: Day = None,
    season: SeasonOption = None,
    min_minutes: MinMinutes = None,
    limit: Limit = 10,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """The players whose profiles are nearest to a player's."""
    rows = common.asking(context).similar(
        player,
        better=better,
        team_adjusted=team_adjusted,
        passes=passes,
        physique=physique,
        weights=common.pairs(weight, "--weight"),
        position=position,
        competition=competition,
        min_age=min_age,
        max_age=max_age,
        max_value=max_value,
        max_wage=max_wage,
        contract_ends_by=contract_ends_by,
        season=season,
        min_minutes=min_minutes,
        limit=limit,
        metric=metric,
    )
    show_frame(rows, format, "Similar players", ["metric", "like_player", "competition", "season"])


@commands.command()
def bargains(
    context: typer.Context,
    by: Annotated[Literal["value", "wage"], typer.Option(help="Which price.")] = "value",
    position: Positions = None,
    competition: CompetitionOption = None,
    min_age: Age = None,
    max_age: Age = None,
    max_value: Money = None,
    max_wage: Money = None,
    contract_ends_by: Day = None,
    season: SeasonOption = None,
    pool: PoolOption = None,
    min_minutes: MinMinutes = None,
    limit: Limit = 20,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Players rated far above others of their price, age, position and league."""
    rows = common.asking(context).bargains(
        by=by,
        position=position,
        competition=competition,
        min_age=min_age,
        max_age=max_age,
        max_value=max_value,
        max_wage=max_wage,
        contract_ends_by=contract_ends_by,
        season=season,
        pool=pool,
        min_minutes=min_minutes,
        limit=limit,
        metric=metric,
    )
    show_frame(rows, format, "Bargains", ["metric", "price", "competition", "season", "price_year"])


@commands.command()
def transfer(
    context: typer.Context,
    player: PlayerArgument,
    to: Annotated[str, typer.Option(help="The new club: a name or part of one, or a team_id.")],
    season: SeasonOption = None,
    level: Annotated[float, typer.Option(help="How often the interval should hold.")] = 0.8,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """A player's rating per 90 at another club, with a prediction interval."""
    rows = common.asking(context).transfer(player, to, season=season, level=level, metric=metric)
    show_frame(rows, format, "Transfer", ["metric", "player", "position", "season"])


@commands.command()
def predict(
    context: typer.Context,
    home: Annotated[str, typer.Argument(help="A club's name or part of it, or a team_id.")],
    away: str,
    home_line_up: LineUp = None,
    away_line_up: LineUp = None,
    metric: MetricOption = "rating",
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """The chances of a win, a draw and a loss, from player ratings and earlier results."""
    rows = common.asking(context).predict(
        home,
        away,
        home_line_up=home_line_up or None,
        away_line_up=away_line_up or None,
        metric=metric,
    )
    show_frame(rows, format, "Prediction", ["metric"])
