"""The study of pressure, with the VAEP that it stands on."""

import logging
from functools import partial
from pathlib import Path

import sqlalchemy as sa

from touchline.analytics.scope import Scope
from touchline.analytics.studies import Answer, study
from touchline.core.errors import TouchlineError
from touchline.core.extras import require_extra
from touchline.jobs import nightly
from touchline.jobs.fitting.plan import FitRequest
from touchline.sql.schema import may_write, reading
from touchline.systems.pressure.pairs import read_pairs
from touchline.systems.pressure.season import METRIC, chosen_matches, pressure

log = logging.getLogger(__name__)


def study_pressure(engine: sa.Engine, within: Scope, pairs: Path | None) -> Answer:
    """Bring VAEP up to date, then study the latest season `within` the scope, and store that.

    `pairs` is a file of ranked pairs of games. Without it, what is at stake is set by a formula.
    """
    require_extra("pressure", "win probability")
    with reading(engine) as connection:
        if not may_write(connection):
            raise TouchlineError("this study trains models, which takes the owner's login")
        pool = chosen_matches(connection, within).pool.iloc[0]
    if nightly.run(engine, "pressure", [], FitRequest(METRIC, pool)).fitted:
        log.info("VAEP is now up to date for pool %s, and every run will keep it so.", pool)
    return study(engine, pressure, within, partial(read_pairs, pairs) if pairs else None)
