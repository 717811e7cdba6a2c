"""The study of pressure, with the VAEP that it stands on."""

import logging
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import sqlalchemy as sa

from touchline.analytics.lookup import pick
from touchline.analytics.pressure.season import METRIC, chosen_matches, pressure
from touchline.analytics.scope import Scope
from touchline.analytics.studies import Answer, study
from touchline.etl.outside.context import read_pairs
from touchline.jobs import nightly
from touchline.jobs.due import Request
from touchline.sql.errors import TouchlineError
from touchline.sql.extras import require_extra
from touchline.sql.schema import may_write, reading

log = logging.getLogger(__name__)


def study_pressure(engine: sa.Engine, within: Scope, pairs: Path | None) -> Answer:
    require_extra("pressure", "win probability")
    with reading(engine) as connection:
        if not may_write(connection):
            raise TouchlineError("this study trains models, which takes the owner's login")
        pool = chosen_matches(connection, within).pool.iloc[0]
    if nightly.run(engine, "pressure", None, Request(METRIC, pool)).fitted:
        log.info("VAEP is now up to date for pool %s, and every run will keep it so.", pool)
    return study(engine, pressure, within, partial(_find_pairs, pairs) if pairs else None)


def _find_pairs(file: Path, games: pd.DataFrame) -> np.ndarray:
    """As rows of the games. A date may be a day off, since ours are in UTC."""
    rows = []
    for sheet, line, name, day in read_pairs(file):
        try:
            team = pick("team", name, games.team)
        except TouchlineError as error:
            raise sheet.error(line, str(error)) from None
        days_off = (games.day[games.team == team] - pd.Timestamp(day, tz="UTC")).dt.days.abs()
        if days_off.min() > 1:
            raise sheet.error(line, f"{team} has no match on {day} in this season")
        rows.append(days_off.idxmin())
    return np.array(rows, int).reshape(-1, 2)
