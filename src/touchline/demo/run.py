"""The demo: the real pipeline on a simulated league, judged against the planted skills."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import sqlalchemy as sa

from touchline.analytics.lookup import FEWEST_MATCHES_TO_RANK
from touchline.analytics.rankings import top
from touchline.core.progress import Progress
from touchline.core.results import ResultSet
from touchline.core.vocabulary import OUTFIELD
from touchline.demo.simulate import Season, simulate
from touchline.jobs import nightly
from touchline.jobs.fitting.plan import FitRequest
from touchline.models.metrics import DEFAULT_METRIC
from touchline.settings import Settings
from touchline.sql.altering import drop_everything
from touchline.sql.database import create_engine, job_lock

BEST_IN_EACH_POSITION = 3


@dataclass
class Demo:
    """What the demo found. `recovery` is the rating's rank correlation with skill, by position."""

    matches: int
    ranking: ResultSet | None  # None if there is too little to rank by
    recovery: dict[str, float]


def run_demo(
    seed: int, teams: int, seasons: int, keep_files_in: Path | None, progress: Progress
) -> Demo:
    """Empty the demo's database, and rate a newly simulated league in it."""
    engine = create_engine(Settings.from_environment(is_demo=True).url())
    with job_lock(engine) as connection:
        drop_everything(connection)
    with tempfile.TemporaryDirectory() as scratch:
        folder = keep_files_in or Path(scratch)
        season = simulate(folder, seed, teams, progress, seasons=seasons)
        report = nightly.run(engine, "demo", [folder], FitRequest(), progress=progress)
    with engine.connect() as connection:
        if (matches := report.loading.matches_loaded) < FEWEST_MATCHES_TO_RANK:
            return Demo(matches, None, {})
        best = top(connection, DEFAULT_METRIC, limit=BEST_IN_EACH_POSITION)
        # Without player_id, which depends on which worker is first, a seed gives one output.
        shown = [name for name in best.columns if name != "player_id"]
        ranking = ResultSet(shown, [[row[name] for name in shown] for row in best.records()])
        return Demo(matches, ranking, recovery(connection, season, DEFAULT_METRIC))


def recovery(connection: sa.Connection, season: Season, metric: str) -> dict[str, float]:
    """Spearman's correlation of rating with planted skill, within each position."""
    skills = {player.name: player.skill for club in season.clubs for player in club.squad}
    query = sa.text("select player, position, per90 from outfield_ratings where metric = :metric")
    rated = pd.read_sql(query, connection, params={"metric": metric})
    rated["skill"] = rated["player"].map(skills)
    ranks = rated.groupby("position")[["per90", "skill"]].rank().groupby(rated["position"])
    found = {position: group["per90"].corr(group["skill"]) for position, group in ranks}
    return {position: found[position] for position in OUTFIELD if position in found}
