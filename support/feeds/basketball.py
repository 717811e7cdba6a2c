"""A generic frame table of one invented possession."""

import numpy as np
import pandas as pd


def frame_table():
    frames = pd.MultiIndex.from_product(
        [np.arange(20) / 8, range(11)], names=["seconds", "slot"]
    ).to_frame(index=False)
    return frames.assign(
        game_id="g", possession_id=1, period=1, offence="A", terminal_action="Turnover",
        player_id=frames.slot.map(lambda slot: slot or "ball"), x=30 - frames.slot - frames.seconds,
        team=np.array(["", *"AAAAABBBBB"])[frames.slot], y=4 * frames.slot,
    )  # fmt: skip
