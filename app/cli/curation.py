"""Commands that change what is rated, or how. Each leaves the ratings up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from touchline.cli import common
from touchline.cli.common import PoolOption, log
from touchline.cli.output import Format, FormatOption, show, show_frame
from touchline.cli.pipeline import run_job

if TYPE_CHECKING:
    import sqlalchemy as sa

commands = typer.Typer()

Matches = Annotated[
    list[str],
    typer.Argument(metavar="MATCH...", help="A match_id, a provider's id, or provider:id."),
]


class Model(StrEnum):
    CHAIN = "chain"
    GAME = "game"
    FOLDED = "folded"


@contextmanager
def _changing(context: typer.Context) -> Iterator["sa.Connection"]:
    from touchline.sql.schema import writing

    with writing(common.engine(context)) as connection:
        yield connection


@commands.command()
def accept(context: typer.Context, matches: Matches) -> None:
    """Rate matches that a check held back, as they are. `status held` lists them."""
    from touchline.jobs import curation

    with _changing(context) as connection:
        for match in matches:
            curation.accept(connection, match)
    run_job(context, None)


@commands.command()
def remove(context: typer.Context, matches: Matches) -> None:
    """Remove matches. They stay out until their files are loaded with --again."""
    from touchline.jobs import curation

    with _changing(context) as connection:
        for match in matches:
            curation.remove(connection, match)
    run_job(context, None)


@commands.command()
def rebuild(context: typer.Context) -> None:
    """Interpret every match again from its stored events. No file is needed."""
    from touchline.jobs import curation

    with _changing(context) as connection:
        curation.mark_all_for_rebuilding(connection)
    run_job(context, [])


@commands.command()
def pin(context: typer.Context, pool: PoolOption = None) -> None:
    """Freeze the current V and Q: new matches are rated, and old numbers stay as they are."""
    from touchline.jobs import curation

    with _changing(context) as connection:
        log.info("Pinned: %s.", ", ".join(curation.pin(connection, pool, is_pinned=True)))


@commands.command()
def unpin(context: typer.Context, pool: PoolOption = None) -> None:
    """Let the models learn from every match again."""
    from touchline.jobs import curation

    with _changing(context) as connection:
        curation.pin(connection, pool, is_pinned=False)
    run_job(context, None)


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
    from touchline.jobs import curation

    if not (competition or provider):
        raise typer.BadParameter("give --competition, --provider or both")
    with _changing(context) as connection:
        curation.assign_pool(connection, name, provider, competition)
    run_job(context, None)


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
    from touchline.jobs import curation

    given = {"zones": zones, "periods": periods, "context": variables, "absorbing": absorbing}
    changes: dict[str, Any] = {
        setting: [] if text == "none" else text.replace(",", " ").split()
        for setting, text in given.items()
        if text is not None
    }
    others = {"directions": directions, "smoothing": smoothing}
    changes |= {setting: value for setting, value in others.items() if value is not None}
    if "zones" in changes:
        if len(changes["zones"]) != 3:
            raise typer.BadParameter("give three numbers, as in 6,3,4", param_hint="--zones")
        changes["zones"] = dict(
            zip(["columns", "own_rows", "attacking_rows"], changes["zones"], strict=True)
        )
    if not (changes or reset):
        raise typer.BadParameter("give a setting to change, or --reset")
    with _changing(context) as connection:
        if reset:
            curation.reset_model(connection, name)
        if changes:
            curation.change_model(connection, name, changes)
    run_job(context, None)


@commands.command()
def tune(
    context: typer.Context,
    name: Annotated[Model, typer.Argument()] = Model.FOLDED,
    pool: Annotated[str | None, typer.Option(help="By default the largest.")] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Keep the best, and refit.")] = False,
    format: FormatOption = Format.TABLE,
) -> None:
    """Pick a model's zones, periods and context variables by their score on held-out matches."""
    from touchline.jobs.tune import tune

    with common.progress_bar() as progress:
        trials = tune(common.engine(context), name, pool, apply, progress)
    show_frame(trials, format, "Settings tried", ["pool", "model"])
    if apply:
        run_job(context, None)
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
    format: FormatOption = Format.TABLE,
) -> None:
    """Take your aliases, and list the links across feeds that are still in doubt."""
    from touchline.jobs import curation
    from touchline.sql.results import fetch

    if aliases:
        with _changing(context) as connection:
            for unknown in curation.replace_aliases(connection, aliases):
                log.warning("%s: no feed has delivered %s yet.", aliases, unknown)
        run_job(context, None)
    with common.reading(context) as connection:
        show(fetch(connection, "select * from unlinked order by 1, 2, 4"), format, "Left unlinked")
