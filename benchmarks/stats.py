"""Positions, xG and statistics against outside evidence, and how soon they are read and renewed."""

import statistics
import timeit

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from benchmarks.harness import benchmark, milliseconds
from support.database import TOUCHLINE
from support.fbref import agreement, beside_fbref
from support.positions import shown_and_hidden
from support.real_data import DATA
from touchline.models import xg
from touchline.models.actions import to_goal
from touchline.sql.actions import read_actions

EPL = {year: DATA / "whoscored" / f"epl-{year}.tar.xz" for year in (2021, 2022, 2023)}
# Nothing about positions was learned from these, or chosen by looking at them.
UNSEEN = {"EPL 2023/24": EPL[2023], "WSL 2025/26": DATA / "opta" / "wsl-2025-ma3.tar.xz"}
CORRELATIONS = {
    "goals": 0.99,
    "assists": 0.99,
    "npxg": 0.985,
    **dict.fromkeys(["xa", "passes", "key_passes", "tackles", "interceptions"], 0.97),
    "progressive_passes": 0.95,
    "goals_prevented": 0.88,
}
COUNTS = set(CORRELATIONS) - {"npxg", "xa", "goals_prevented"}
KNOWN_POSITIONS = {
    **dict.fromkeys(["R. Mahrez", "W. Zaha", "Willian", "Mohamed Salah", "S. Mané"], "W"),
    "E. Hazard": "W",
    "Neymar": "W",
    "F. Delph": "FB",
}
QUERIES = {
    "A squad's statistics": """
        select * from player_season_stats where team = 'Liverpool' and season = '2017/2018'
    """,
    "A squad's matches": "select * from player_match_stats where team = 'Liverpool'",
    "One player's percentiles": """
        select * from player_season_percentiles where player = 'R. Mahrez'
    """,
    "One player's passing": "select * from player_season_passing where player_id = {player_id}",
    "A league's table": "select * from team_season_stats where competition = 'Premier League'",
}
COMMANDS = [
    ["search", "--position", "W,AM", "--max-age", "25", "--at-least", "xa_percentile=60"],
    ["compare", "Mahrez", "Zaha", "Neymar"],
    ["match", "Arsenal", "Chelsea"],
    ["team", "Leicester"],
    ["player", "Mahrez", "--season", "2017"],
]


def hidden_formations(bench):
    seasons = {name: shown_and_hidden(path) for name, path in UNSEEN.items()}
    for name, rows in {**seasons, "Both": pd.concat(seasons.values(), ignore_index=True)}.items():
        is_right = 100 * (rows.position == rows.inferred_position)
        is_exact = 100 * (rows.detailed_position == rows.inferred_detailed_position)
        starts, target = rows.is_starter, None if name in seasons else 91
        bench.report(
            f"{name}: starts in the right one of six", is_right[starts].mean(), "%", target
        )
        outfield = is_right[starts & (rows.position != "GK")]
        bench.report(f"{name}: the same without goalkeepers", outfield.mean(), "%")
        bench.report(f"{name}: starts in the right one of twelve", is_exact[starts].mean(), "%")
        bench.report(f"{name}: substitutes in the right one of six", is_right[~starts].mean(), "%")


def against_fbref(bench, db, year, correlations, counts=()):
    ours, theirs, listed = beside_fbref(db, "Premier League", year, "Premier League")
    table = agreement(ours, theirs)
    print(f"\n{year}/{year + 1}: {len(ours)} of FBref's {listed} players with 900 minutes")
    for name, least in correlations.items():
        bench.report(f"{name}: correlation", table.correlation[name], at_least=least)
        if name in counts:
            bench.report(f"{name}: our sum over theirs", table.ratio[name], "", 0.95, 1.05)
    print(table.drop(index=[*counts, "goals_prevented"]).round(3).to_string())


def shipped_xg(bench, db, name, learned_from, judged_on):
    """On matches that it has not seen, beside a regression on distance and angle."""

    def shots(where):
        match_ids = db.column(f"select match_id from matches where not is_held and {where}")
        columns = []
        with db.engine.connect() as connection:
            for actions in read_actions(connection, match_ids, "xg"):
                chance, _ = xg.chances(xg.defaults(), actions)
                every = np.column_stack([actions.is_goal, chance, *to_goal(actions.x, actions.y)])
                columns.append(every[actions.is_shot & ~actions.is_penalty])
        return np.concatenate(columns)

    seen, unseen = shots(learned_from), shots(judged_on)
    plain = LogisticRegression().fit(seen[:, 2:], seen[:, 0]).predict_proba(unseen[:, 2:])
    is_goal, chance = unseen[:, 0], unseen[:, 1]
    bench.report(f"{name}: shipped xG's log loss", log_loss(is_goal, chance))
    bench.report(f"{name}: that of distance and angle", log_loss(is_goal, plain))
    bench.report(f"{name}: shipped xG over goals", chance.sum() / is_goal.sum())


def known_players(bench, db):
    def his(column, view, player):
        query = f"select distinct {column} from {view} where player = %(player)s and minutes > 900"
        return db.value(query, player=player)

    wrong = [
        name
        for name, position in KNOWN_POSITIONS.items()
        if his("position", "player_season_stats", name) != position
    ]
    bench.report(f"Named players in the wrong position {wrong or ''}", len(wrong), at_most=0)
    ozil, *holders = (
        his("peer_group", "player_season_percentiles", name)
        for name in ("M. Özil", "N. Kanté", "W. Ndidi")
    )
    bench.report("Of Kanté and Ndidi, ranked against Özil", holders.count(ozil), at_most=0)


def speed(bench, db):
    player_id = db.value("select player_id from players where name = 'R. Mahrez'")
    for name, query in QUERIES.items():
        took = milliseconds(db.url, query.format(player_id=player_id))
        bench.report(f"{name}, by SQL on a new connection", took, "ms", at_most=50)
    for command in COMMANDS:
        seconds = statistics.median(bench.seconds([*TOUCHLINE, *command], db.url) for _ in range(5))
        bench.report(f"touchline {command[0]}", seconds, "s", at_most=1)
    for name, call in {
        "search": lambda: db.search("W,AM", max_age=25, at_least={"xa_percentile": 60}),
        "compare": lambda: db.compare("Mahrez", "Zaha", "Neymar"),
        "match": lambda: db.match("Arsenal", "Chelsea"),
        "team": lambda: db.team("Leicester"),
    }.items():
        took = 1000 * statistics.median(timeit.repeat(call, number=1))
        bench.report(f"Python: {name}()", took, "ms")


with benchmark() as bench:
    hidden_formations(bench)

    opta = bench.database(*EPL.values())
    for year in (2022, 2023):
        against_fbref(bench, opta, year, CORRELATIONS, COUNTS)
    shipped_xg(bench, opta, "Opta", "season_year = 2021", "season_year > 2021")
    opta.close()

    wyscout = bench.load_three_leagues()
    against_fbref(bench, wyscout, 2017, {"goals_prevented": 0.7})
    is_english = "competition = 'Premier League'"
    shipped_xg(bench, wyscout, "Wyscout", f"not {is_english}", is_english)
    known_players(bench, wyscout)
    speed(bench, wyscout)
    bench.nights(wyscout)
    without_stats = wyscout.value("""
        select count(*) from matches
        where not is_held and match_id not in (select match_id from player_match_stats)
    """)
    bench.report("Rated matches without statistics", without_stats, at_most=0)
