"""Gathers a season's report from one snapshot of the database, and writes it."""

from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import rated_metric
from touchline.analytics.profiles import MIN_MINUTES, Profiles
from touchline.analytics.report import evidence, figures, players, pressure
from touchline.analytics.report.evidence import CELLS
from touchline.models.metrics import METRICS
from touchline.sql.errors import TouchlineError
from touchline.sql.files import replacing
from touchline.sql.frames import frame, records
from touchline.sql.queries import query
from touchline.sql.schema import reading


def write_report(engine: sa.Engine, file: Path, metric: str, within: scope.Scope) -> str:
    """Returns its title. An existing file is replaced only by a whole report."""
    if file.suffix.lower() not in (".html", ".htm"):
        raise TouchlineError(f"{file} must end in .html")
    if not file.parent.is_dir():
        raise TouchlineError(f"there is no folder {file.parent}")
    with reading(engine) as connection:
        metric = rated_metric(connection, metric)
        matches = scope.latest_season(within.narrow(scope.rated_matches(connection)))
        content = _content(connection, metric, matches)
    loader = jinja2.PackageLoader("touchline.analytics.report", ".")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    with replacing(file) as draft:
        draft.write_text(templates.get_template("report.html").render(content), "utf-8")
    return content["title"]


def _content(connection: sa.Connection, metric: str, matches: pd.DataFrame) -> dict[str, Any]:
    profiles = Profiles(connection, metric, matches)
    by_type, played = profiles.by_type(), scope.appearances(connection, metric, matches)
    connection.exec_driver_sql("set local work_mem = '64MB'; set local jit = off")
    values = frame(
        connection,
        query("value_maps"),
        metric=metric,
        match_ids=matches.match_id.tolist(),
        competitions=matches.competition.tolist(),
        cells=CELLS,
    )
    # A player's map has half as many bands, from his left to his right, so its cells are square.
    cell = (CELLS - 1 - values.across) // 2 * CELLS + values.along
    cells = values.value.groupby([values.player_id, values.competition, cell]).sum().unstack()
    cells = cells.reindex(columns=range(CELLS * CELLS // 2)).fillna(0)
    result = "{kickoff_at:%d %b}: {home_team} {home_goals}-{away_goals} {away_team}"
    results = [result.format_map(match) for match in records(matches)]
    leagues, seasons = (", ".join(sorted(set(matches[column]))) for column in scope.SEASON)
    return {
        "title": f"{leagues} {seasons}",
        "metric": metric,
        "meaning": METRICS[metric].meaning,
        "matches": len(matches),
        "last_day": matches.kickoff_at.max(),
        "provider": matches.pool.iloc[0],
        "has_leagues": matches.competition.nunique() > 1,
        "min_minutes": MIN_MINUTES,
        "top_tens": players.top_tens(profiles, by_type),
        "pitch": figures.empty_pitch(),
        "value_maps": evidence.value_maps(values),
        "validation": evidence.validation(connection, metric, matches, played),
        "team_effects": evidence.team_effects(connection, metric, matches.pool.iloc[0]),
        "pressure": pressure.section(connection, matches),
        "data": {
            "types": ["overall", *by_type.columns],
            "positions": players.POSITION_NAMES,
            "results": dict(zip(matches.match_id.tolist(), results, strict=True)),
            "players": players.pages(profiles, by_type, played, cells),
        },
    }
