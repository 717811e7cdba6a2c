"""The connection, with football's jobs and questions."""

from datetime import timedelta
from os import PathLike
from pathlib import Path
from typing import Any, Self

import pandas as pd

from touchline.analytics import rankings
from touchline.analytics.bargains import bargains
from touchline.analytics.explain import explain
from touchline.analytics.pressure import questions as under_pressure
from touchline.analytics.profiles import Filters
from touchline.analytics.scope import Scope
from touchline.analytics.similarity import Likeness, similar
from touchline.analytics.studies import study
from touchline.analytics.team_impact import team_impact
from touchline.analytics.transfer import transfer
from touchline.api.basketball import Basketball
from touchline.api.hockey import Hockey
from touchline.api.passes import Passes
from touchline.etl.outside.figures import Layout
from touchline.jobs import curation, health, imports, nightly, status
from touchline.jobs.due import Request
from touchline.jobs.imports import Imported
from touchline.jobs.runs import RunReport
from touchline.models.metrics import DEFAULT_METRIC, model_behind
from touchline.settings import Settings
from touchline.sql.database import create_engine
from touchline.sql.frames import as_frame
from touchline.sql.results import fetch_read_only
from touchline.sql.schema import reading, writing


def connect(url: str | None = None, *, demo: bool = False) -> "Touchline":
    """Open `url`, or else TOUCHLINE_DATABASE_URL, or else the embedded server."""
    return Touchline(Settings.from_environment(url, demo))


class Touchline:
    def __init__(self, settings: Settings) -> None:
        self.engine = create_engine(settings.url())
        self.passes = Passes(self.engine)
        self.hockey = Hockey(self.engine)
        self.basketball = Basketball(self.engine)

    def run(self, *paths: str | PathLike[str]) -> RunReport:
        """Load what is new, then refit.

        A bad file or a damaged match raises nothing: see `.loading.rejections` and `.held`.
        """
        return nightly.run(self.engine, "run", list(map(Path, paths)), Request())

    def ingest(self, *paths: str | PathLike[str]) -> RunReport:
        return nightly.run(self.engine, "ingest", list(map(Path, paths)), None)

    def fit(
        self, metric: str | None = None, *, pool: str | None = None, retrain: bool = False
    ) -> RunReport:
        """Naming xt, xg or vaep trains it, and from then on every run keeps it up to date."""
        request = Request(metric and model_behind(metric), pool, retrain)
        return nightly.run(self.engine, "fit", None, request)

    def accept(self, *matches: str | int) -> RunReport:
        """Rate matches that a check held back, by match_id, provider's id or provider:id."""
        with writing(self.engine) as connection:
            for match in matches:
                curation.accept(connection, str(match))
        return nightly.run(self.engine, "accept", None, Request())

    def top(
        self,
        position: str | None = None,
        *,
        metric: str = DEFAULT_METRIC,
        competition: str | None = None,
        season: str | None = None,
        min_minutes: float | None = None,
        limit: int = 10,
        overall: bool = False,
    ) -> pd.DataFrame:
        """The best outfield players per 90 minutes: `limit` in each position, or else overall."""
        with reading(self.engine) as connection:
            table = rankings.top(
                connection,
                metric,
                position=position,
                competition=competition,
                season=season,
                min_minutes=min_minutes,
                limit=limit,
                overall=overall,
            )
        return as_frame(table)

    def player(
        self, name: str | int, *, metric: str = DEFAULT_METRIC, by: rankings.Detail = "season"
    ) -> pd.DataFrame:
        """One player's ratings, found by name or player_id."""
        with reading(self.engine) as connection:
            return as_frame(rankings.player(connection, name, metric, by))

    def explain(
        self, player: str | int, *, metric: str = DEFAULT_METRIC, **options: Any
    ) -> pd.DataFrame:
        """What earned and cost him most. Options: competition, season, type and limit."""
        with reading(self.engine) as connection:
            return as_frame(explain(connection, player, metric, **options))

    def similar(
        self,
        player: str | int | None = None,
        *,
        metric: str = DEFAULT_METRIC,
        season: str | None = None,
        **options: Any,
    ) -> pd.DataFrame:
        """His nearest neighbours, or everyone's. Options: the fields of Likeness and Filters."""
        filters = _filters(options)
        return study(
            self.engine, similar, player, metric, Likeness(**options), filters, season
        ).rows

    def bargains(self, *, metric: str = DEFAULT_METRIC, **options: Any) -> pd.DataFrame:
        """The best first. Options: by, season, pool, min_minutes and the fields of Filters."""
        filters = _filters(options)
        return study(self.engine, bargains, metric, filters, **options).rows

    def transfer(
        self, player: str | int, to: str | int, *, metric: str = DEFAULT_METRIC, **options: Any
    ) -> pd.DataFrame:
        """One row: his rating at that club, with an interval. Options: season and level."""
        return study(self.engine, transfer, player, to, metric, **options).rows

    def predict(
        self, home: str | int, away: str | int, *, metric: str = DEFAULT_METRIC, **line_ups: Any
    ) -> pd.DataFrame:
        """One row: the three chances. Options: home_line_up and away_line_up, as lists of names."""
        from touchline.analytics.predict import predict  # loads statsmodels

        return study(self.engine, predict, home, away, metric, **line_ups).rows

    def tune(self, model: str, *, pool: str | None = None, apply: bool = False) -> pd.DataFrame:
        """Each setting tried, with its held-out score."""
        from touchline.jobs.tune import tune

        trials = tune(self.engine, model, pool, apply)
        if apply:
            self.fit()
        return trials

    def team_impact(self, *, metric: str = DEFAULT_METRIC, pool: str | None = None) -> pd.DataFrame:
        return study(self.engine, team_impact, metric, pool).rows

    def validate(
        self,
        *metrics: str,
        competition: str | None = None,
        season: str | None = None,
        pool: str | None = None,
        **options: Any,
    ) -> dict[str, pd.DataFrame]:
        """The scores, folds and forecasts. Options: the fields of Trial."""
        from touchline.analytics.validation.validate import Trial, validate  # loads statsmodels

        within = Scope(competition, season, pool)
        answer = study(self.engine, validate, Trial(metrics, **options), within)
        return {view.removeprefix("validation_"): rows for view, rows in answer.tables.items()}

    def pressure(self, *, pairs: str | PathLike[str] | None = None, **within: str) -> pd.DataFrame:
        """Study a season, chosen as for a report. Returns the differences, the clearest first."""
        from touchline.jobs.pressure import study_pressure  # loads LightGBM

        answer = study_pressure(self.engine, Scope(**within), Path(pairs) if pairs else None)
        return under_pressure.standouts(answer.rows)

    def replacements(self, player: str | int, **options: Any) -> pd.DataFrame:
        """By style and by pressure profile. Options: season, limit and the fields of Filters."""
        filters = _filters(options)
        with reading(self.engine) as connection:
            return under_pressure.replacements(connection, player, filters, **options)

    def report(
        self, file: str | PathLike[str], *, metric: str = DEFAULT_METRIC, **within: str
    ) -> None:
        """A season as one HTML file. Choose it by competition, season and pool."""
        from touchline.analytics.report.page import write_report  # loads matplotlib

        write_report(self.engine, Path(file), metric, Scope(**within))

    def import_odds(self, *paths: str | PathLike[str], decimal: str | None = None) -> Imported:
        """A bad file raises nothing: see `.rejections`."""
        return imports.import_odds(self.engine, list(map(Path, paths)), decimal)

    def import_ratings(self, file: str | PathLike[str], **layout: Any) -> Imported:
        """Options: source, season, competition, columns and decimal."""
        return imports.import_figures(self.engine, Path(file), "rating", Layout(**layout))

    def import_prices(self, file: str | PathLike[str], **layout: Any) -> Imported:
        return imports.import_figures(self.engine, Path(file), "price", Layout(**layout))

    def import_clubs(self, file: str | PathLike[str], decimal: str | None = None) -> int:
        return imports.import_clubs(self.engine, Path(file), decimal)

    def import_aliases(self, file: str | PathLike[str]) -> int:
        return imports.import_aliases(self.engine, Path(file))

    def sql(self, query: str, **parameters: Any) -> pd.DataFrame:
        """A read-only query. Write a parameter as %(name)s."""
        with reading(self.engine) as connection:
            return as_frame(fetch_read_only(connection, query, parameters))

    def status(self) -> dict[str, pd.DataFrame]:
        with reading(self.engine) as connection:
            return {name: as_frame(table) for name, table in status.status(connection).items()}

    def check(self, max_age: timedelta = health.MAX_AGE) -> list[str]:
        """A sentence for each thing that needs a person, as `touchline status --check` gives."""
        with reading(self.engine) as connection:
            return health.problems(connection, max_age)

    def close(self) -> None:
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def _filters(options: dict[str, Any]) -> Filters:
    """Takes its own out of the options."""
    return Filters(
        **{name: options.pop(name) for name in Filters.__annotations__ if name in options}
    )
