"""A scout's questions."""

from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from touchline.cli import common
from touchline.cli.common import (
    CompetitionOption,
    Limit,
    MetricOption,
    PlayerArgument,
    PoolOption,
    SeasonOption,
    log,
)
from touchline.cli.output import Format, FormatOption, show, show_frame

if TYPE_CHECKING:
    from touchline.analytics.profiles import Filters

commands = typer.Typer()


def _amount(text: str) -> float:
    from touchline.etl.cells import CellError, numbers

    try:
        return numbers([text], decimal=".")[0] or 0
    except CellError as error:
        raise typer.BadParameter(str(error)) from None


Positions = Annotated[str | None, typer.Option(help="CD, FB, CM, W or ST; or several, as in W,ST.")]
Age = Annotated[int | None, typer.Option(help="In whole years, at the season's last match.")]
Money = Annotated[float | None, typer.Option(parser=_amount, metavar="AMOUNT", help="As in 7.5m.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="A date.")]
MinMinutes = Annotated[
    float | None, typer.Option(min=0, help="By default 900, or less while a season is young.")
]
LineUp = Annotated[
    str | None, typer.Option(help="The starters, with commas between. By default, recent ones.")
]


@commands.command()
def explain(
    context: typer.Context,
    player: PlayerArgument,
    competition: CompetitionOption = None,
    season: SeasonOption = None,
    type: Annotated[str | None, typer.Option(help="One involvement type, such as cross.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="How many of each.")] = 10,
    metric: MetricOption = "rating",
    format: FormatOption = Format.TABLE,
) -> None:
    """The involvements that earned a player most, and cost him most."""
    from touchline.analytics.explain import explain

    with common.reading(context) as connection:
        table = explain(
            connection,
            player,
            metric,
            competition=competition,
            season=season,
            type=type,
            limit=limit,
        )
    show(table, format, f"Earned and cost most by {metric}", shared=["player"])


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
    format: FormatOption = Format.TABLE,
) -> None:
    """The players whose profiles are nearest to a player's."""
    from touchline.analytics.similarity import Likeness, similar
    from touchline.analytics.studies import study

    weights = {name: _amount(text) for name, text in common.pairs(weight, "--weight").items()}
    likeness = Likeness(better, team_adjusted, passes, physique, weights, min_minutes, limit)
    engine = common.engine(context, says_if_simulated=True)
    answer = study(engine, similar, player, metric, likeness, filters(context), season)
    show_frame(
        answer.rows, format, "Similar players", ["metric", "like_player", "competition", "season"]
    )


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
    format: FormatOption = Format.TABLE,
) -> None:
    """Players rated far above others of their price, age, position and league."""
    from touchline.analytics.bargains import bargains
    from touchline.analytics.studies import study

    answer = study(
        common.engine(context, says_if_simulated=True),
        bargains,
        metric,
        filters(context),
        by=by,
        season=season,
        pool=pool,
        min_minutes=min_minutes,
    )
    shared = ["metric", "price", "competition", "season", "price_year"]
    show_frame(answer.rows.head(limit), format, "Bargains", shared)


@commands.command()
def transfer(
    context: typer.Context,
    player: PlayerArgument,
    to: Annotated[str, typer.Option(help="The new club: a name or part of one, or a team_id.")],
    season: SeasonOption = None,
    level: Annotated[float, typer.Option(help="How often the interval should hold.")] = 0.8,
    metric: MetricOption = "rating",
    format: FormatOption = Format.TABLE,
) -> None:
    """A player's rating per 90 at another club, with a prediction interval."""
    from touchline.analytics.studies import study
    from touchline.analytics.team_impact import THESIS_ERROR, THESIS_SLOPE
    from touchline.analytics.transfer import transfer

    engine = common.engine(context, says_if_simulated=True)
    rows = study(engine, transfer, player, to, metric, season=season, level=level).rows
    message = "The thesis's slope, %.3f ± %.3f, is updated with %d movers."
    log.info(message, THESIS_SLOPE, THESIS_ERROR, rows.movers[0])
    show_frame(rows, format, "Transfer", ["metric", "player", "position", "season"])


@commands.command()
def predict(
    context: typer.Context,
    home: Annotated[str, typer.Argument(help="A club's name or part of it, or a team_id.")],
    away: str,
    home_line_up: LineUp = None,
    away_line_up: LineUp = None,
    metric: MetricOption = "rating",
    format: FormatOption = Format.TABLE,
) -> None:
    """The chances of a win, a draw and a loss, from player ratings and earlier results."""
    from touchline.analytics.predict import predict
    from touchline.analytics.studies import study

    line_ups = (text.split(",") if text else None for text in (home_line_up, away_line_up))
    answer = study(
        common.engine(context, says_if_simulated=True), predict, home, away, metric, *line_ups
    )
    show_frame(answer.rows, format, "Prediction", ["metric"])


def filters(context: typer.Context) -> "Filters":
    """From the command's options of the same names."""
    from touchline.analytics.profiles import Filters

    return Filters(**{name: context.params[name] for name in Filters.__annotations__})
