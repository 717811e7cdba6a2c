"""The .sql files that count, value and rate."""

from functools import cache
from importlib.resources import files

import sqlalchemy as sa


@cache
def query(name: str) -> sa.TextClause:
    return sa.text((files(__name__) / f"{name}.sql").read_text("utf-8"))
