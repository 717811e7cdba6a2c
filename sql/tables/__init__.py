"""Football's tables. `sql/views/glossary.toml` says what each table and column means."""

from touchline.sql.tables import fits, ledger, matches, outside, ratings, records, stats, studies
from touchline.sql.tables.base import SCHEMA, metadata

__all__ = [
    "SCHEMA",
    "fits",
    "ledger",
    "matches",
    "metadata",
    "outside",
    "ratings",
    "records",
    "stats",
    "studies",
]
