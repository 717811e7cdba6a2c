"""The look of every plot, and saving one. It loads matplotlib, so import it only to draw."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from touchline.core.errors import TouchlineError
from touchline.core.files import replacing

EARNED, COST, INK, FAINT = "#12715b", "#c2502f", "#1c2826", "#9aa8a4"  # as in report.css


@contextmanager
def new_axes(size: tuple[float, float] = (4.2, 3)) -> Iterator[Axes]:
    """Axes in Touchline's style, on a figure of this width and height in inches."""
    with matplotlib.rc_context(
        {
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.edgecolor": FAINT,
            "font.size": 9,
            "legend.frameon": False,
            "svg.hashsalt": "touchline",
            "text.parse_math": False,
        }
    ):
        yield Figure(size, layout="constrained").subplots()


@contextmanager
def drawing(file: Path, size: tuple[float, float]) -> Iterator[Axes]:
    """Axes to draw on, which are saved to `file` as .png, .svg or .pdf when the block ends."""
    kind = file.suffix.lower().removeprefix(".")
    if kind not in ("png", "svg", "pdf"):
        raise TouchlineError(f"{file} must end in .png, .svg or .pdf")
    with new_axes(size) as axes, replacing(file) as draft:
        yield axes
        save(axes, draft, kind, dpi=150)


def save(axes: Axes, file: Path | io.BytesIO, format: str, **options: Any) -> None:
    """Save the figure that holds `axes`. The `options` are those of matplotlib's savefig."""
    cast(Figure, axes.figure).savefig(file, format=format, bbox_inches="tight", **options)
