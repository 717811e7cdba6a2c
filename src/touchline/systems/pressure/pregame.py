"""What is at stake for each side of a league match, from what was known the day before."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
import sqlalchemy as sa
from sklearn.cluster import KMeans

from touchline.analytics.history import History
from touchline.analytics.scope import SEASON
from touchline.core.arrays import Array
from touchline.sql.frames import frame
from touchline.systems.pressure.models import season_outlook

AMBITIONS = ["title", "top", "mid-table", "survival"]
RECENT_MATCHES = 5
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
    history = History(connection, matches.pool.iloc[0])
    context = frame(connection, "select * from club_context")
    context = context.astype({"team_id": int, "value": float})
    context["day"] = pd.to_datetime(context.day, utc=True)
    matches = matches.assign(day=matches.kickoff_at.dt.floor("D"))
    seasons = (_season(season, history, context) for _, season in matches.groupby(SEASON))
    return pd.concat(seasons).loc[matches.index].reset_index(drop=True)


def by_formula(rows: pd.DataFrame) -> "pd.Series[float]":
    """The pressure on each row of `games`, for when nobody has ranked any pairs.

    Importance, which runs from 0 to 1, leads, and the other features each add a little to it.
    """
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
    """The rows of `games` for one competition's season, with the index of their matches."""
    rows = pd.concat(_sides(matches)).sort_index(kind="stable")
    # By name, so that our ids, which depend on the order of loading, move no random draw.
    teams = pd.Index(rows.sort_values("team").team_id.unique())
    elo = history.elo_before(matches.day.unique(), teams)  # by day and team, in goals
    days = elo.index.get_indexer(pd.Index(rows.day))
    own_elo = elo.to_numpy()[days, teams.get_indexer(pd.Index(rows.team_id))]
    opponent_elo = elo.to_numpy()[days, teams.get_indexer(pd.Index(rows.opponent_id))]
    rows["elo"] = own_elo
    rows["elo_lead"] = own_elo - opponent_elo

    home_lead = np.where(rows.is_home, 1, -1) * rows.elo_lead.to_numpy()
    home_win, away_win = season_outlook.chances(home_lead)
    expected_points = 3 * np.where(rows.is_home, home_win, away_win) + 1 - home_win - away_win
    points = np.select([rows.margin > 0, rows.margin == 0], [3, 1])
    rows["recent_points"] = _recent_sum(points, rows.team_id.to_numpy())
    rows["form"] = _recent_sum(points - expected_points, rows.team_id.to_numpy())
    rows["points"] = points

    first_day = pd.DataFrame({"team_id": teams, "day": elo.index[0]})
    squad_values = _latest(first_day, context, "squad_value").value
    first_ambitions = _ambitions(elo.iloc[0].to_numpy(), squad_values)
    importance, ambition = [], []
    for day, today in rows.groupby("day"):
        elo_today = elo.loc[[day]].to_numpy()[0]
        importance.append(_importance(rows[rows.day < day], today, teams, elo_today))
        ambitions = first_ambitions
        if not ambitions.std():  # nothing is known of earlier seasons, so this one must do
            ambitions = _ambitions(elo_today, squad_values)
        ambition.append(ambitions[teams.get_indexer(today.team_id)])
    rows["importance"] = np.concatenate(importance)
    rows["ambition_rank"] = np.concatenate(ambition)
    rows["ambition"] = np.array(AMBITIONS)[rows.ambition_rank]
    return rows.assign(**_context(rows.reset_index(drop=True), context))


def _recent_sum(values: Array, team_ids: Array) -> Array:
    """For each row, the sum of `values` over its team's RECENT_MATCHES before it."""

    def before_each(own: "pd.Series[float]") -> "pd.Series[float]":
        return own.shift(fill_value=0).rolling(RECENT_MATCHES, min_periods=1).sum()

    return pd.Series(values).groupby(team_ids).transform(before_each).to_numpy()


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


def _importance(played: pd.DataFrame, today: pd.DataFrame, teams: pd.Index, elo: Array) -> Array:
    """How much the result matters to each row of `today`, from 0 to 1, given those `played`.

    Each pair is taken to meet once at each ground, so no fixture list is needed.
    """
    table = played.groupby("team_id")[["points", "margin"]].sum().reindex(teams, fill_value=0)
    # A fixture is the places in `teams` of its home and away sides.
    before = teams.get_indexer(pd.Index(played.team_id)).reshape(-1, 2)
    now = teams.get_indexer(pd.Index(today.team_id)).reshape(-1, 2)
    home, away = np.vstack([before, now]).T
    is_later = ~np.eye(len(teams), dtype=bool)
    is_later[home, away] = False
    fixtures = np.vstack([now, np.argwhere(is_later)])
    points = (table.points + table.margin / 1000).to_numpy()  # goal difference breaks ties
    return season_outlook.importance(points, elo, fixtures, len(now), seed=len(played)).ravel()


def _ambitions(elo: Array, squad_values: "pd.Series[float]") -> Array:
    """Each team's index in AMBITIONS, by k-means on its Elo and the log of its squad's value.

    All are mid-table until at least four teams differ.
    """
    known = pd.DataFrame({"elo": elo, "squad": np.log(squad_values.to_numpy())})
    x = ((known - known.mean()) / known.std()).fillna(0).to_numpy()
    if len(np.unique(x, axis=0)) < len(AMBITIONS):
        return np.full(len(x), AMBITIONS.index("mid-table"))
    clusters = KMeans(len(AMBITIONS), n_init=10, random_state=2019).fit(x)
    strength = clusters.cluster_centers_.sum(axis=1)
    rank = (-strength).argsort().argsort()
    return rank[clusters.labels_]


def _context(rows: pd.DataFrame, context: pd.DataFrame) -> dict[str, Array]:
    """The features that come from imported facts. A crowd is a multiple of the ground's mean."""
    rivals = context[context.kind == "rival"]
    rivalries = {frozenset(pair) for pair in zip(rivals.team_id, rivals.other_team_id, strict=True)}
    pairs = zip(rows.team_id, rows.opponent_id, strict=True)

    crowds = context[context.kind == "attendance"].sort_values("day")
    mean_so_far = crowds.groupby("team_id").value.transform(lambda crowd: crowd.expanding().mean())
    crowds = crowds.assign(value=crowds.value / mean_so_far)
    grounds = rows[["day"]].assign(team_id=rows.home_team_id)

    coach_since = _latest(rows, context, "coach").since
    return {
        "is_rivalry": np.array([frozenset(pair) in rivalries for pair in pairs]),
        "crowd": _latest(grounds, crowds, "attendance", days=1).value.to_numpy(),
        "coach_days": (rows.day - coach_since).dt.days.to_numpy(float),
    }


def _latest(
    rows: pd.DataFrame, context: pd.DataFrame, kind: str, days: int | None = None
) -> pd.DataFrame:
    """For each row's team, the last fact of this `kind` up to its day, and at most `days` old.

    The rows must be in order of day. The result's `since` is the fact's own day.
    """
    asked = rows[["team_id", "day"]].astype({"team_id": int, "day": "datetime64[s, UTC]"})
    facts = context[context.kind == kind].astype({"day": "datetime64[s, UTC]"}).sort_values("day")
    tolerance = None if days is None else pd.Timedelta(days=days)
    return pd.merge_asof(
        asked, facts.assign(since=facts.day), on="day", by="team_id", tolerance=tolerance
    )
