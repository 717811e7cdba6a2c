"""The real basketball clips, as Touchline's frame table."""

import io
from itertools import pairwise

import numpy as np
import pandas as pd

from support.real_data import DATA
from touchline.etl.documents import open_documents

NBA = DATA / "nba"
HOOPS = np.array([5.25 + 25j, 88.75 + 25j])
PARTS = "train__with_5", "val__with_4", "test__with_5"


def clips():
    """Made shots and rebounds. Play-by-play says who is on which team, and who shot."""
    listed = pd.read_csv(NBA / "sportvu-clips" / "clips.csv", dtype={"game_id": str})
    logs = open_documents(NBA / "pbp-2015-16" / "events.tar.xz")
    plays = pd.concat(pd.read_csv(io.BytesIO(log.data), dtype={"GAME_ID": str}) for log in logs)
    columns = ["game_id", "player_id", "name", "team"]
    people = (
        pd.concat(
            plays[
                ["GAME_ID", *(f"PLAYER{n}_{x}" for x in ("ID", "NAME", "TEAM_ABBREVIATION"))]
            ].set_axis(columns, axis=1)
            for n in (1, 2, 3)
        )
        .dropna()
        .drop_duplicates(columns[:2])
    )
    shots = plays[plays.EVENTMSGTYPE <= 2].rename(
        columns={"GAME_ID": "game_id", "PERIOD": "period"}
    )
    shots = shots.assign(clock_end=pd.to_timedelta("0:" + shots.PCTIMESTRING).dt.total_seconds())
    shots = shots.assign(
        kind=np.where(shots.EVENTMSGTYPE == 1, "score", "rebound"),
        offence=shots.PLAYER1_TEAM_ABBREVIATION,
    )
    by = ["game_id", "period", "kind"]
    shots = shots[[*by, "clock_end", "offence"]].sort_values("clock_end")
    listed = pd.merge_asof(
        listed.sort_values("clock_end"),
        shots,
        on="clock_end",
        by=by,
        direction="nearest",
        tolerance=5,
    ).dropna()
    rows = pd.read_parquet(NBA / "sportvu-clips" / "positions.parquet")
    rows = rows.merge(listed[["clip_id", "game_id", "period", "offence", "clock_start"]]).merge(
        people, how="left"
    )
    rows = rows.assign(seconds=rows.frame / 100, x=rows.x_cft / 100, y=rows.y_cft / 100)
    rows = rows.rename(columns={"clip_id": "possession_id", "clock_start": "game_clock"})
    return rows.drop(columns=["slot", "frame", "x_cft", "y_cft"]).assign(
        provider="nba", season="2015/2016", is_selected=True
    )


def cleveland(part):
    """Unbroken stretches, cut at the shots and turnovers that the ball shows. Fouls it does not."""
    ball, players, stops = (
        np.load(NBA / "cle-starters" / f"{name}_{part}_games.npy")
        for name in ("ball_coords", "player_coords", "example_stop_idxs")
    )
    names = pd.read_csv(
        NBA / "cle-starters" / f"player_names_by_example_{part}_games.csv", header=None
    ).to_numpy()
    at = np.concatenate([ball[:, None, :2], players], axis=1) @ [94, 50j]
    tables, game, opponents = [], 0, set()
    for stretch, (start, end) in enumerate(pairwise(stops + 1)):
        ten = names[min(stretch, len(names) - 1)]  # the last row is missing
        if not opponents & set(ten[5:]):
            game, opponents = game + 1, set()
        opponents |= set(ten[5:])
        teams = np.repeat(["CLE", f"Opponent {part[:2]}{game}"], 5)
        for number, (frames, side, period, facts) in enumerate(
            _cut(at[start:end], ball[start:end, 2])
        ):
            rows = frames + start
            table = {
                "game_id": f"{part.partition('_')[0]}-{game}",
                "possession_id": f"{stretch}-{number}",
                "period": period,
                "offence": teams[5 * side],
                "seconds": np.repeat(rows / 5, 11),
                "player_id": np.tile(["ball", *ten], len(rows)),
                "team": np.tile(["", *teams], len(rows)),
                "x": at[rows].real.ravel(),
                "y": at[rows].imag.ravel(),
                "z": np.repeat(ball[rows, 2], 11),
            }
            tables.append(pd.DataFrame(table | facts))
    return pd.concat(tables).assign(provider="cleveland", season="2015/2016")


def _cut(at, height):
    """Each possession's frames, side, ending, and a period that stands for the direction."""
    if len(at) < 15:
        return
    gaps = abs(at[:, 1:] - at[:, :1])
    holder = np.where((gaps.min(axis=1) < 3.5) & (height < 9.5), gaps.argmin(axis=1), -1)
    # A side has the ball once it has been nearest to it for a whole second.
    nearest = np.where(holder < 0, -1, holder // 5)
    firm = np.where(pd.Series(nearest).rolling(5).std().shift(-4) == 0, nearest, -1)
    goal_side = (at[:, 6:] - at[:, 1:6]).real.mean(axis=1)
    towards = int(goal_side.sum() > 0)  # the hoop that Cleveland attacks
    start = side = None
    frame = 0
    while frame < len(at):
        if start is None and firm[frame] >= 0:
            start, side = frame, firm[frame]
        if start is not None:
            hoop = HOOPS[towards ^ side]
            ours = np.flatnonzero(
                (gaps[: frame + 1, 5 * side : 5 * side + 5].min(axis=1) < 3)
                & (height[: frame + 1] < 9.5)
            )
            facts = None
            if abs(at[frame, 0] - hoop) < 4 and height[frame] > 9.5:
                after = slice(frame, frame + 10)
                is_made = (
                    (abs(at[after, 0] - hoop) < 1.3) & (abs(height[after] - 7.5) < 1.3)
                ).any()
                shooter = at[ours[-1], 0] - hoop if len(ours) else 0
                points = is_made * (2 + (abs(shooter) > 22.75 or abs(shooter.imag) > 21.5))
                facts = {
                    "terminal_action": "field_goal_attempt",
                    "points": points,
                    "shot_points": points,
                }
            elif _is_lost(at[frame:, 0], firm[frame:], side, hoop):
                facts = {"terminal_action": "turnover", "points": 0}
            if facts:
                if len(ours) and ours[-1] > start:
                    yield np.arange(start, ours[-1] + 1), side, 1 + 2 * towards, facts
                start, frame = None, frame + 4 * ("shot_points" in facts)
        frame += 1
    if start is not None:
        yield np.arange(start, len(at)), side, 1 + 2 * towards, {}


def _is_lost(ball, firm, side, hoop):
    """The others have it, and take it away from this hoop. A close guard only seems to."""
    later = ball[min(20, len(ball) - 1)]
    return (
        firm[0] == 1 - side
        and side not in firm[:15]
        and abs(later - hoop) > abs(ball[0] - hoop) + 12
    )


def write_tables(folder, tables):
    folder.mkdir(exist_ok=True)
    for table in tables:
        for game, rows in table.groupby("game_id"):
            rows.to_parquet(folder / f"{game}.parquet")
    return folder
