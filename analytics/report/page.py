"""Gathers a season's report from one snapshot of the database, and writes it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2
import pandas as pd
import sqlalchemy as sa

from touchline.analytics import scope
from touchline.analytics.lookup import rated_metric
from touchline.analytics.report import evidence, figures, players
from touchline.analytics.report.evidence import CELLS
from touchline.analytics.scouting.profiles import MIN_MINUTES, Profiles
from touchline.core.errors import TouchlineError
from touchline.core.files import replacing
from touchline.core.frames import records
from touchline.models.metrics import METRICS
from touchline.sql.frames import frame
from touchline.sql.queries import query
from touchline.sql.schema import reading


class Section(NamedTuple):
    """A part of the report that another system brings."""

    anchor: str
    label: str  # in the list of contents
    template: str  # its path within the package. It gets this record as `section`
    content: Any


def write_report(
    engine: sa.Engine,
    file: Path,
    metric: str,
    within: scope.Scope,
    sections: Sequence[Callable[[sa.Connection, pd.DataFrame], Section]] = (),
) -> str:
    """Write the latest season `within` the scope to `file`, and return the report's title.

    Each of `sections` is given the season's matches. A file is replaced only by a whole report.
    """
    if file.suffix.lower() not in (".html", ".htm"):
        raise TouchlineError(f"{file} must end in .html")
    if not file.parent.is_dir():
        raise TouchlineError(f"there is no folder {file.parent}")
    with reading(engine) as connection:
        metric = rated_metric(connection, metric)
        matches = scope.latest_season(within.narrow(scope.rated_matches(connection)))
        content = _content(connection, metric, matches)
        content["sections"] = [section(connection, matches) for section in sections]
    loader = jinja2.PackageLoader("touchline", ".")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    with replacing(file) as draft:
        draft.write_text(
            templates.get_template("analytics/report/report.html").render(content), "utf-8"
        )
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
        "data": {
            "types": ["overall", *by_type.columns],
            "positions": players.POSITION_NAMES,
            "results": dict(zip(matches.match_id.tolist(), results, strict=True)),
            "players": players.pages(profiles, by_type, played, cells),
        },
    }
