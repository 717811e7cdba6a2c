"""Each defender beside his ghost."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from touchline.systems.basketball.models import shots
from touchline.systems.basketball.models.ghosts import KNOWN, Ghosts
from touchline.systems.basketball.models.possession import Possession
from touchline.systems.basketball.vocabulary import DEFENCE, RATE

SPELL = 5 * RATE  # after which a ghost starts again from the real defence


def against_ghosts(
    ghosts: Ghosts, shot_model: dict[str, Any] | None, possessions: Sequence[Possession]
) -> Iterator[dict[str, Any]]:
    """Spells are counted back from the end, so that a ghost has all of one to meet the shot."""
    spells = [
        (possession, max(end - SPELL - KNOWN, 0), end)
        for possession in possessions
        for end in range(len(possession), KNOWN, -SPELL)
    ]
    paths = {possession.number: possession.at[:, DEFENCE].copy() for possession in possessions}
    for (possession, start, end), path in zip(spells, ghosts.roll_out(spells), strict=True):
        paths[possession.number][start + KNOWN : end] = path[KNOWN:]
    for possession in possessions:
        real, ghost = possession.at[:, DEFENCE], paths[possession.number]
        for defender, number in enumerate(possession.player_numbers[5:]):
            conceded = np.nan
            if shot_model and shots.is_taken(possession):
                swapped = np.where(np.arange(5) == defender, ghost, real)
                his, its = (
                    shots.expected_points(shot_model, possession, d)[-1] for d in (real, swapped)
                )
                conceded = his - its
            yield {
                "possession": possession.number,
                "player_number": number,
                "frames": len(real) - KNOWN,
                "ghost_distance": abs(real - ghost)[KNOWN:, defender].mean(),
                "points_above_ghost": conceded,
            }
