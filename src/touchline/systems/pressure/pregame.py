"""What is at stake for each side of a league match, from what was known the day before."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import sqlalchemy as sa
from sklearn.cluster import KMeans

from touchline.analytics.history import History
from touchline.analytics.scope import SEASON
from touchline.sql.frames import frame
from touchline.systems.pressure.models import season_outlook

AMBITIONS = ["title", "top", "mid-table", "survival"]
RECENT = 5
NEW_COACH_DAYS = 90
FEATURES = [
    "importance",
    "ambition_rank",
    "recent_points",
    "form",
    "is_home",
    "is_rivalry",
    "crowd",
    "coach_days",
]


def games(connection: sa.Connection, matches: pd.DataFrame) -> pd.DataFrame:
    """A row for each side of each match, the home side first, with the FEATURES."""
    history, context = (
        History(connection, matches.pool.iloc[0]),
        frame(connection, "select * from club_context"),
    )
    context = context.astype({"team_id": int, "value": float}).assign(
        day=pd.to_datetime(context.day, utc=True)
    )
    matches = matches.assign(day=matches.kickoff_at.dt.floor("D"))
    seasons = (_season(season, history, context) for _, season in matches.groupby(SEASON))
    return pd.concat(seasons).loc[matches.index].reset_index(drop=True)


def by_formula(rows: pd.DataFrame) -> "pd.Series[float]":
    """For want of anybody's judgement: importance leads, and the rest adds a little to it."""
    return (
        rows.importance
        + 0.10 * rows.is_rivalry
        + 0.03 * rows.ambition.isin(["title", "survival"])
        + 0.01 * (-rows.form).clip(0, 5)
        + 0.02 * rows.is_home
        + 0.05 * (rows.crowd.fillna(1) - 1).clip(-0.5, 0.5)
        + 0.02 * (rows.coach_days < NEW_COACH_DAYS)
    )


def _season(matches: pd.DataFrame, history: History, context: pd.DataFrame) -> pd.DataFrame:
    rows = pd.concat(_sides(matches)).sort_index(kind="stable")
    # By name, so that our ids, which depend on the order of loading, move no random draw.
    teams = pd.Index(rows.sort_values("team").team_id.unique())
    elo = history.elo_before(matches.day.unique(), teams)
    rows["elo"], theirs = (
        elo.to_numpy()[
            elo.index.get_indexer(pd.Index(rows.day)), teams.get_indexer(pd.Index(rows[team]))
        ]
        for team in ("team_id", "opponent_id")
    )
    rows["elo_lead"] = rows.elo - theirs
    home_win, away_win = season_outlook.chances(
        np.where(rows.is_home, 1, -1) * rows.elo_lead.to_numpy()
    )
    expected = 3 * np.where(rows.is_home, home_win, away_win) + 1 - home_win - away_win
    points = np.select([rows.margin > 0, rows.margin == 0], [3, 1])
    for name, values in (("recent_points", points), ("form", points - expected)):
        earlier = pd.Series(values).groupby(rows.team_id.to_numpy())
        rows[name] = earlier.transform(
            lambda s: s.shift(fill_value=0).rolling(RECENT, 1).sum()
        ).to_numpy()
    rows["points"] = points

    squads = _latest(
        pd.DataFrame({"team_id": teams, "day": elo.index[0]}), context, "squad_value"
    ).value
    importance, ambition = [], []
    at_the_start = _ambitions(elo.iloc[0].to_numpy(), squads)
    for day, today in rows.groupby("day"):
        importance.append(
            _importance(rows[rows.day < day], today, teams, elo.loc[[day]].to_numpy()[0])
        )
        # With nothing known of earlier seasons, the table so far must do.
        now = (
            at_the_start if at_the_start.std() else _ambitions(elo.loc[[day]].to_numpy()[0], squads)
        )
        ambition.append(now[teams.get_indexer(today.team_id)])
    rows["importance"], rows["ambition_rank"] = np.concatenate(importance), np.concatenate(ambition)
    rows["ambition"] = np.array(AMBITIONS)[rows.ambition_rank]
    return rows.assign(**_context(rows.reset_index(drop=True), context))


def _sides(matches: pd.DataFrame) -> Iterator[pd.DataFrame]:
    for own, other in (("home", "away"), ("away", "home")):
        yield matches[["match_id", *SEASON, "day", "home_team_id"]].assign(
            is_home=own == "home",
            team_id=matches[f"{own}_team_id"],
            team=matches[f"{own}_team"],
            opponent_id=matches[f"{other}_team_id"],
            opponent=matches[f"{other}_team"],
            margin=matches[f"{own}_goals"] - matches[f"{other}_goals"],
        )


def _importance(
    played: pd.DataFrame, today: pd.DataFrame, teams: pd.Index, elo: np.ndarray
) -> np.ndarray:
    """Each pair is taken to meet once at each ground, so no fixture list is needed."""
    table = played.groupby("team_id")[["points", "margin"]].sum().reindex(teams, fill_value=0)
    before, now = (
        teams.get_indexer(pd.Index(rows.team_id)).reshape(-1, 2) for rows in (played, today)
    )
    is_left = ~np.eye(len(teams), dtype=bool)
    is_left[tuple(np.vstack([before, now]).T)] = False
    fixtures = np.vstack([now, np.argwhere(is_left)])
    points = (table.points + table.margin / 1000).to_numpy()
    return season_outlook.importance(points, elo, fixtures, len(now), seed=len(played)).ravel()


def _ambitions(elo: np.ndarray, squad_values: "pd.Series[float]") -> np.ndarray:
    """Each team's place in AMBITIONS, by k-means. All are mid-table until four differ."""
    known = pd.DataFrame({"elo": elo, "squad": np.log(squad_values.to_numpy())})
    x = ((known - known.mean()) / known.std()).fillna(0).to_numpy()
    if len(np.unique(x, axis=0)) < len(AMBITIONS):
        return np.full(len(x), AMBITIONS.index("mid-table"))
    clusters = KMeans(len(AMBITIONS), n_init=10, random_state=2019).fit(x)
    return (-clusters.cluster_centers_.sum(axis=1)).argsort().argsort()[clusters.labels_]


def _context(rows: pd.DataFrame, context: pd.DataFrame) -> dict[str, np.ndarray]:
    rivals = context[context.kind == "rival"]
    pairs = {frozenset(pair) for pair in zip(rivals.team_id, rivals.other_team_id, strict=True)}
    crowds = context[context.kind == "attendance"].sort_values("day")
    usual = crowds.groupby("team_id").value.transform(lambda crowd: crowd.expanding().mean())
    grounds = rows[["day"]].assign(team_id=rows.home_team_id)
    crowd = _latest(grounds, crowds.assign(value=crowds.value / usual), "attendance", days=1).value
    return {
        "is_rivalry": np.array(
            [frozenset(p) in pairs for p in zip(rows.team_id, rows.opponent_id, strict=True)]
        ),
        "crowd": crowd.to_numpy(),
        "coach_days": (rows.day - _latest(rows, context, "coach").since).dt.days.to_numpy(float),
    }


def _latest(
    rows: pd.DataFrame, context: pd.DataFrame, kind: str, days: int | None = None
) -> pd.DataFrame:
    """For each row's team, the last such fact up to its day. The rows are in order of day."""
    asked = rows[["team_id", "day"]].astype({"team_id": int, "day": "datetime64[s, UTC]"})
    facts = context[context.kind == kind].astype({"day": "datetime64[s, UTC]"}).sort_values("day")
    tolerance = None if days is None else pd.Timedelta(days=days)
    return pd.merge_asof(
        asked, facts.assign(since=facts.day), on="day", by="team_id", tolerance=tolerance
    )
