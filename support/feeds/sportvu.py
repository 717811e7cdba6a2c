"""Simulated basketball, as SportVU JSON with play-by-play. Each ending gives a sign first."""

import msgspec
import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit

RATE = 25
HOOP = 88.75 + 25j
SPOTS = np.array([-26, -18 - 18j, -18 + 18j, -2 - 22.5j, -7 + 8j])
TEAMS = {1610000001: "AAA", 1610000002: "BBB"}
ENDINGS = {
    "field_goal_attempt": 0.55,
    "shooting_foul": 0.15,
    "non_shooting_foul": 0.15,
    "turnover": 0.15,
}
# Of the home side's six, the first loses the ball most, and the second strays from his man.
CLUMSY, LAZY = 101, 102
SIGN = int(1.8 * RATE)


def _eased(targets, seconds):
    keep = 1 - 1 / (seconds * RATE)
    return targets[0] + lfilter([1 - keep], [1, -keep], targets - targets[0], axis=0)


def _possession(random, offence, defence):
    """The ball and the ten about the hoop, the ball's height, the ending and the actor."""
    frames = int(random.uniform(5, 13) * RATE)
    targets, holder = (
        np.tile(random.permutation(SPOTS), (frames, 1)),
        np.full(frames, random.integers(5)),
    )
    for frame in range(1, frames - SIGN - RATE, int(1.5 * RATE)):
        holder[frame:] = (holder[frame] + random.integers(1, 5)) % 5
        one, other = random.choice(5, 2, replace=False)
        targets[frame:, [one, other]] = targets[frame:, [other, one]]
    actor = holder[-1]
    chances = np.array(list(ENDINGS.values())) * [1, 1, 1, 6 if CLUMSY in offence else 0.5]
    ending = random.choice(list(ENDINGS), p=chances / chances.sum())
    if ending == "shooting_foul":  # a drive
        targets[-SIGN:, actor] = -2
    attack = _eased(_eased(targets, 0.6), 0.3)
    ball = _eased(attack[np.arange(frames), holder], 0.15)
    marks = 0.8 * attack + 0.06 * ball[:, None] + random.normal(size=(5, 2)) @ [1, 1j] / 2
    marks += (
        np.outer(np.minimum(np.arange(frames) / RATE, 7), np.array(defence) == LAZY)
        * 1j
        * np.sin(np.arange(frames) / RATE)[:, None]
    )
    helpers = {
        "turnover": [actor, actor - 1],
        "non_shooting_foul": [actor],
        "shooting_foul": [actor],
    }
    for helper in helpers.get(ending, []):  # a trap, or a man too close
        marks[-SIGN:, helper] = attack[-SIGN:, actor] + 1.2 + 0.8j * (helper != actor)
    height = 2.5 + 1.5 * np.sin(np.arange(frames) / 2)
    if ending == "field_goal_attempt":  # he gathers the ball
        height[-SIGN:] = np.linspace(4, 8, SIGN)
    return np.column_stack([ball, attack, _eased(marks, 0.4)]), height, ending, actor


def simulate(seed, possessions=60):
    """The game's JSON, its play-by-play, and the truth about each possession."""
    random = np.random.default_rng(seed)
    game, events, plays, truth = f"00299{seed:05}", [], [], []
    wall = 1.9e12
    for number in range(possessions):
        period, side = 1 + 4 * number // possessions, number % 2
        if not truth or truth[-1]["period"] != period:
            clock = 720
        teams = list(TEAMS)[:: 1 - 2 * side]
        offence, defence = (
            (100 * (t % 10) + 1 + random.permutation(6)[:5]).tolist() for t in teams
        )
        at, height, ending, actor = _possession(random, offence, defence)
        shooter, guard = at[-1, 1 + actor], abs(at[-1, 6:] - at[-1, 1 + actor]).min()
        moment = {
            "period": period,
            "clock": clock - (len(at) - 1) / RATE,
            "side": side,
            "ending": ending,
        }
        if ending == "field_goal_attempt":
            flight = np.tile(at[-1], (30, 1))
            flight[:, 0] = np.linspace(at[-1, 0], 0, 30)
            at, height = (
                np.vstack([at, flight]),
                np.append(height, 10 + 5 * np.sin(np.linspace(0, 3, 30))),
            )
        elif ending == "turnover":  # the ball is knocked away
            loose = np.tile(at[-1], (20, 1))
            loose[:, 0] += np.linspace(2, 20, 20) * (1 + 1j if at[-1, 0].imag > 0 else 1 - 1j) / 4
            at, height = np.vstack([at, loose]), np.append(height, np.ones(20))
        at = at + HOOP if (side + (period > 2)) % 2 else 94 + 50j - HOOP - at
        clocks = clock - np.arange(len(at)) / RATE
        clock = float(clocks[-1]) - 0.2
        who = list(
            zip(np.repeat([-1, *teams], [1, 5, 5]).tolist(), [-1, *offence, *defence], strict=True)
        )
        moments = []
        for frame, (points, z) in enumerate(
            zip(at.round(2).tolist(), height.round(2).tolist(), strict=True)
        ):
            places = [
                [*ids, p.real, p.imag, z * (ids[1] < 0)] for ids, p in zip(who, points, strict=True)
            ]
            time = int(wall + 40 * frame), round(float(clocks[frame]), 2), 24 - frame / RATE
            moments.append([period, *time, None, places])
        wall += 60_000
        # Real events overlap, and hold moments that lack a player.
        events.append(
            [
                *(events[-1][-10:] if events else []),
                *moments,
                [period, int(wall - 9), clock, None, None, places[:9]],
            ]
        )

        def log(type, kind, player, team, text="", late=0, moment=moment):
            left = int(moment["clock"] - late)
            row = (
                game,
                type,
                kind,
                moment["period"],
                f"{left // 60}:{left % 60:02}",
                text,
                None,
                player,
                team,
            )
            plays.append(row)

        points = 0
        if ending == "field_goal_attempt":
            is_three = abs(shooter) > 23.75 or abs(shooter.imag) > 22
            points = (2 + is_three) * (
                random.random() < expit(-0.6 - abs(shooter) / 25 + min(guard, 10) / 4)
            )
            log(
                2 - (points > 0), 1, offence[actor], teams[0], "3PT Shot" if is_three else "Shot", 1
            )
        elif ending == "turnover":
            log(5, 1, offence[actor], teams[0], late=1)
        else:
            log(6, 2 if ending == "shooting_foul" else 1, defence[actor], teams[1])
            for is_made in random.random(2) < (0.8 if ending == "shooting_foul" else 0.5):
                log(3, 11, offence[actor], teams[0], "Free Throw" if is_made else "MISS Free Throw")
                points += is_made
        truth.append(moment | {"points": int(points)})

    home, visitor = (
        {
            "teamid": team,
            "abbreviation": name,
            "players": [
                {"playerid": 100 * (team % 10) + n, "firstname": name, "lastname": f"No{n}"}
                for n in range(1, 7)
            ],
        }
        for team, name in TEAMS.items()
    )
    tracking = {
        "gameid": game,
        "gamedate": "2030-11-01",
        "events": [{"home": home, "visitor": visitor, "moments": moments} for moments in events],
    }
    columns = [
        "GAME_ID",
        "EVENTMSGTYPE",
        "EVENTMSGACTIONTYPE",
        "PERIOD",
        "PCTIMESTRING",
        "HOMEDESCRIPTION",
        "VISITORDESCRIPTION",
        "PLAYER1_ID",
        "PLAYER1_TEAM_ID",
    ]
    return msgspec.json.encode(tracking), pd.DataFrame(plays, columns=columns), pd.DataFrame(truth)


def write_games(folder, games, possessions=60):
    folder.mkdir(exist_ok=True)
    truths = []
    for seed in range(games):
        tracking, plays, truth = simulate(seed, possessions)
        (folder / f"{seed}.json").write_bytes(tracking)
        plays.to_csv(folder / f"{seed}.csv", index=False)
        truths.append(truth)
    return pd.concat(truths, ignore_index=True)
