"""Simulated hockey games, as hockey_scraper writes them. Player ids are 100 * team + shirt."""

import numpy as np
import pandas as pd

TEAMS = "AAA", "BBB", "CCC", "DDD"
SNIPER, GOALIE = 101, 30
LINES = np.arange(1, 16).reshape(3, 5)


def row(
    event,
    period,
    seconds,
    team=None,
    p1=None,
    p2=None,
    p3=None,
    *,
    teams=(1, 2),
    lines=(0, 0),
    score=(0, 0),
    **more,
):
    found = {
        "Game_Id": 20001, "Date": "2030-10-05", "Period": period, "Event": event,
        "Seconds_Elapsed": float(seconds), "Type": None, "Ev_Team": team and TEAMS[team - 1],
        "Home_Zone": None, "xC": None, "yC": None,
    }  # fmt: skip
    for number, id in enumerate((p1, p2, p3), 1):
        found |= {f"p{number}_name": id and f"SKATER {id}", f"p{number}_ID": id and float(id)}
    for side, club, line, goals in zip(("home", "away"), teams, lines, score, strict=True):
        for slot, id in enumerate(100 * club + np.append(LINES[line], GOALIE), 1):
            found |= {f"{side}Player{slot}": f"SKATER {id}", f"{side}Player{slot}_id": id}
        facts = {"Team": TEAMS[club - 1], "Players": 6, "Score": goals, "Goalie_Id": float(id)}
        found |= {f"{side.title()}_{name}": value for name, value in facts.items()}
    return found | more


def play(seed):
    """Shots score more from close in, and the sniper's score most."""
    random = np.random.default_rng(seed)
    teams = random.choice(4, 2, replace=False) + 1
    rows, score = [], [0, 0]
    for period in (1, 2, 3):
        is_stopped = True
        for seconds in np.sort(random.integers(1200, size=60)):
            side, lines = random.integers(2), [seconds // 45 % 3] * 2
            event = (
                "FAC"
                if is_stopped
                else random.choice(["SHOT", "SHOT", "MISS", "BLOCK", "HIT", "GIVE", "TAKE"])
            )
            actor, mate = 100 * teams[side] + random.choice(LINES[lines[0]], 2, replace=False)
            rival = 100 * teams[1 - side] + random.choice(LINES[lines[0]])
            x = (
                random.uniform(30, 88)
                if event in ("SHOT", "MISS", "BLOCK")
                else random.uniform(-90, 90)
            )
            if event == "SHOT" and random.random() < np.exp((x - 99) / 14) + 0.5 * (
                actor == SNIPER
            ):
                event = "GOAL"
            people = {"BLOCK": (rival, actor), "GOAL": (actor, mate)}.get(event, (actor, rival))
            home_x = x * (1 - 2 * side)
            place = {"xC": round(home_x * (-1) ** (period + seed)), "yC": random.integers(-20, 20)}
            place["Home_Zone"] = ["Def", "Neu", "Off"][np.digitize(home_x, [-25, 25])]
            rows.append(
                row(
                    event,
                    period,
                    seconds,
                    teams[side],
                    *people,
                    teams=teams,
                    lines=lines,
                    score=score,
                    **place,
                )
            )
            score[side] += event == "GOAL"
            is_stopped = event == "GOAL" or random.random() < 0.15
    rows.append(row("GEND", 3, 1200, teams=teams, score=score))
    return pd.DataFrame(rows).assign(Game_Id=20001 + seed)


def write_season(folder, games):
    folder.mkdir(exist_ok=True)
    pd.concat(map(play, range(games))).to_csv(folder / "season.csv")
    return folder


GAME = [
    row("FAC", 1, 0, 2, 201, 101, xC=0, yC=0),
    row("BLOCK", 1, 30, 1, 202, 102, xC=-60, yC=5, Home_Zone="Off"),
    row("SHOT", 1, 60, 1, 103, xC=-70, yC=5, Home_Zone="Off"),
    row("PENL", 2, 10, 2, 206, lines=(1, 1), Type="Hooking(2 min)"),
    row("GOAL", 2, 40, 1, 107, 108, 109, lines=(1, 1), xC=80, yC=2, Away_Players=5),
    row("GOAL", 3, 1150, 2, 201, xC=70, yC=0, score=(1, 0), Home_Zone="Def", Home_Goalie_Id=None),
    row("GOAL", 5, 0, 1, 101, score=(1, 1)),
    row("GEND", 5, 0, score=(1, 1)),
]


def event_table():
    names = "lpr,Dump In,puckprotection,check,carry,dumpout,offside,pass,reception,block,shot,"
    names += "goal,shot against"
    rows = pd.DataFrame({"action": names.split(","), "seconds": np.arange(13) * 99})
    rows = rows.assign(
        game_id="g", date="2030-11-01", home_team="A", away_team="B", period=3, x=50, y=0
    )
    rows["team"] = np.where(rows.action.isin(["check", "block", "shot against"]), "B", "A")
    return rows.assign(
        player_id=rows.team + "1", home_on_ice="A1 A2", away_on_ice="B1", assist_ids="A2"
    )
