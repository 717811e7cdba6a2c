"""Commands that give data to try Touchline on."""

from pathlib import Path
from typing import Annotated

import typer

from touchline.cli import common
from touchline.cli.common import log
from touchline.cli.output import FormatOption, OutputFormat, show

commands = typer.Typer()
downloads = typer.Typer(help="Fetch public data.", no_args_is_help=True)


@commands.command()
def demo(
    seed: Annotated[int, typer.Option(help="The same seed gives the same league.")] = 1,
    teams: Annotated[int, typer.Option(min=2, max=20, help="Each plays the others twice.")] = 12,
    seasons: Annotated[int, typer.Option(min=1, max=20, help="With transfers between them.")] = 1,
    files: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Keep the Opta files in this new or empty folder."),
    ] = None,
    format: FormatOption = OutputFormat.TABLE,
) -> None:
    """Simulate a league as Opta files and rate it, in a database of its own."""
    from touchline.api import samples

    log.info("Simulating a league. Its clubs, players and matches are all invented.")
    with common.progress_bar() as progress:
        result = samples.demo(
            seed=seed, teams=teams, seasons=seasons, files=files, progress=progress
        )
    if not result.ranking:
        log.info("Rated %d simulated matches, which is too little to rank by.", result.matches)
        return
    agreement = ", ".join(f"{position} {value:.2f}" for position, value in result.recovery.items())
    log.info(
        "Rated %d simulated matches. Rank correlation with the planted skill: %s",
        result.matches,
        agreement,
    )
    log.info("Look further with: touchline --demo report, touchline --demo similar NAME")
    show(result.ranking, format, "Best by rating", shared=["competition", "season"])


@downloads.command()
def wyscout(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="Where to put the files.")] = Path(
        "wyscout"
    ),
    url: Annotated[
        str | None, typer.Option(envvar="TOUCHLINE_WYSCOUT_URL", help="A mirror's address.")
    ] = None,
) -> None:
    """The public Wyscout set: five leagues of 2017/18, a World Cup and a Euro."""
    from touchline.api import samples

    with common.progress_bar() as progress:
        credit = samples.download_wyscout(folder, url=url, progress=progress)
    log.info("%s\nRate it with: touchline run %s", credit, folder)
