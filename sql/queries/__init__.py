"""The .sql files that count, value and rate."""

from functools import cache
from importlib.resources import files

import sqlalchemy as sa

from touchline.sql.encoding import read_sql


@cache
def query(name: str) -> sa.TextClause:
    """The statement in this folder's file `name`.sql, whose parameters are written :like_this."""
    return sa.text(read_sql(files(__name__) / f"{name}.sql"))
