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
from touchline.analytics.scouting.profiles import Profiles
from touchline.core.errors import TouchlineError
from touchline.core.files import replacing
from touchline.core.frames import records
from touchline.models.metrics import METRICS
from touchline.models.stats import regulars
from touchline.sql.frames import frame
from touchline.sql.queries import query
from touchline.sql.schema import reading


class Section(NamedTuple):
    """A part of the report that another system, such as pressure, adds."""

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
    with replacing(file) as draft:
        draft.write_text(_render(content), "utf-8")
    return content["title"]


def _render(content: dict[str, Any]) -> str:
    loader = jinja2.PackageLoader("touchline", ".")
    templates = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return templates.get_template("analytics/report/report.html").render(content)


def _content(connection: sa.Connection, metric: str, matches: pd.DataFrame) -> dict[str, Any]:
    """All that the template needs of this season. Its `data` goes to report.js as JSON."""
    profiles = Profiles(connection, metric, matches)
    by_type = profiles.by_type()
    played = scope.appearances(connection, metric, matches)
    values = _values_by_cell(connection, metric, matches)
    leagues = ", ".join(sorted(set(matches.competition)))
    seasons = ", ".join(sorted(set(matches.season)))
    return {
        "title": f"{leagues} {seasons}",
        "metric": metric,
        "meaning": METRICS[metric].meaning,
        "matches": len(matches),
        "last_day": matches.kickoff_at.max(),
        "provider": matches.pool.iloc[0],
        "has_leagues": matches.competition.nunique() > 1,
        "min_minutes": regulars.MINUTES,
        "top_tens": players.top_tens(profiles, by_type),
        "pitch": figures.empty_pitch(),
        "value_maps": evidence.value_maps(values),
        "validation": evidence.validation(connection, metric, matches, played),
        "team_effects": evidence.team_effects(connection, metric, matches.pool.iloc[0]),
        "data": {
            "types": ["overall", *by_type.columns],
            "positions": players.PEER_NAMES,
            "results": _results(matches),
            "players": players.pages(profiles, by_type, played, _player_maps(values)),
        },
    }


def _values_by_cell(connection: sa.Connection, metric: str, matches: pd.DataFrame) -> pd.DataFrame:
    """What was earned in each cell of the pitch: some rows by player, and the rest by type."""
    connection.exec_driver_sql("set local work_mem = '64MB'; set local jit = off")
    return frame(
        connection,
        query("value_maps"),
        metric=metric,
        match_ids=matches.match_id.tolist(),
        competitions=matches.competition.tolist(),
        cells=CELLS,
    )


def _player_maps(values: pd.DataFrame) -> pd.DataFrame:
    """The goals earned by each player_id and competition, with a column for each cell of a map.

    A player's map has half as many bands across the pitch as CELLS, so that its cells are about
    square. They are numbered along each band in turn, from his left to his right.
    """
    band = (CELLS - 1 - values.across) // 2
    cell = band * CELLS + values.along
    maps = values.value.groupby([values.player_id, values.competition, cell]).sum().unstack()
    return maps.reindex(columns=range(CELLS * CELLS // 2)).fillna(0)


def _results(matches: pd.DataFrame) -> dict[int, str]:
    """Each match's day and score as a line of text, by match_id."""
    line = "{kickoff_at:%d %b}: {home_team} {home_goals}-{away_goals} {away_team}"
    return {match["match_id"]: line.format_map(match) for match in records(matches)}
