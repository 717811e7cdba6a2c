"""Run a query, and get a DataFrame."""

from typing import Any

import pandas as pd
import sqlalchemy as sa

from touchline.core.frames import as_frame
from touchline.sql.results import fetch


def frame(
    connection: sa.Connection, statement: str | sa.TextClause, **parameters: Any
) -> pd.DataFrame:
    """As `fetch`, with the rows in a DataFrame."""
    return as_frame(fetch(connection, statement, **parameters))
