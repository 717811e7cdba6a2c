"""One frame with its options, and a match's formations."""

from pathlib import Path

import numpy as np
import sqlalchemy as sa
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse
from mplsoccer import Pitch

from touchline.core.errors import TouchlineError
from touchline.core.plotting import COST, EARNED, FAINT, INK, drawing
from touchline.sql.frames import frame
from touchline.systems.passes.vocabulary import PITCH_METRES

_LABEL = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}


def plot_pass(connection: sa.Connection, game_id: int, seq: int | None, file: Path) -> None:
    """Draw the frame of the pass `seq`, with the risk and reward of each option.

    By default it is the match's completed pass of most reward.
    """
    chosen = frame(
        connection,
        """
        select * from passes where game_id = :game and seq = coalesce(:seq, seq) and x is not null
        order by is_completed desc, reward desc nulls last limit 1
        """,
        game=game_id,
        seq=seq,
    )
    if chosen.empty:
        which = f" with seq {seq}" if seq else ""
        raise TouchlineError(f"game {game_id} has no valued pass{which}")
    played = chosen.iloc[0]
    query = "select * from pass_frames where game_id = :game and seq = :seq"
    players = frame(connection, query, game=game_id, seq=int(played.seq))
    players[["risk", "reward"]] = players[["risk", "reward"]].astype(float)
    with drawing(file, (10, 7)) as axes:
        _draw_pitch(axes)
        colours = np.where(players.is_attacker, EARNED, COST).tolist()
        axes.quiver(*(players[c] for c in ("x", "y", "vx", "vy")), color=colours, alpha=0.5,
                    angles="xy", scale_units="xy", scale=1, width=0.003)  # fmt: skip
        axes.scatter(players.x, players.y, 70, colours, edgecolors="white", zorder=4)
        axes.scatter(played.x, played.y, 22, "white", edgecolors=INK, zorder=5)
        for _, option in players[players.is_attacker & ~players.is_actor].iterrows():
            is_played = option.provider_player_id == (played.receiver_id or played.target_id)
            style = (
                {"color": INK, "linewidth": 2} if is_played else {"color": FAINT, "linestyle": ":"}
            )
            axes.plot([played.x, option.x], [played.y, option.y], **style)
            chances = ("-" if np.isnan(p) else f"{100 * p:.0f}" for p in option[["risk", "reward"]])
            axes.annotate(
                f"{option.player}\n{' | '.join(chances)}", (option.x, option.y), (0, 7),
                textcoords="offset points", ha="center", fontsize=6.5, bbox=_LABEL, zorder=3,
            )  # fmt: skip
        axes.text(
            0, -36, "Each option: risk % | reward %. Arrows show a second's run.", ha="center"
        )
        outcome = "completed" if played.is_completed else "failed"
        axes.set_title(
            f"{played.passer} ({played.team}), period {played.period}, "
            f"{int(played.seconds // 60)}:{int(played.seconds % 60):02}: {outcome}\n"
            f"{played.context.replace('_', ' ')} against a {played.block} block"
        )


def plot_formations(connection: sa.Connection, game_id: int, file: Path) -> None:
    """Draw both teams' roles, with and without the ball. An ellipse is one standard deviation."""
    roles = frame(connection, "select * from pass_formations where game_id = :game", game=game_id)
    if roles.empty:
        raise TouchlineError(f"game {game_id} has no formation; it takes frames of all eleven")
    teams = sorted(roles.team.unique())
    with drawing(file, (11, 8)) as whole:
        whole.axis("off")
        for (team, has_ball), formation in roles.groupby(["team", "has_ball"]):
            axes = whole.inset_axes((0.5 * (not has_ball), 0.5 * (team == teams[0]), 0.5, 0.46))
            _draw_pitch(axes)
            colour = EARNED if has_ball else COST
            for _, role in formation.iterrows():
                size = 2 * role.x_spread, 2 * role.y_spread
                axes.add_patch(Ellipse((role.x, role.y), *size, color=colour, alpha=0.15, lw=0))
                axes.text(role.x, role.y + 1.5, role.player, ha="center", fontsize=6.5)
            axes.scatter(formation.x, formation.y, 35, colour)
            phase = "with" if has_ball else "without"
            axes.set_title(f"{team} {phase} the ball: {formation['shape'].iloc[0]}", fontsize=9)


def _draw_pitch(axes: Axes) -> None:
    length, width = PITCH_METRES
    Pitch(
        "skillcorner", pitch_length=length, pitch_width=width, line_color=FAINT, linewidth=1
    ).draw(axes)
