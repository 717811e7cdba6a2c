"""The report's pictures, each as an SVG in a data URL."""

import base64
import io
from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm, LinearSegmentedColormap
from mplsoccer import Pitch

from touchline.core.arrays import Floats
from touchline.core.plotting import COST, EARNED, FAINT, INK, new_axes, save

P = ParamSpec("P")
_VALUES = LinearSegmentedColormap.from_list("value", [COST, "#ffffff", EARNED])
CALIBRATION_BANDS = 8
Z_95 = 1.96  # standard errors on each side of a 95% interval
MANY_POINTS = 60  # from which a scatter's dots are drawn smaller


def picture(draw: Callable[Concatenate[Axes, P], None]) -> Callable[P, str]:
    """Turn a function that draws on the axes it is given into one that returns a data URL."""

    @wraps(draw)
    def drawn(*args: P.args, **kwargs: P.kwargs) -> str:
        svg = io.BytesIO()
        with new_axes() as axes:
            draw(axes, *args, **kwargs)
            save(
                axes,
                svg,
                "svg",
                transparent=True,
                pad_inches=0,
                metadata={"Date": None, "Creator": None},
            )
        return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"

    return drawn


def _pitch(axes: Axes) -> Pitch:
    padding = dict.fromkeys(["pad_left", "pad_right", "pad_top", "pad_bottom"], 0.3)
    pitch = Pitch(
        "opta", pitch_color="none", line_color=FAINT, linewidth=1, line_zorder=2, **padding
    )
    pitch.draw(axes)
    return pitch


@picture
def empty_pitch(axes: Axes) -> None:
    """A pitch's lines, which the browser lays over each player's map."""
    _pitch(axes)


@picture
def value_map(axes: Axes, cells: Floats) -> None:
    """A heat map of the pitch. `cells` has a row for each band, the attacker's left first."""
    pitch = _pitch(axes)
    # Binning any one point gives the grid's geometry, and our cells replace its counts.
    grid = pitch.bin_statistic([50], [50], bins=cells.shape[::-1]) | {"statistic": cells}
    mesh = pitch.heatmap(grid, axes, cmap=_VALUES, norm=CenteredNorm())
    bar = axes.figure.colorbar(mesh, orientation="horizontal", shrink=0.7, aspect=35, pad=0.03)
    lowest, highest = float(np.nanmin(cells)), float(np.nanmax(cells))
    if highest > lowest:
        bar.ax.set_xlim(lowest, highest)
    bar.ax.locator_params(nbins=4)


@picture
def brier_scores(axes: Axes, scores: pd.DataFrame, metric: str) -> None:
    """Each row's `value` in a bar from its `low` to its `high`, with this metric's in colour."""
    for place, (_, row) in enumerate(scores.sort_values("value", ascending=False).iterrows()):
        colour = EARNED if row.metric == metric else INK
        axes.plot([row.low, row.high], [place, place], color=colour, alpha=0.35, linewidth=5)
        axes.plot(row.value, place, "o", color=colour)
        axes.text(
            row.value, place + 0.14, f"{row.metric}  {row.value:.4f}", ha="center", color=colour
        )
    axes.set(xlabel="Brier score (lower is better)", yticks=[], ylim=(-0.5, len(scores) - 0.4))
    axes.spines["left"].set_visible(False)


@picture
def calibration(axes: Axes, forecast: "pd.Series[float]", happened: "pd.Series[bool]") -> None:
    """How often a home win `happened` against its `forecast` chance, in bands of equal size."""
    band = pd.qcut(forecast, CALIBRATION_BANDS, duplicates="drop")
    outcomes = happened.groupby(band, observed=True)
    mean_forecast = forecast.groupby(outcomes.ngroup()).mean()
    margin = Z_95 * outcomes.sem()
    axes.plot([0, 1], [0, 1], color=FAINT, linewidth=1)
    axes.errorbar(mean_forecast, outcomes.mean(), margin, fmt="o", color=EARNED, elinewidth=1)
    axes.set(xlabel="Forecast chance of a home win", ylabel="Share that were won", ylim=(0, 1))


@picture
def scatter(
    axes: Axes, x: "pd.Series[float]", y: "pd.Series[float]", labels: tuple[str, str], slope: float
) -> None:
    """The points, with a line of this `slope` through the origin. `labels` name the two axes."""
    dot_area = 26 if len(x) < MANY_POINTS else 9
    axes.scatter(x, y, s=dot_area, color=EARNED, alpha=0.6, linewidths=0)
    ends = np.array([x.min(), x.max()])
    axes.plot(ends, slope * ends, color=INK, linewidth=1)
    axes.set(xlabel=labels[0], ylabel=labels[1])
