"""Each defender beside his ghost."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from touchline.core.arrays import Array
from touchline.systems.basketball.models import shots
from touchline.systems.basketball.models.ghosts import KNOWN_FRAMES, Ghosts, Span
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import DEFENCE, FRAME_RATE, TEAM_SIZE

ROLL_OUT_FRAMES = 5 * FRAME_RATE  # after which a ghost starts again from the real defence


def against_ghosts(
    ghosts: Ghosts, shot_model: dict[str, Any] | None, possessions: Sequence[Possession]
) -> Iterator[dict[str, Any]]:
    """A row of basketball_defence for each defender in each of one game's possessions.

    ghost_distance is his mean distance from his ghost, in feet. points_above_ghost is what the shot
    was worth with him, less what it was worth with his ghost instead, or NaN without a shot.
    """
    paths = _ghost_paths(ghosts, possessions)
    for possession in possessions:
        real, ghost = possession.positions[:, DEFENCE], paths[possession.number]
        for defender, number in enumerate(possession.player_numbers[TEAM_SIZE:]):
            points_above_ghost = np.nan
            if shot_model and shots.is_unbiased_shot(possession):
                swapped = np.where(np.arange(TEAM_SIZE) == defender, ghost, real)
                with_him = shots.expected_points(shot_model, possession, real)[-1]
                with_ghost = shots.expected_points(shot_model, possession, swapped)[-1]
                points_above_ghost = with_him - with_ghost
            yield {
                "possession": possession.number,
                "player_number": number,
                "frames": len(real) - KNOWN_FRAMES,
                "ghost_distance": abs(real - ghost)[KNOWN_FRAMES:, defender].mean(),
                "points_above_ghost": points_above_ghost,
            }


def _ghost_paths(ghosts: Ghosts, possessions: Sequence[Possession]) -> dict[int, Array]:
    """The ghosts' positions as (frames, 5), by the possession's number.

    Roll-outs are counted back from the end, so that a ghost has a whole one to meet the shot.
    """
    spans = [
        Span(possession, max(end - ROLL_OUT_FRAMES - KNOWN_FRAMES, 0), end)
        for possession in possessions
        for end in range(len(possession), KNOWN_FRAMES, -ROLL_OUT_FRAMES)
    ]
    paths = {p.number: p.positions[:, DEFENCE].copy() for p in possessions}
    for span, path in zip(spans, ghosts.roll_out(spans), strict=True):
        paths[span.possession.number][span.start + KNOWN_FRAMES : span.end] = path[KNOWN_FRAMES:]
    return paths
