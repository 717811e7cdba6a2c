"""What is planted for the study of pressure to find."""

import numpy as np

from support.feeds.outside import players_of


def choker_of(truth):
    return max(players_of(truth), key=lambda player: player.nerves)


def write_pairs(file, games, count):
    """A simulated judge, who minds bad form and playing away, and errs one time in ten.

    Returns his scores, and his pairs as rows of the games.
    """
    random = np.random.default_rng(5)
    planted = -games.form / games.form.std() - games.is_home + games.importance
    pairs = random.integers(len(games), size=(count, 2))
    is_turned = (np.diff(planted.to_numpy()[pairs])[:, 0] > 0) != (random.random(count) < 0.1)
    pairs[is_turned] = pairs[is_turned, ::-1]
    named = (games.team + "," + games.played_on.astype(str)).to_numpy()
    lines = ["more_team,more_date,less_team,less_date", *map(",".join, named[pairs])]
    file.write_text("\n".join(lines), "utf-8")
    return planted, pairs
