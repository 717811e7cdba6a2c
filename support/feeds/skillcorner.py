"""SkillCorner's open A-League frames (MIT), as Touchline's freeze-frame table.

Their frame is the reception, a median of 1 s before the pass. The passer is moved to where he
struck it. In the three matches with dynamic events, so is the target, and the others run on.
"""

import numpy as np
import pandas as pd

from support.real_data import DATA

FRAMES = DATA / "tracking" / "skillcorner-freeze-frames"
OPEN_DATA = DATA / "tracking" / "skillcorner-opendata" / "matches"
CENTRE = 52.5 + 34j
MAX_RUN_SECONDS = 1


def published(match):
    return pd.read_parquet(FRAMES / f"{match}.parquet")


def matches():
    return sorted(file.stem for file in FRAMES.glob("*.parquet"))


def dynamic_events(match):
    file = OPEN_DATA / match / f"{match}_dynamic_events.csv.xz"
    return pd.read_csv(file, low_memory=False, index_col="event_id") if file.exists() else None


def as_table(frames, events=None):
    rows = frames[~frames.is_ball]  # its velocity is smoothed over the future
    at = (rows.x_rescaled + 1j * rows.y_rescaled).to_numpy() - CENTRE
    # Where the passer let go of the ball, and not where the pass ended.
    release = (rows.x_end_rescaled + 1j * rows.y_end_rescaled).to_numpy() - CENTRE
    target = is_header = None
    if events is not None:
        known = events.reindex(rows.event_id).set_index(rows.index)
        target, is_header = known.player_targeted_id, known.is_header
        target = target.where(target.isin(rows.player_id))
        at += (
            (rows.vx_mps + 1j * rows.vy_mps) * known.duration.clip(0, MAX_RUN_SECONDS).fillna(0)
        ).to_numpy()
        moved = (known.player_targeted_x_pass + 1j * known.player_targeted_y_pass).to_numpy()
        at = np.where((rows.player_id == target) & ~np.isnan(moved), moved, at)
    at = np.where(rows.player_id == rows.player_in_possession_id, release, at)
    table = {
        "provider": "skillcorner",
        "competition": "A-League",
        "season": "2024/2025",
        "match_id": rows.match_id,
        "event_id": rows.event_id,
        "period": rows.period,
        "seconds": rows.time_s,
        "action": rows.end_type.where(rows.end_type.isin(["pass", "shot"]), "other"),
        "actor_id": rows.player_in_possession_id,
        "target_id": target,
        "is_completed": rows.pass_outcome == "successful",
        "is_first_time": (rows.x_start_rescaled == rows.x_end_rescaled)
        & (rows.y_start_rescaled == rows.y_end_rescaled),
        "is_header": is_header,
        "led_to_shot": rows.lead_to_shot,
        "player_id": rows.player_id,
        "name": rows.player_short_name,
        "team": rows.team_short,
        "x": at.real,
        "y": at.imag,
        "vx": rows.vx_mps,
        "vy": rows.vy_mps,
    }
    return pd.DataFrame(table)


def write_tables(folder, chosen=None):
    folder.mkdir(exist_ok=True)
    for match in chosen or matches():
        as_table(published(match), dynamic_events(match)).to_parquet(folder / f"{match}.parquet")
    return folder
