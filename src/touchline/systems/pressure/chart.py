"""A match's win probability above, and the pressure on each side below."""

from pathlib import Path

import pandas as pd
import sqlalchemy as sa
from matplotlib.axes import Axes

from touchline.core.plotting import COST, EARNED, drawing
from touchline.systems.pressure.questions import win_probabilities

SIZE = 7.5, 4.5


def draw(axes: Axes, match: pd.Series, frames: pd.DataFrame) -> None:
    """Draw a row of the matches view, with its `frames` from the view win_probabilities."""
    home, away = EARNED, COST
    parts = frames.home_win, frames.draw, frames.away_win
    labels = match.home_team, "Draw", match.away_team
    areas = axes.stackplot(
        frames.minute, *parts, colors=[home, "#dfe5e2", away], step="post", alpha=0.85
    )
    axes.set(ylabel="Chance", xlim=(0, frames.minute.max()), ylim=(0, 1), xticks=[])
    axes.legend(areas, labels, ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1))
    below = axes.inset_axes((0, -0.55, 1, 0.48))
    for pressure, colour in ((frames.home_pressure, home), (frames.away_pressure, away)):
        below.step(frames.minute, pressure, color=colour, where="post")
    below.set(
        xlabel="Minute",
        ylabel="Pressure",
        xlim=axes.get_xlim(),
        ylim=(0, 1),
        xticks=range(0, 90, 15),
    )
    score = f"{match.home_team} {match.home_goals}-{match.away_goals} {match.away_team}"
    axes.set_title(f"{score}, {match.kickoff_at:%d %b %Y}", pad=24)


def write_chart(connection: sa.Connection, match_id: int, file: Path) -> None:
    """Save the chart of a studied match, as .png, .svg or .pdf."""
    with drawing(file, SIZE) as axes:
        draw(axes, *win_probabilities(connection, match_id))
