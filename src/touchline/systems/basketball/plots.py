"""Expected points through a possession, and a sketch as an animation."""

from pathlib import Path
from typing import Any

import numpy as np
import sqlalchemy as sa
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.patches import Circle
from PIL import Image

from touchline.core.errors import TouchlineError
from touchline.core.files import replacing
from touchline.core.plotting import COST, EARNED, FAINT, INK, drawing, new_axes
from touchline.sql.frames import frame
from touchline.systems.basketball.models.shots import ARC, CORNER
from touchline.systems.basketball.sketching import MAX_BODY, answerer
from touchline.systems.basketball.vocabulary import BALL, DEFENCE, FRAME_RATE, HOOP, OFFENCE


def plot_possession(connection: sa.Connection, game_id: int, possession: int, file: Path) -> None:
    """Draw expected points through a possession, and mark its passes, screens and cuts."""
    where = "where game_id = :game and possession = :possession"
    keys = {"game": game_id, "possession": possession}
    query = f"select * from basketball_possessions {where} and expected_points is not null"
    found = frame(connection, query, **keys)
    if found.empty:
        raise TouchlineError(f"game {game_id} has no valued possession {possession}")
    play = found.iloc[0]
    points = np.array(play.expected_points)
    actions = frame(connection, f"select * from basketball_actions {where}", **keys)
    with drawing(file, (9, 4)) as axes:
        axes.plot(np.arange(len(points)) / FRAME_RATE, points, color=INK)
        for _, action in actions.iterrows():
            colour = EARNED if action.value >= 0 else COST
            at = (action.frame - 1) / FRAME_RATE, points[action.frame - 1]
            axes.plot(*at, "o", color=colour)
            label = f"{action.player}: {action.action} {action.value:+.3f}"
            axes.annotate(
                label, at, (0, 6), textcoords="offset points", rotation=60, fontsize=7, color=colour
            )
        ending = (play.terminal_action or "no known ending").replace("_", " ")
        axes.set(xlabel="Seconds", ylabel="Expected points")
        axes.set_title(f"{play.team}, period {play.period}: {ending}", loc="left", pad=70)


def animate(connection: sa.Connection, play: Path, file: Path) -> dict[str, Any]:
    """Draw the sketch in the file `play` as a GIF. Returns the ghosts' response to it."""
    if file.suffix.lower() != ".gif":
        raise TouchlineError(f"{file} must end in .gif")
    answer = answerer(connection)
    try:
        with play.open("rb") as stream:
            response = answer(stream.read(MAX_BODY))
    except TouchlineError as error:
        raise TouchlineError(f"{play}: {error}") from None
    frames = np.array(response["frames"])
    pictures = []
    with new_axes((5, 5.4)) as axes:
        _draw_court(axes, min(frames[:, :, 0].min() - 2, 46))
        for route in frames[:, OFFENCE].swapaxes(0, 1):
            axes.plot(*route.T, color=EARNED, linewidth=0.8)
        styles = (DEFENCE, 170, COST), (OFFENCE, 170, EARNED), ([BALL], 35, "#e8962e")
        dots = [axes.scatter([], [], size, colour, zorder=3) for _, size, colour in styles]
        canvas = FigureCanvasAgg(axes.figure)  # type: ignore[arg-type]
        for number, positions in enumerate(frames):
            for dot, (slots, _, _) in zip(dots, styles, strict=True):
                dot.set_offsets(positions[slots])
            title = f"{number / FRAME_RATE:.1f} s"
            if points := response["expected_points"][number]:
                title += f": a shot is worth {points:.2f}"
            axes.set_title(title, loc="left")
            pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
            pictures.append(Image.frombytes("RGBA", size, pixels).convert("RGB"))
    with replacing(file) as draft:
        pictures[0].save(
            draft,
            "gif",
            save_all=True,
            append_images=pictures[1:],
            duration=1000 // FRAME_RATE,
            loop=0,
        )
    return response


def _draw_court(axes: Axes, left: float) -> None:
    """Draw the court from `left` feet to the baseline that the offence attacks."""
    turn = np.pi - np.arcsin(CORNER / ARC) * np.linspace(-1, 1, 40)
    arc = HOOP + ARC * np.exp(1j * turn)
    boundary = np.array([47, 47 + 50j, 94 + 50j, 94, 0, 50j, 47 + 50j])
    lane = np.array([94 + 17j, 75 + 17j, 75 + 33j, 94 + 33j])
    three_point_line = np.array([94 + 3j, *arc, 94 + 47j])
    for line in (boundary, lane, three_point_line):
        axes.plot(line.real, line.imag, color=FAINT, linewidth=1)
    for centre, radius in (((75, 25), 6), ((HOOP.real, HOOP.imag), 0.75)):
        axes.add_patch(Circle(centre, radius, fill=False, color=FAINT))
    axes.set(aspect="equal", xlim=(left, 95), ylim=(51, -1))
    axes.axis("off")
