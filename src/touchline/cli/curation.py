"""Commands that change what is rated, or how. Each leaves the ratings up to date."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from touchline.cli import common
from touchline.cli.common import PoolOption, log
from touchline.cli.outcomes import conclude
from touchline.cli.output import FormatOption, OutputFormat, show, show_frame

commands = typer.Typer()

Matches = Annotated[
    list[str],
    typer.Argument(metavar="MATCH...", help="A match_id, a provider's id, or provider:id."),
]


class Model(StrEnum):
    """The Markov models."""

    CHAIN = "chain"
    GAME = "game"
    FOLDED = "folded"


@commands.command()
def accept(context: typer.Context, matches: Matches) -> None:
    """Rate matches that a check held back, as they are. `status held` lists them."""
    with common.working(context) as db:
        report = db.accept(*matches)
    conclude(report)


@commands.command()
def remove(context: typer.Context, matches: Matches) -> None:
    """Remove matches. They stay out until their files are loaded with --again."""
    with common.working(context) as db:
        report = db.remove(*matches)
    conclude(report)


@commands.command()
def rebuild(context: typer.Context) -> None:
    """Interpret every match again from its stored events. No file is needed."""
    with common.working(context) as db:
        report = db.rebuild()
    conclude(report, has_loaded=True)


@commands.command()
def pin(context: typer.Context, pool: PoolOption = None) -> None:
    """Freeze the current V and Q: new matches are rated, and old numbers stay as they are."""
    log.info("Pinned: %s.", ", ".join(common.connect(context).pin(pool)))


@commands.command()
def unpin(context: typer.Context, pool: PoolOption = None) -> None:
    """Let the models learn from every match again."""
    with common.working(context) as db:
        report = db.unpin(pool)
    conclude(report)


@commands.command()
def pool(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="The pool, new or existing.")],
    competition: Annotated[str | None, typer.Option(help="Move this competition.")] = None,
    provider: Annotated[
        str | None, typer.Option(help="Alone, it moves all of this provider's matches.")
    ] = None,
) -> None:
    """Choose which matches share a fit, such as an academy's apart from the first team's."""
    with common.working(context) as db:
        report = db.pool(name, competition=competition, provider=provider)
    conclude(report)


@commands.command()
def model(
    context: typer.Context,
    name: Model,
    zones: Annotated[
        str | None, typer.Option(help="Columns, own-half rows, attacking-half rows: 6,3,4.")
    ] = None,
    periods: Annotated[
        str | None, typer.Option(help="The minute that each starts: 0,23,45,68.")
    ] = None,
    variables: Annotated[
        str | None, typer.Option("--context", help="Of team,match_status,period,zone,restart.")
    ] = None,
    absorbing: Annotated[
        str | None, typer.Option(help="Of keeper_control,ball_out; or none.")
    ] = None,
    directions: Annotated[
        bool | None, typer.Option(help="Split passes into forward, sideways and backward.")
    ] = None,
    smoothing: Annotated[
        int | None, typer.Option(help="How many occurrences a state borrows from its neighbours.")
    ] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the defaults.")] = False,
) -> None:
    """Change a model's settings for this and later runs. `select * from fits` shows them."""
    with common.working(context) as db:
        report = db.model(
            name,
            zones=zones,
            periods=periods,
            context=variables,
            absorbing=absorbing,
            directions=directions,
            smoothing=smoothing,
            reset=reset,
        )
    conclude(report)


@commands.command()
def tune(
    context: typer.Context,
    name: Annotated[Model, typer.Argument()] = Model.FOLDED,
    pool: Annotated[str | None, typer.Option(help="By default the largest.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Keep the best, and refit.")] = False,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Pick a model's zones, periods and context variables by their score on held-out matches."""
    with common.working(context) as db:
        trials = db.tune(name, pool=pool, apply=apply)
    show_frame(trials, format, "Settings tried", ["pool", "model"])
    if apply:
        log.info("The row that is best was kept, and ratings are fresh.")
    else:
        log.info("Nothing was changed; --apply keeps the row that is best.")


@commands.command()
def link(
    context: typer.Context,
    aliases: Annotated[
        Path | None,
        typer.Argument(
            exists=True, dir_okay=False, help="A CSV of kind, alias, same_as. It replaces the last."
        ),
    ] = None,
    draft: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="Write the pairs to this .csv, as aliases to check."),
    ] = None,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Take your aliases, and list the links across feeds that are still in doubt."""
    if aliases:
        with common.working(context) as db:
            report = db.link(aliases)
        conclude(report)
    show(common.asking(context).unlinked(draft), format, "Left unlinked")
    if draft:
        log.info("Delete the wrong rows from %s, and then run `touchline link %s`.", draft, draft)
