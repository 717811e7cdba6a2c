"""Q over the rink, and through a game."""

from pathlib import Path

import numpy as np
import sqlalchemy as sa
from matplotlib.axes import Axes
from matplotlib.patches import Circle, FancyBboxPatch, Rectangle
from scipy.ndimage import gaussian_filter

from touchline.core.arrays import Array
from touchline.core.errors import TouchlineError
from touchline.core.names import pick
from touchline.core.plotting import COST, EARNED, FAINT, INK, drawing
from touchline.sql.frames import frame
from touchline.systems.hockey.vocabulary import BLUE_LINE, GOAL_LINE, PERIOD_SECONDS, HockeyAction

LENGTH, WIDTH, CORNER = 200, 85, 28  # feet
SMOOTHING_FEET = 3
MIN_DENSITY = 0.02  # events to the square foot, below which the ice is left blank
_CELLS = """
    select round(x) as x, round(y) as y, count(*) as events,
        sum(case when is_home then q_home else q_away end) as q
    from hockey_events
    where action = :action and q_home is not null and x is not null and y is not null
        and home_skaters = 5 and away_skaters = 5 and period < 3
    group by 1, 2
"""


def plot_rink(connection: sa.Connection, action: str, file: Path) -> None:
    """Draw the acting team's mean Q for an action, over the rink.

    Only events at five a side in the first two periods count, where the clock matters little.
    """
    action = pick("action", action, [name.lower() for name in HockeyAction.__members__])
    cells = frame(connection, _CELLS, action=action)
    if cells.empty:
        raise TouchlineError(f"no {action} has been valued; see `touchline hockey run`")
    edges = np.arange(LENGTH + 1) - LENGTH / 2, np.arange(WIDTH + 1) - WIDTH / 2

    def smoothed(column: str) -> Array:
        totals = np.histogram2d(cells.x, cells.y, edges, weights=cells[column])[0]
        return gaussian_filter(totals, SMOOTHING_FEET)

    density = smoothed("events")
    mean_q = smoothed("q") / np.where(density > MIN_DENSITY, density, np.nan)
    with drawing(file, (9, 4.4)) as axes:
        mesh = axes.pcolormesh(*edges, mean_q.T, cmap="YlGnBu", rasterized=True)
        mesh.set_clip_path(_draw_rink(axes))
        axes.figure.colorbar(mesh, shrink=0.7, label="Chance of the next goal")
        axes.set_title(
            f"The acting team's Q at a {action.replace('_', ' ')}, attacking to the right"
        )


def plot_game(connection: sa.Connection, game_id: int, file: Path) -> None:
    """Draw each side's chance of the next goal through a game, and name the scorers."""
    query = """
        select * from hockey_events join hockey_games using (game_id)
        where game_id = :game and is_rated order by seq
    """
    events = frame(connection, query, game=game_id)
    if events.empty:
        raise TouchlineError(f"there is no rated game {game_id}")
    game = events.iloc[0]
    minute = ((events.period - 1) * PERIOD_SECONDS + events.seconds) / 60
    with drawing(file, (10, 4)) as axes:
        lines = (
            (game.home_team, "q_home", EARNED),
            (game.away_team, "q_away", COST),
            ("Neither", "q_neither", FAINT),
        )
        for label, column, colour in lines:
            axes.step(minute, events[column], where="post", label=label, color=colour, linewidth=1)
        for _, goal in events.assign(minute=minute).query("action == 'goal'").iterrows():
            colour = EARNED if goal.is_home else COST
            axes.text(goal.minute, 1.01, goal.player or "", rotation=45, fontsize=7, color=colour)
        axes.set(
            xlabel="Minute", ylabel="Chance of the next goal", ylim=(0, 1), xlim=(0, minute.max())
        )
        axes.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, -0.27))
        score = f"{game.home_team} {game.home_goals}-{game.away_goals} {game.away_team}"
        axes.set_title(f"{score}, {game.played_on:%d %b %Y}", pad=60)


def _draw_rink(axes: Axes) -> FancyBboxPatch:
    """Draw the rink's markings, in feet from centre ice. Returns the boards, to clip to."""
    corner = CORNER - LENGTH / 2, CORNER - WIDTH / 2
    size = LENGTH - 2 * CORNER, WIDTH - 2 * CORNER
    boards = FancyBboxPatch(corner, *size, f"round,pad={CORNER}", fill=False, color=INK)
    axes.add_patch(boards)
    for side in (-1, 1):
        for x, colour in ((0, COST), (BLUE_LINE, "#2f5fc2"), (GOAL_LINE, COST)):
            axes.axvline(side * x, color=colour, linewidth=1).set_clip_path(boards)
        axes.add_patch(Rectangle((side * GOAL_LINE, -3), side * 3.3, 6, fill=False, color=COST))
        for y in (-22, 22):
            axes.add_patch(Circle((side * 69, y), 15, fill=False, color=COST, linewidth=0.6))
    axes.set(aspect="equal", xlim=(-101, 101), ylim=(-44, 44))
    axes.axis("off")
    return boards
