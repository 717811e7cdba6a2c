"""A simulated tracked match, in Second Spectrum's format, with its events and the truth."""

from dataclasses import dataclass
from datetime import datetime, timedelta

import msgspec
import numpy as np
import pandas as pd
from scipy.ndimage import gaussian_filter1d
from scipy.special import expit

RATE = 25
BALL_SPEED = 15
SHAPES = {
    "4-4-2": {-14: [-21, -7, 7, 21], 1: [-22, -7, 7, 22], 16: [-6, 6]},
    "4-3-3": {-15: [-22, -8, 8, 22], -5: [0], 3: [-10, 10], 14: [-20, 20], 19: [0]},
    "3-5-2": {-16: [-13, 0, 13], -3: [-25, 0, 25], 4: [-10, 10], 17: [-6, 6]},
    "5-4-1": {-11: [-12, 0, 12], -8: [-24, 24], 4: [-19, -6, 6, 19], 19: [0]},
}
IDS = [100 * team + shirt for team in (1, 2) for shirt in range(1, 12)]


def roles(shape):
    points = np.array([x + 1j * y for x, line in SHAPES[shape].items() for y in line])
    return points - points.mean()


@dataclass
class Match:
    name: str
    players: list  # for each period, by frame and player. Home attacks +x in the first
    ball: list
    actions: pd.DataFrame  # with the true time and target


def simulate(seed, minutes=45, shapes=("4-4-2", "4-3-3"), skill=None):
    """`skill` adds to the log odds that a player's passes arrive."""
    random = np.random.default_rng(seed)
    match = Match(f"sim-{seed}", [], [], pd.DataFrame())
    for period, towards in ((1, 1), (2, -1)):
        players = _runs(random, int(minutes * 60 * RATE), shapes)
        ball, actions = _play(random, players, skill or {})
        match.players.append(towards * players)
        match.ball.append(towards * ball)
        match.actions = pd.concat([match.actions, actions.assign(period=period)], ignore_index=True)
    return match


def _runs(random, frames, shapes):
    def wander(columns, seconds, metres):
        knots = gaussian_filter1d(random.normal(size=(frames // RATE + 2, columns, 2)), seconds, 0)
        knots = (knots / knots.std()) @ [metres.real, 1j * metres.imag]
        return np.column_stack(
            [np.interp(np.arange(frames) / RATE, range(len(k)), k) for k in knots.T]
        )

    centre = wander(1, 8, 13 + 4j)
    teams = []
    for shape, towards in zip(shapes, (1, -1), strict=True):
        places = np.tile(roles(shape), (frames, 1))
        # The wide men change wings for a third of each half, which blurs their mean places.
        wings = [roles(shape).imag.argmin(), roles(shape).imag.argmax()]
        places[: frames // 3, wings] = places[: frames // 3, wings[::-1]]
        places = gaussian_filter1d(places, 6 * RATE, 0)
        teams += [
            towards * -50 + centre / 20,
            centre + towards * (places - 3) + wander(10, 2, 3 + 3j),
        ]
    players = np.hstack(teams)
    return players.real.clip(-52, 52) + 1j * players.imag.clip(-33, 33)


def _play(random, players, skill):
    ball, actions = np.zeros(len(players), complex), []
    now, holder = 0, 10

    def fly(start, end, metres_a_second):
        nonlocal now
        frames = max(int(abs(end - start) / metres_a_second * RATE), RATE // 2)
        ball[now : now + frames] = np.linspace(start, end, frames, endpoint=False)[
            : len(ball) - now
        ]
        now = min(now + frames, len(ball) - 1)

    def reach(start, player, metres_a_second):
        frames = max(int(abs(players[now, player] - start) / metres_a_second * RATE), RATE // 2)
        fly(start, players[min(now + frames, len(ball) - 1), player], metres_a_second)

    while now < len(ball) - 10 * RATE:
        held = int(RATE * random.choice([0, random.uniform(1.2, 5)], p=[0.2, 0.8]))
        ball[now : now + held] = players[now : now + held, holder]
        now += held
        at, towards = players[now], 1 if holder < 11 else -1
        is_ours = (np.arange(22) < 11) == (holder < 11)
        here, action = at[holder], {"seconds": now / RATE, "actor": IDS[holder]}
        if towards * here.real > 24 and random.random() < 0.4:
            actions.append(action | {"action": "shot", "is_completed": False})
            holder = 11 if holder < 11 else 0
            reach(here, holder, 25)
            continue
        appeal = np.exp(-abs(at - here) / 9 + towards * (at - here).real / 25)
        appeal *= is_ours & (abs(at - here) > 6)
        target = random.choice(22, p=appeal / appeal.sum())
        line = at[target] - here
        along = ((at - here) / line).real.clip(0.3, 1)
        off_line = np.where(is_ours, np.inf, abs(at - here - along * line))
        log_odds = 0.4 + 0.6 * off_line.min() - 0.04 * abs(line) + skill.get(IDS[holder], 0)
        is_completed = random.random() < expit(log_odds)
        action |= {"action": "pass", "is_completed": is_completed, "is_first_time": not held}
        actions.append(action | {"target": IDS[target]})
        holder = target if is_completed else off_line.argmin()
        if not is_completed:  # cut out on its way, and a little off line
            end = here + along[holder] * line * np.exp(1j * random.normal(0, 0.1))
            fly(here, end, BALL_SPEED)
            here = end
        reach(here, holder, BALL_SPEED if is_completed else 5)
    ball[now:] = players[now:, holder]
    return ball, pd.DataFrame(actions)


def write_tracking(match, folder):
    """The metadata and the frames."""
    meta, raw = folder / f"{match.name}.json", folder / f"{match.name}.jsonl"
    frames = len(match.ball[0])
    squads = {
        f"{side}Players": [
            {"optaId": str(id), "name": f"Player {id}", "number": id % 100, "position": "CM"}
            for id in ids
        ]
        for side, ids in (("home", IDS[:11]), ("away", IDS[11:]))
    }
    periods = [
        {"number": n + 1, "startFrameIdx": n * frames, "endFrameIdx": (n + 1) * frames - 1}
        for n in (0, 1)
    ]
    facts = {
        "ssiId": match.name, "description": "Hosts - Guests : simulated", "fps": RATE,
        "pitchLength": 105, "pitchWidth": 68, "year": 2025, "month": 1, "day": 1,
        "periods": periods, "homeOptaId": "1", "awayOptaId": "2", "homeScore": 0, "awayScore": 0,
    }  # fmt: skip
    meta.write_bytes(msgspec.json.encode(facts | squads))
    with raw.open("wb") as stream:
        for half, (players, ball) in enumerate(zip(match.players, match.ball, strict=True)):
            points = np.column_stack([players, ball]).round(2)
            for number, row in enumerate(np.stack([points.real, points.imag, 0 * points.real], 2)):
                *men, xyz = row.tolist()
                men = [
                    {"playerId": str(id), "number": id % 100, "xyz": at, "speed": 0}
                    for id, at in zip(IDS, men, strict=True)
                ]
                frame = {
                    "period": half + 1, "frameIdx": half * frames + number,
                    "gameClock": number / RATE, "homePlayers": men[:11], "awayPlayers": men[11:],
                    "live": True, "lastTouch": "home", "ball": {"xyz": xyz, "speed": 0},
                }  # fmt: skip
                stream.write(msgspec.json.encode(frame) + b"\n")
    return meta, raw


def annotated(match, offset=4):
    """The actions as an annotator logs them: late, unevenly, and without their targets."""
    jitter = np.random.default_rng(0).normal(offset, 0.5, len(match.actions))
    logged = match.actions.assign(seconds=match.actions.seconds + jitter)
    return logged.drop(columns=["target", "is_first_time"])


def write_actions(match, folder):
    annotated(match).to_csv(file := folder / f"{match.name}.csv", index=False)
    return file


def write_opta(match, folder):
    """An F7 and an F24, in which the players have other ids than in the tracking."""
    teams = sheets = ""
    for team, side in ((1, "Home"), (2, "Away")):
        ids = IDS[11 * team - 11 : 11 * team]
        line_up = "".join(
            f'<MatchPlayer Formation_Place="{id % 100}" PlayerRef="p9{id}" Position="Midfielder" '
            f'ShirtNumber="{id % 100}" Status="Start"/>' for id in ids
        )  # fmt: skip
        sheets += f'<TeamData Formation="442" Score="0" Side="{side}" TeamRef="t{team}">'
        sheets += f"<PlayerLineUp>{line_up}</PlayerLineUp></TeamData>"
        name = "<PersonName><First>A</First><Last>B</Last></PersonName>"
        squad = "".join(f'<Player uID="p9{id}">{name}</Player>' for id in ids)
        teams += f'<Team uID="t{team}"><Name>{side}</Name>{squad}</Team>'
    events = []

    def log(period, seconds, type, team=1, **more):
        time = datetime.fromisoformat(f"2025-01-01T1{period}:00") + timedelta(seconds=seconds)
        stamp = time.isoformat(timespec="milliseconds")
        fields = {"id": len(events), "event_id": len(events), "type_id": type, "period_id": period}
        fields |= {
            "min": int(seconds // 60),
            "sec": int(seconds % 60),
            "team_id": team,
            "outcome": 1,
        }
        fields |= {"x": 50, "y": 50, "timestamp": stamp, "last_modified": stamp[:19]} | more
        text = " ".join(f'{name}="{value}"' for name, value in fields.items())
        events.append(
            f'<Event {text}><Q qualifier_id="140" value="60"/>'
            '<Q qualifier_id="141" value="50"/></Event>'
        )

    for period, actions in annotated(match).groupby("period"):
        log(period, 0, 32)
        half = ("first", "second")[period - 1]
        sheets += f'<Stat Type="{half}_half_start">20250101T1{period}0000+0000</Stat>'
        for it in actions.itertuples():
            type = 1 if it.action == "pass" else 13
            log(
                period,
                it.seconds,
                type,
                it.actor // 100,
                player_id=f"9{it.actor}",
                outcome=int(it.is_completed),
            )
        log(period, len(match.ball[0]) / RATE + 10, 30)
    f7, f24 = folder / f"{match.name}-f7.xml", folder / f"{match.name}-f24.xml"
    f7.write_text(
        '<SoccerFeed><SoccerDocument uID="f1"><MatchData>'
        '<MatchInfo><Result Type="NormalResult"/></MatchInfo>'
        f"{sheets}</MatchData>{teams}</SoccerDocument></SoccerFeed>"
    )
    game = 'id="1" game_date="2025-01-01T11:00:00" matchday="1"'
    f24.write_text(f"<Games><Game {game}>{''.join(events)}</Game></Games>")
    return f7, f24


def as_table(match):
    """The freeze-frame table, with the true targets."""
    rows = []
    for event, action in match.actions.iterrows():
        frame, players = round(action.seconds * RATE), match.players[action.period - 1]
        at, velocity = players[frame], (players[frame] - players[max(frame - 5, 0)]) * RATE / 5
        rows += [
            (event, id, "Hosts" if id < 200 else "Guests", p.real, p.imag, v.real, v.imag)
            for id, p, v in zip(IDS, at.round(2), velocity.round(2), strict=True)
        ]
    frames = pd.DataFrame(rows, columns=["event", "player", "team", "x", "y", "vx", "vy"])
    return frames.join(match.actions, on="event").assign(
        match=match.name, name=lambda t: "Player " + t.player.astype(str)
    )
